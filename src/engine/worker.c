#include "engine/worker.h"

#include "native/builder.h"
#include "runner/python_env.h"
#include "sandbox/ports.h"
#include "sandbox/system.h"

#define TICK_MICROSECONDS 100000

Runner *worker_runner(const Worker *worker)
{
    return worker->fast ? worker->fast : worker->reference;
}

void worker_drop_fast_runner(Worker *worker)
{
    if (worker->fast)
        worker->fast->type->free(worker->fast);
    worker->fast = NULL;
    worker->setting.switches = NULL;
}

void worker_close(Worker *worker)
{
    worker_drop_fast_runner(worker);
    if (worker->reference)
        worker->reference->type->free(worker->reference);
    worker->reference = NULL;
    g_clear_pointer(&worker->setting.workspace, workspace_free);
    g_clear_pointer(&worker->python, g_free);
}

static void worker_free(Worker *worker)
{
    worker_close(worker);
    g_free(worker);
}

GPtrArray *workers_new(const Config *config, guint most)
{
    GPtrArray *workers = g_ptr_array_new_with_free_func((GDestroyNotify)worker_free);
    guint wanted = config_integer(config, OPTION_WORKERS);
    wanted = wanted ? wanted : system_available_cores();
    while (workers->len < MIN(wanted, most)) {
        Worker *worker = g_new0(Worker, 1);
        worker->number = workers->len + 1;
        g_ptr_array_add(workers, worker);
    }
    return workers;
}

static bool set_up(Worker *worker, const Project *project, GError **error)
{
    Workspace *workspace = worker->setting.workspace;
    bool has_setup = config_text(project->config, OPTION_SETUP_COMMAND) != NULL;
    if (has_setup && !workspace_establish(workspace, OPTION_SETUP_COMMAND, error))
        return false;
    if (!project->python)
        return true;
    g_autoptr(Python) own =
        has_setup ? python_find(project->config, workspace->root, project->entries, error) : NULL;
    if (has_setup && !own)
        return false;
    worker->python = python_env_prepare(workspace, own ? own : project->python, error);
    worker->setting.python = worker->python;
    return worker->python != NULL;
}

bool worker_open(Worker *worker, const Project *project, const Sandbox *sandbox, GError **error)
{
    worker->setting.sources = project->sources;
    worker->setting.workspace = workspace_new(sandbox, worker->number, error);
    return worker->setting.workspace && set_up(worker, project, error);
}

bool worker_start(Worker *worker, const Worker *first, const Project *project,
                  const Sandbox *sandbox, const RunnerType *fast, GError **error)
{
    if (!worker_open(worker, project, sandbox, error))
        return false;
    const Builder *builder = builder_for(project->sources);
    if (builder && builder->equip && !builder->equip(worker->setting.workspace, error))
        return false;
    worker->reference = command_runner.new(&command_runner, &worker->setting);
    worker->fast = fast ? fast->new(fast, &worker->setting) : NULL;
    if (fast && fast->build && !fast->build(worker->fast, first->fast, error))
        return false;
    return (fast && fast->build && !worker->fast->handicap) ||
           command_runner.ready(worker->reference, error);
}

static bool edit(Workspace *workspace, const Source *source, GBytes *taken, GError **error)
{
    g_autoptr(GBytes) bytes = taken;
    return workspace_edit(workspace, source, bytes, error);
}

/* Shown with G_MESSAGES_DEBUG=sabot. bench/where_time_goes.py adds these lines up. */
static void log_trial(const Runner *runner, const Trial *trial, const Outcome *outcome,
                      double seconds)
{
    const char *results[] = {"passed", "failed", "cut", "invalid", "lost"};
    if (g_log_writer_default_would_drop(G_LOG_LEVEL_DEBUG, G_LOG_DOMAIN))
        return;
    g_autofree char *tests =
        trial->tests ? g_strdup_printf("%u", trial->tests->len) : g_strdup("all");
    g_autofree char *place = trial->mutant ? mutant_location(trial->mutant) : g_strdup("control");
    g_debug("trial runner=%s load=%s tests=%s result=%s reason=%s seconds=%.4f testing=%.4f "
            "id=%.*s %s",
            runner->type->name,
            trial->is_survey                  ? "survey"
            : trial->is_fresh                 ? "fresh"
            : trial_takes_used_process(trial) ? "reused"
                                              : "kept",
            tests, results[outcome->result], outcome->result == RESULT_CUT ? outcome->reason : "-",
            seconds,
            outcome->testing_seconds > 0 && !trial->is_survey ? outcome->testing_seconds
                                                              : outcome->used.seconds,
            SHORT_ID_LENGTH, trial->mutant ? trial->mutant->id : "-", place);
    g_autofree char *output = !trial->mutant && outcome->result != RESULT_PASSED
                                  ? workspace_last_output(runner->setting->workspace)
                                  : NULL;
    if (output)
        g_debug("output:\n%s", output);
}

static bool run_and_restore(Worker *worker, Runner *runner, const Trial *trial, Outcome *outcome,
                            GError **error)
{
    guint changes;
    double start = seconds_now();
    outcome_clear(outcome);
    if (!runner->type->run(runner, trial, outcome, error) ||
        (outcome->result != RESULT_PASSED &&
         !workspace_check_room(worker->setting.workspace, error)) ||
        !workspace_restore(worker->setting.workspace, &changes, error))
        return false;
    log_trial(runner, trial, outcome, seconds_now() - start);
    outcome->state += (guint64)changes << 32;
    return true;
}

bool worker_place(Worker *worker, const Trial *trial, Placement *placement, GError **error)
{
    Runner *runner = worker->fast;
    if (!runner->type->ready(runner, error))
        return false;
    double start = seconds_now();
    bool placed = runner->type->place(runner, trial, placement, error);
    g_debug("placed seconds=%.4f", seconds_now() - start);
    return placed;
}

typedef struct {
    Worker *worker;
    Runner *runner;
    const Trial *trial;
    GBytes *(*rewrite)(const Source *source);
    Outcome *outcome;
} Order;

static bool edit_and_run(void *data, GError **error)
{
    const Order *order = data;
    const Setting *setting = &order->worker->setting;
    const Mutant *mutant = order->trial->mutant;
    if (!order->runner->type->ready(order->runner, error))
        return false;
    for (guint i = 0; mutant && i < mutant->edit_count; i++) {
        const Source *source = mutant->edits[i].source;
        if (mutant_edit_opens_file(mutant, i) &&
            !edit(setting->workspace, source, mutant_apply(mutant, source), error))
            return false;
    }
    for (guint i = 0; order->rewrite && i < setting->sources->len; i++) {
        const Source *source = setting->sources->pdata[i];
        if (!edit(setting->workspace, source, order->rewrite(source), error))
            return false;
    }
    return run_and_restore(order->worker, order->runner, order->trial, order->outcome, error);
}

bool worker_run(Worker *worker, Runner *runner, const Trial *trial, Outcome *outcome,
                GError **error)
{
    return ports_attempt(edit_and_run, &(Order){worker, runner, trial, NULL, outcome}, error);
}

bool worker_run_rewritten(Worker *worker, Runner *runner, const Trial *trial,
                          GBytes *(*rewrite)(const Source *source), Outcome *outcome,
                          GError **error)
{
    worker->setting.moves_lines = rewrite != NULL;
    return ports_attempt(edit_and_run, &(Order){worker, runner, trial, rewrite, outcome}, error);
}

typedef struct {
    Worker *worker;
    Task task;
    void *data;
    GAsyncQueue *finished;
    GThread *thread;
    GError *error;
} Job;

static gpointer do_job(gpointer data)
{
    Job *job = data;
    job->task(job->worker, job->data, &job->error);
    g_async_queue_push(job->finished, job);
    return NULL;
}

bool workers_do(const GPtrArray *workers, Task task, void *data, Events *events, GError **error)
{
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    g_autofree Job *jobs = g_new0(Job, workers->len + 1);
    for (guint i = 0; i < workers->len; i++) {
        jobs[i] = (Job){workers->pdata[i], task, data, finished, NULL, NULL};
        jobs[i].thread = g_thread_new("worker", do_job, &jobs[i]);
    }
    bool succeeded = true;
    for (guint left = workers->len; left > 0;) {
        Job *job = g_async_queue_timeout_pop(finished, TICK_MICROSECONDS);
        if (!job) {
            if (ports_watch())
                events_say(
                    events, EVENT_NOTE,
                    "Most of this machine's network ports are in use, so tests wait for some");
            events_send(events, (Event){.kind = EVENT_TICK});
            continue;
        }
        g_thread_join(job->thread);
        left--;
        if (job->error) {
            g_propagate_error(succeeded ? error : NULL, job->error);
            succeeded = false;
        }
    }
    return succeeded;
}
