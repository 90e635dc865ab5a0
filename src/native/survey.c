/* Each program runs whole, which decides what fails. If it runs any of the sources, its tests then
 * run one by one, or a few at a time where they are many, which shows what each runs. */
#include "native/trials.h"

#include <math.h>

/* What starting a program again and again may cost, beside twice its own time. */
#define STARTING_SECONDS 10

typedef struct {
    Build *build;
    Readings *readings;
    const Trial *trial;
    Outcome *outcome;
} Survey;

/* One run of a program. */
typedef struct {
    Result result;
    double seconds;
    double most_seconds; /* what a call for it may take without a mutant */
    gint64 steps;
    GArray *sites;
} Sight;

static void sight_clear(Sight *sight)
{
    g_clear_pointer(&sight->sites, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sight, sight_clear)

/* `names` is NULL for all tests. */
static bool watch(Survey *survey, const json_t *program, GPtrArray *names, Sight *sight,
                  GError **error)
{
    Build *build = survey->build;
    g_auto(Outcome) own = {0};
    guint count = switches_count(build->setting->switches);
    board_take_hits(build->board, count, NULL);
    readings_begin(survey->readings, build->setting);
    if (!trials_call(build, (Call){program, names, BOARD_SURVEY, G_MAXINT64, false, 0},
                     survey->trial->limits, &own, error))
        return false;
    sight_clear(sight);
    *sight = (Sight){own.result, own.used.seconds, own.used.seconds, 0, array_of(gsize)};
    sight->steps = board_take_hits(build->board, count, sight->sites);
    readings_take(survey->readings, build->setting, sight->sites);
    Usage *used = &survey->outcome->used;
    *used = (Usage){used->seconds + own.used.seconds, MAX(used->memory, own.used.memory),
                    .written = MAX(used->written, own.used.written)};
    return true;
}

/* With no `key`, it is of what runs around the tests. */
static void record(Survey *survey, const json_t *program, const char *key, bool has_failed,
                   Sight sight)
{
    g_autoptr(json_t) facts =
        json_pack("{ss* ss* ss sb sb sf sf sI}", "key", key, "name", key, "group",
                  json_text_at(program, "name"), "failed", has_failed, "spawns",
                  json_flag_at(program, "listens"), "seconds", sight.seconds, "cpu",
                  sight.most_seconds, "steps", (json_int_t)sight.steps);
    Record *added = outcome_add_record(survey->outcome, facts);
    if (sight.sites)
        g_array_append_vals(added->sites, sight.sites->data, sight.sites->len);
}

/* `names` stays empty for a program that is one test. */
static bool list_tests(Survey *survey, const json_t *program, GPtrArray *names, double *seconds,
                       GError **error)
{
    const Harness *harness = program_harness(program);
    g_auto(Meter) meter = meter_start(survey->trial->limits);
    bool has_passed;
    if (!harness)
        return true;
    if (!program_run(survey->build->workspace, program, (char *const *)harness->list, &meter,
                     &has_passed, error))
        return false;
    g_autofree char *output = workspace_output(survey->build->workspace);
    g_ptr_array_extend_and_steal(names, harness_read(harness->listed, output));
    survey->outcome->aside_seconds += *seconds = meter.used.seconds;
    return true;
}

static void drop_sites(GArray *sites, GHashTable *dropped)
{
    for (guint i = sites->len; i-- > 0;) {
        if (g_hash_table_contains(dropped, GSIZE_TO_POINTER(g_array_index(sites, gsize, i))))
            g_array_remove_index_fast(sites, i);
    }
}

/* A program that has run whole. */
typedef struct {
    const json_t *data;
    Sight whole;
    GPtrArray *names, *failures;
    double start; /* what starting it takes */
} Program;

/* Sets `sight` to what each of these tests counts as having done. */
static bool watch_batch(Survey *survey, const Program *program, Span batch, Sight *sight,
                        GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = batch.start; i < batch.end; i++)
        g_ptr_array_add(names, program->names->pdata[i]);
    if (!watch(survey, program->data, names, sight, error))
        return false;
    survey->outcome->aside_seconds += sight->seconds;
    sight->seconds = MAX(sight->seconds - program->start, program->start / 10) / names->len;
    return true;
}

static bool survey_tests(Survey *survey, const Program *program, GError **error)
{
    const Sight *whole = &program->whole;
    guint count = program->names->len;
    guint batch = MAX(ceil(program->start * count / (STARTING_SECONDS + 2 * whole->seconds)), 1);
    g_autoptr(GHashTable) explained = g_hash_table_new(NULL, NULL);
    g_auto(Sight) own = {.seconds = whole->seconds / count,
                         .most_seconds = whole->seconds,
                         .steps = whole->steps / count};
    bool is_blamed = false;
    for (guint i = 0; i < count; i++) {
        const char *name = program->names->pdata[i];
        if (whole->sites->len && i % batch == 0 &&
            !watch_batch(survey, program, (Span){i, MIN(i + batch, count)}, &own, error))
            return false;
        for (guint j = 0; own.sites && j < own.sites->len; j++)
            g_hash_table_add(explained, GSIZE_TO_POINTER(g_array_index(own.sites, gsize, j)));
        g_autofree char *key =
            g_strconcat(json_text_at(program->data, "name"), KEY_SEPARATOR, name, NULL);
        bool is_culprit =
            whole->result != RESULT_PASSED && g_ptr_array_find(program->failures, name, NULL);
        is_blamed |= is_culprit;
        record(survey, program->data, key, is_culprit, own);
    }
    drop_sites(whole->sites, explained);
    record(
        survey, program->data, NULL, whole->result != RESULT_PASSED && !is_blamed,
        (Sight){.seconds = program->start, .most_seconds = whole->seconds, .sites = whole->sites});
    return true;
}

static bool survey_program(Survey *survey, const json_t *program, GError **error)
{
    g_auto(Sight) whole = {0};
    if (!watch(survey, program, NULL, &whole, error))
        return false;
    bool has_failed = whole.result != RESULT_PASSED;
    g_autoptr(GPtrArray) failures = trials_failures(survey->build, program);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autofree char *output = has_failed ? workspace_last_output(survey->build->workspace) : NULL;
    double start = 0;
    if (has_failed) {
        g_debug("output:\n%s", output);
        survey->outcome->result = RESULT_FAILED;
    }
    if (!list_tests(survey, program, names, &start, error))
        return false;
    if (names->len)
        return survey_tests(survey, &(Program){program, whole, names, failures, start}, error);
    record(survey, program, json_text_at(program, "name"), has_failed, whole);
    record(survey, program, NULL, false, (Sight){.seconds = start, .most_seconds = whole.seconds});
    return true;
}

bool trials_survey(Build *build, Readings *readings, const Trial *trial, Outcome *outcome,
                   GError **error)
{
    Survey survey = {build, readings, trial, outcome};
    size_t count = json_array_size(build->programs);
    for (size_t i = 0; i < count; i++) {
        if (!survey_program(&survey,
                            json_array_get(build->programs, trial->is_reversed ? count - 1 - i : i),
                            error))
            return false;
    }
    return true;
}
