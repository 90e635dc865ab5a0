#include "engine/worker.h"

#include "runner/python_env.h"

#define TICK_MICROSECONDS 100000

Worker *worker_new(guint number)
{
    Worker *worker = g_new0(Worker, 1);
    worker->number = number;
    return worker;
}

void worker_drop_fast_runner(Worker *worker)
{
    if (worker->fast)
        worker->fast->type->free(worker->fast);
    worker->fast = NULL;
}

void worker_free(Worker *worker)
{
    worker_drop_fast_runner(worker);
    if (worker->reference)
        worker->reference->type->free(worker->reference);
    g_clear_pointer(&worker->setting.workspace, workspace_free);
    g_free(worker->python);
    g_free(worker);
}

static bool set_up(Worker *worker, const Project *project, GError **error)
{
    Workspace *workspace = worker->setting.workspace;
    bool has_setup = config_text(project->config, OPTION_SETUP_COMMAND) != NULL;
    if (has_setup && !workspace_establish(workspace, OPTION_SETUP_COMMAND, &(Usage){0}, error))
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

bool worker_start(Worker *worker, const Project *project, const Sandbox *sandbox,
                  const RunnerType *fast, GError **error)
{
    worker->setting.sources = project->sources;
    worker->setting.workspace = workspace_new(sandbox, worker->number, error);
    if (!worker->setting.workspace || !set_up(worker, project, error))
        return false;
    worker->reference = command_runner.new(&worker->setting);
    worker->fast = fast ? fast->new (&worker->setting) : NULL;
    return command_runner.ready(worker->reference, error);
}

static bool edit(Workspace *workspace, const Source *source, GBytes *taken, GError **error)
{
    g_autoptr(GBytes) bytes = taken;
    return workspace_edit(workspace, source, bytes, error);
}

static bool run_and_restore(Worker *worker, Runner *runner, const Trial *trial, Outcome *outcome,
                            GError **error)
{
    guint changes;
    outcome_clear(outcome);
    if (!runner->type->run(runner, trial, outcome, error) ||
        !workspace_restore(worker->setting.workspace, &changes, error))
        return false;
    outcome->state += (guint64)changes << 32;
    return true;
}

bool worker_run(Worker *worker, Runner *runner, const Trial *trial, Outcome *outcome,
                GError **error)
{
    const Mutant *mutant = trial->mutant;
    if (!runner->type->ready(runner, error))
        return false;
    for (guint i = 0; mutant && i < mutant->edit_count; i++) {
        const Source *source = mutant->edits[i].source;
        if (mutant_edit_opens_file(mutant, i) &&
            !edit(worker->setting.workspace, source, mutant_apply(mutant, source), error))
            return false;
    }
    return run_and_restore(worker, runner, trial, outcome, error);
}

bool worker_run_rewritten(Worker *worker, Runner *runner, const Trial *trial,
                          GBytes *(*rewrite)(const Source *source), Outcome *outcome,
                          GError **error)
{
    if (!runner->type->ready(runner, error))
        return false;
    FOR_EACH (const Source, source, worker->setting.sources) {
        if (rewrite && !edit(worker->setting.workspace, source, rewrite(source), error))
            return false;
    }
    return run_and_restore(worker, runner, trial, outcome, error);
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
