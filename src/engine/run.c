#include "engine/run.h"

#include "engine/engine.h"
#include "store/database.h"

/* Saves verdicts on their way to the caller. */
typedef struct {
    Database *database;
    Events *caller;
    GError *error;
} Recorder;

static void record(const Event *event, void *data)
{
    Recorder *recorder = data;
    if (event->kind == EVENT_VERDICT && !recorder->error)
        database_save_verdict(recorder->database, event->mutant, &recorder->error);
    if (event->kind == EVENT_REVOKED && !recorder->error)
        database_forget_verdict(recorder->database, event->mutant, &recorder->error);
    events_send(recorder->caller, *event);
}

static Manifest *make_manifest(const Engine *engine, double seconds)
{
    const Project *project = engine->project;
    Manifest *manifest = manifest_new(project->sources, project->mutants);
    manifest->seconds = seconds;
    manifest->seed = config_integer(project->config, OPTION_SEED);
    manifest->settings = config_to_json(project->config);
    FOR_EACH (const Test, test, engine->bench.suite->tests) {
        ManifestTest listed = {test->key, test->name, test->left_out, test->is_exclusive};
        g_array_append_val(manifest->tests, listed);
    }
    return manifest;
}

static bool run_recorded(Project *project, double start, Manifest **manifest, GError **error)
{
    const RunnerType *runner = runner_named(config_text(project->config, OPTION_RUNNER));
    g_autoptr(Engine) engine = engine_start(project, runner, project->mutants->len, error);
    if (!engine)
        return false;
    bool finished = engine_judge(engine, project->mutants, 0, error);
    *manifest = make_manifest(engine, seconds_now() - start);
    return manifest_save(*manifest, project->config->root, finished ? error : NULL) && finished;
}

bool run_project(Project *project, Manifest **manifest, GError **error)
{
    double start = seconds_now();
    if (!project->mutants->len)
        return fail(error, FAULT_USAGE,
                    "the chosen files and lines hold nothing that sabot can mutate");
    if (!project_detect(project, error))
        return false;
    project_describe(project);
    g_autoptr(Database) database = database_open(project->config->root, error);
    if (!database)
        return false;
    Recorder recorder = {database, project->events, NULL};
    Events events = {.handle = record, .data = &recorder};
    g_mutex_init(&events.lock);
    project->events = &events;
    bool finished = run_recorded(project, start, manifest, error);
    project->events = recorder.caller;
    g_mutex_clear(&events.lock);
    if (recorder.error)
        g_propagate_error(finished ? error : NULL, recorder.error);
    return finished && !recorder.error;
}
