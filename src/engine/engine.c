#include "engine/engine.h"

#include "base/files.h"
#include "base/text.h"
#include "engine/baseline.h"
#include "store/apply.h"

typedef struct {
    Engine *engine;
    const RunnerType *fast;
} Start;

static bool start_worker(Worker *worker, void *data, GError **error)
{
    const Start *start = data;
    return worker->reference ||
           worker_start(worker, start->engine->workers->pdata[0], start->engine->project,
                        start->engine->sandbox, start->fast, error);
}

/* A first set-up or build downloads into caches that all workers share, and few tools lock them. */
static bool start_workers(Engine *engine, const RunnerType *fast, GError **error)
{
    const Project *project = engine->project;
    Start start = {engine, fast};
    engine->bodies = bodies_find(project->sources);
    if (fast && fast->uses_switches)
        engine->switches = switches_new(project->sources, project->mutants, engine->bodies);
    FOR_EACH (Worker, worker, engine->workers) {
        worker->setting.bodies = engine->bodies;
        worker->setting.switches = engine->switches;
        worker->setting.roster = engine->roster;
    }
    g_autoptr(GPtrArray) first = g_ptr_array_new();
    if ((fast && fast->build) || config_text(project->config, OPTION_SETUP_COMMAND) ||
        config_text(project->config, OPTION_BUILD_COMMAND))
        g_ptr_array_add(first, engine->workers->pdata[0]);
    return workers_do(first, start_worker, &start, project->events, error) &&
           workers_do(engine->workers, start_worker, &start, project->events, error);
}

static bool add_files(GHashTable *additions, const char *copy, GError **error)
{
    g_autoptr(GList) paths = additions ? g_hash_table_get_keys(additions) : NULL;
    for (const GList *path = paths; path; path = path->next) {
        if (!apply_write(copy, path->data, g_hash_table_lookup(additions, path->data), error))
            return false;
    }
    return true;
}

Sandbox *engine_open_sandbox(const Project *project, GError **error)
{
    g_autoptr(Sandbox) sandbox = sandbox_new(project->config, project->entries, error);
    if (!sandbox)
        return NULL;
    g_autofree char *copy = path_join(sandbox->master, sandbox->project_path);
    FOR_EACH (const Source, source, project->sources) {
        if (source_is_current(source, copy))
            continue;
        fail(error, FAULT_INTERNAL, "%s changed while sabot was starting, or is in `not_copied`",
             source->path);
        return NULL;
    }
    return add_files(project->additions, copy, error) ? g_steal_pointer(&sandbox) : NULL;
}

/* Says how many tests have a trait, and names the first. */
static void report_trait(const Engine *engine, bool (*has_trait)(const Test *), EventKind kind,
                         const char *consequence)
{
    const Test *first = NULL;
    guint count = 0;
    FOR_EACH (const Test, test, engine->bench.suite->tests) {
        if (has_trait(test) && !test->left_out && count++ == 0)
            first = test;
    }
    if (first)
        events_say(engine->project->events, kind, "%u test%s, such as %s: %s", count, plural(count),
                   first->name, consequence);
}

static bool is_exclusive(const Test *test)
{
    return test->is_exclusive;
}

static bool is_opaque(const Test *test)
{
    return test->is_opaque && !test->needs_reference;
}

static bool needs_reference(const Test *test)
{
    return test->needs_reference;
}

static void describe(const Engine *engine)
{
    Events *events = engine->project->events;
    const Suite *suite = engine->bench.suite;
    const Worker *first = engine->workers->pdata[0];
    g_autofree char *time = text_duration(suite->seconds);
    g_autofree char *tests =
        g_strdup_printf("%u test%s", suite->tests->len, plural(suite->tests->len));
    events_say(events, EVENT_NOTE, "Baseline: %s passed in %s; %s runner, %u worker%s",
               suite->tests->len ? tests : "the tests", time, worker_runner(first)->type->name,
               engine->workers->len, plural(engine->workers->len));
    if (!first->setting.workspace->is_contained &&
        config_flag(engine->project->config, OPTION_CONTAIN))
        events_say(events, EVENT_WARNING,
                   "this system has no Landlock, so a mutant can write wherever the tests could");
    if (suite->unnamed.is_exclusive)
        events_say(events, EVENT_WARNING,
                   "the tests share a file, port or server, so mutants run one at a time. "
                   "SABOT_WORKER can tell them apart");
    else if (suite->unnamed.is_chancy)
        events_say(events, EVENT_WARNING, "the tests fail at times, so each kill is checked again");
    if (engine->workers->len > 1 && !suite->unnamed.is_exclusive)
        report_trait(engine, is_exclusive, EVENT_NOTE,
                     "run one at a time, for a shared file, port or server");
    report_trait(engine, is_opaque, EVENT_NOTE,
                 "passed only without coverage, so run for each mutant");
    report_trait(engine, needs_reference, EVENT_WARNING,
                 "passed only without sabot's agent, so the test command runs for each survivor");
}

/* What minds a survey's probes may mind the marks in functions too. */
static bool can_trace(const Engine *engine)
{
    FOR_EACH (const Test, test, engine->bench.suite->tests) {
        if (test->is_opaque)
            return false;
    }
    return ((const Worker *)engine->workers->pdata[0])->fast &&
           (!engine->switches || switches_report_bodies(engine->switches));
}

static bool load_tests(Worker *worker, void *data, GError **error)
{
    const Engine *engine = data;
    worker->setting.roster = engine->roster;
    worker->setting.plan = &engine->bench.suite->plan;
    double start = seconds_now();
    bool is_ready = !worker->fast || worker->fast->type->ready(worker->fast, error);
    g_debug("loaded seconds=%.4f", seconds_now() - start);
    return is_ready;
}

Engine *engine_start(const Project *project, const RunnerType *runner, guint job_size,
                     GArray *roster, GError **error)
{
    g_autoptr(Engine) engine = g_new0(Engine, 1);
    engine->project = project;
    engine->roster = roster ? g_array_ref(roster) : NULL;
    /* The baseline has work for two. */
    engine->workers = workers_new(project->config, MAX(job_size, 2));
    engine->sandbox = engine_open_sandbox(project, error);
    if (!engine->sandbox)
        return NULL;
    double start = seconds_now();
    gint64 room = sandbox_room(engine->sandbox);
    if (!start_workers(engine, runner->place ? runner : NULL, error))
        return NULL;
    Suite *suite = baseline_run(project, engine->workers, engine->switches, error);
    if (!suite)
        return NULL;
    engine->bench =
        (Bench){suite, court_new(suite, project->config), ranking_new(suite),
                .survivor_reruns = (int)config_integer(project->config, OPTION_SURVIVOR_RERUNS)};
    suite->plan.traces = can_trace(engine);
    if (roster)
        suite_adopt(suite, roster);
    else
        engine->roster = suite_list(suite);
    describe(engine);
    if (!workers_do(engine->workers, load_tests, engine, project->events, error))
        return NULL;
    const Runner *fast = ((Worker *)engine->workers->pdata[0])->fast;
    if (fast && fast->handicap)
        events_say(project->events, EVENT_WARNING, "%s", fast->handicap);
    StartCost cost = {seconds_now() - start, room - sandbox_room(engine->sandbox)};
    engine->spares = spares_new(project, engine->workers, suite, engine->bench.court, cost);
    return g_steal_pointer(&engine);
}

void engine_free(Engine *engine)
{
    g_clear_pointer(&engine->spares, spares_free);
    g_ptr_array_unref(engine->workers);
    g_clear_pointer(&engine->roster, g_array_unref);
    g_clear_pointer(&engine->switches, switches_free);
    g_clear_pointer(&engine->bench.recall, recall_free);
    g_clear_pointer(&engine->bodies, bodies_free);
    g_clear_pointer(&engine->sandbox, sandbox_free);
    g_clear_pointer(&engine->bench.ranking, ranking_free);
    g_clear_pointer(&engine->bench.court, court_free);
    g_clear_pointer(&engine->bench.suite, suite_free);
    g_free(engine);
}
