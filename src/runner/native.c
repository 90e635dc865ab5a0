/* Go, Rust, C and C++: one build with all mutants behind switches, whose test programs then run. */
#include "base/files.h"
#include "base/text.h"
#include "mutate/definitions.h"
#include "mutate/language.h"
#include "native/cc_excerpt.h"
#include "native/sieve.h"
#include "native/trials.h"
#include "sandbox/builds.h"

typedef struct {
    Runner base;
    Build build;
    Readings readings;
    guint mutant_count;
    bool tells_lines;     /* some source asks for its own line numbers */
    guint edition;        /* of the switches that were built */
    const Source *latest; /* of a mutant that was placed */
    GArray *definitions;  /* of that, if it reads a clock */
} Native;

static Runner *native_new(const RunnerType *type, const Setting *setting)
{
    Native *native = g_new0(Native, 1);
    Workspace *workspace = setting->workspace;
    native->base = (Runner){.type = type, .setting = setting};
    native->build = (Build){builder_for(setting->sources),
                            setting,
                            workspace,
                            workspace->sandbox->config,
                            path_join(workspace->scratch, "switched"),
                            g_strdupv(workspace->env),
                            .programs = json_array(),
                            .log = g_string_new(NULL)};
    native->mutant_count = switches_count(setting->switches);
    FOR_EACH (const Source, source, setting->sources) {
        const char *pattern = json_text_at(source->language->data, "tells_lines");
        native->tells_lines |= text_matches(pattern, source->text);
    }
    if (native->build.builder->set_env)
        native->build.builder->set_env(&native->build);
    return &native->base;
}

static void native_free(Runner *runner)
{
    Native *native = (Native *)runner;
    Build *build = &native->build;
    if (build->board)
        board_close(build->board, native->mutant_count);
    g_free(build->folder);
    g_strfreev(build->env);
    json_decref(build->units);
    g_clear_pointer(&build->excerpt, excerpt_free);
    json_decref(build->programs);
    g_string_free(build->log, TRUE);
    readings_clear(&native->readings);
    g_clear_pointer(&native->definitions, g_array_unref);
    g_free(native);
}

static void note_obstacle(Native *native, const char *obstacle)
{
    g_autofree char *text =
        g_strconcat(obstacle, ", so the test command runs for each mutant", NULL);
    native->base.handicap = g_intern_string(text);
}

static bool build_first(Native *native, GError **error)
{
    Build *build = &native->build;
    /* It goes into the texts of programs and commands. */
    if (strpbrk(build->folder, "\"'`$\\\n")) {
        note_obstacle(native, "the path of the workspaces has a quote or the like");
        return true;
    }
    if (!folder_make(build->folder, error) ||
        (build->builder->prepare && !build->builder->prepare(build, error)))
        return false;
    bool is_prepared = !build->has_failed;
    if (is_prepared && !(workspace_turn(build->workspace, true, error) && sieve_run(build, error)))
        return false;
    if (!is_prepared || (!build->has_failed && !json_array_size(build->programs)))
        note_obstacle(native, "sabot cannot see how the tests are built and started");
    native->base.spared = build->spared;
    return true;
}

static bool copy_first(Native *native, const Native *first, GError **error)
{
    Build *build = &native->build;
    Workspace *workspace = build->workspace;
    const Workspace *other = first->build.workspace;
    native->base.handicap = first->base.handicap;
    native->base.spared = first->base.spared;
    if (first->base.handicap)
        return true;
    build->has_failed = first->build.has_failed;
    build->rehearses = first->build.rehearses;
    build->units = workspace_move_data(workspace, other, first->build.units);
    json_decref(build->programs);
    build->programs = workspace_move_data(workspace, other, first->build.programs);
    return workspace_copy_kept(workspace, other, error) && workspace_turn(workspace, true, error) &&
           workspace_copy_kept(workspace, other, error) &&
           workspace_copy_from(workspace, other, first->build.folder, build->folder, error);
}

static bool native_build(Runner *runner, const Runner *first, GError **error)
{
    Native *native = (Native *)runner;
    g_autofree char *path = path_join(native->build.workspace->scratch, "board");
    native->build.board = board_open(path, native->mutant_count, error);
    return native->build.board &&
           (runner == first ? build_first(native, error)
                            : copy_first(native, (const Native *)first, error));
}

/* The engine asks for other switches while it looks for one that the build or the tests mind. */
static bool native_ready(Runner *runner, GError **error)
{
    Native *native = (Native *)runner;
    guint edition = switches_edition(runner->setting->switches);
    bool moves_lines = native->tells_lines && runner->setting->moves_lines;
    bool is_stale = native->edition != edition || native->build.moves_lines != moves_lines;
    native->build.moves_lines = moves_lines;
    native->edition = edition;
    return runner->handicap || (workspace_turn(native->build.workspace, true, error) &&
                                (!is_stale || sieve_build(&native->build, error)));
}

/* Switches cost nanoseconds, which can decide whether two readings are equal. */
static bool reads_clock(Native *native, const Edit *edit)
{
    const Source *source = edit->source;
    const char *pattern = json_text_at(source->language->data, "tells_time");
    if (native->latest != source) {
        native->latest = source;
        g_clear_pointer(&native->definitions, g_array_unref);
        if (text_matches(pattern, source->text))
            native->definitions = definitions_find(source);
    }
    Span home = native->definitions ? definitions_around(native->definitions, edit) : (Span){0};
    g_autofree char *text = g_strndup(source->text + home.start, home.end - home.start);
    return *text && text_matches(pattern, text);
}

static bool native_place(Runner *runner, const Trial *trial, Placement *placement,
                         [[maybe_unused]] GError **error)
{
    Fate fate = switches_fate_of(runner->setting->switches, trial->mutant);
    placement->method = fate == FATE_INVALID  ? METHOD_INVALID
                        : fate == FATE_ABSENT ? METHOD_ABSENT
                                              : METHOD_NONE;
    placement_by_switch(placement, runner->setting, trial->mutant);
    placement->minds_speed = reads_clock((Native *)runner, trial->mutant->edits);
    return true;
}

static bool native_doubt(Runner *runner, const Mutant *mutant, bool *may_differ, GError **error)
{
    Build *build = &((Native *)runner)->build;
    return !build->builder->doubt || build->builder->doubt(build, mutant, may_differ, error);
}

static bool native_run(Runner *runner, const Trial *trial, Outcome *outcome, GError **error)
{
    Native *native = (Native *)runner;
    Build *build = &native->build;
    if (runner->handicap || build->has_failed) {
        outcome->result = RESULT_LOST;
        return true;
    }
    /* As in the rehearsal, or Make would keep the programs that it has built without switches. */
    if (build->rehearses && !workspace_touch(build->workspace, runner->setting->sources, error))
        return false;
    if (!trial->is_survey)
        return trials_run(build, trial, outcome, error);
    bool ran = trials_survey(build, &native->readings, trial, outcome, error);
    /* The build's time then had the tests in it. */
    if (build->rehearses && !trial->is_reversed)
        runner->spared.seconds = MAX(build->spared.seconds - outcome->used.seconds, 0);
    return ran;
}

static bool native_compare(Runner *runner, const Mutant *mutant, bool *is_twin, GError **error)
{
    Build *build = &((Native *)runner)->build;
    g_auto(GStrv) disabled = config_list(build->config, OPTION_DISABLED_FILTERS);
    return !build->builder->compare ||
           g_strv_contains((const char **)disabled, REASON_EQUIVALENT) ||
           (native_ready(runner, error) && build->builder->compare(build, mutant, is_twin, error));
}

#define NATIVE_RUNNER(name)                                                                        \
    {name,                                                                                         \
     native_new,                                                                                   \
     native_ready,                                                                                 \
     native_place,                                                                                 \
     native_run,                                                                                   \
     native_free,                                                                                  \
     native_build,                                                                                 \
     .doubt = native_doubt,                                                                        \
     .compare = native_compare,                                                                    \
     .uses_switches = true}

const RunnerType go_runner = NATIVE_RUNNER("go");
const RunnerType cargo_runner = NATIVE_RUNNER("cargo");
const RunnerType cc_runner = NATIVE_RUNNER("cc");
