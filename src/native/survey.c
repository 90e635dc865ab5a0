/* Each program runs whole, which decides what fails; and then each of its tests by itself, which
 * shows what that runs. */
#include "native/trials.h"

/* What starting a program again for each test may cost, beside twice its own time. */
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

/* `name` is NULL for all tests. */
static bool watch(Survey *survey, const json_t *program, const char *name, Sight *sight,
                  GError **error)
{
    Build *build = survey->build;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, (gpointer)name);
    g_auto(Outcome) own = {0};
    guint count = switches_count(build->setting->switches);
    board_take_hits(build->board, count, NULL);
    readings_begin(survey->readings, build->setting);
    if (!trials_call(build,
                     (Call){program, name ? names : NULL, BOARD_SURVEY, G_MAXINT64, false, 0},
                     survey->trial->limits, &own, error))
        return false;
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

static bool survey_program(Survey *survey, const json_t *program, GError **error)
{
    g_auto(Sight) whole = {0};
    if (!watch(survey, program, NULL, &whole, error))
        return false;
    bool has_failed = whole.result != RESULT_PASSED;
    g_autoptr(GPtrArray) failures = trials_failures(survey->build, program);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GHashTable) explained = g_hash_table_new(NULL, NULL);
    g_autofree char *output = has_failed ? workspace_last_output(survey->build->workspace) : NULL;
    double start = 0;
    if (has_failed) {
        g_debug("output:\n%s", output);
        survey->outcome->result = RESULT_FAILED;
    }
    if (!list_tests(survey, program, names, &start, error))
        return false;
    if (!names->len)
        record(survey, program, json_text_at(program, "name"), has_failed, whole);
    bool is_blamed = !names->len;
    bool is_affordable = start * names->len < STARTING_SECONDS + 2 * whole.seconds;
    FOR_EACH (const char, name, names) {
        g_auto(Sight) own = {.seconds = whole.seconds / names->len,
                             .most_seconds = whole.seconds,
                             .steps = whole.steps / names->len};
        if (is_affordable) {
            if (!watch(survey, program, name, &own, error))
                return false;
            survey->outcome->aside_seconds += own.seconds;
            own.seconds = MAX(own.seconds - start, start / 10);
        }
        for (guint i = 0; own.sites && i < own.sites->len; i++)
            g_hash_table_add(explained, GSIZE_TO_POINTER(g_array_index(own.sites, gsize, i)));
        g_autofree char *key =
            g_strconcat(json_text_at(program, "name"), KEY_SEPARATOR, name, NULL);
        bool is_culprit = has_failed && g_ptr_array_find(failures, name, NULL);
        is_blamed |= is_culprit;
        record(survey, program, key, is_culprit, own);
    }
    drop_sites(whole.sites, explained);
    record(survey, program, NULL, has_failed && !is_blamed,
           (Sight){.seconds = start,
                   .most_seconds = whole.seconds,
                   .sites = names->len ? whole.sites : NULL});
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
