#include "server/job.h"

#include "base/interrupt.h"
#include "engine/run.h"

struct Job {
    Config *config;
    Order order;
    Events events;
    GThread *thread;
};

static bool run(Job *job, Manifest **manifest, GError **error)
{
    g_autoptr(Project) project = project_open(job->config, &job->events, error);
    if (!project || !project_mutate(project, job->order.paths, NULL, error))
        return false;
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_STRING (id, job->order.ids)
        g_hash_table_add(ids, (gpointer)id);
    if (job->order.ids)
        project_keep_only(project, ids);
    return run_project(project, manifest, error);
}

static gpointer work(gpointer data)
{
    Job *job = data;
    g_autoptr(Manifest) manifest = NULL;
    g_autoptr(GError) error = NULL;
    run(job, &manifest, &error);
    job->order.on_end(manifest, error, job->order.data);
    return NULL;
}

Job *job_start(Config *config, Order order, GError **error)
{
    Job *job = g_new(Job, 1);
    *job = (Job){config, order, .events = {.handle = order.on_event, .data = order.data}};
    g_mutex_init(&job->events.lock);
    if (!interrupt_arm(error)) {
        job_free(job);
        return NULL;
    }
    job->thread = g_thread_new("job", work, job);
    return job;
}

void job_cancel([[maybe_unused]] Job *job)
{
    interrupt_raise();
}

void job_free(Job *job)
{
    if (job->thread)
        g_thread_join(job->thread);
    interrupt_disarm();
    g_mutex_clear(&job->events.lock);
    g_strfreev(job->order.paths);
    g_strfreev(job->order.ids);
    config_free(job->config);
    g_free(job);
}
