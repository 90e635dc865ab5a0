#include "server/job.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "engine/lookup.h"
#include "engine/run.h"

struct Job {
    Config *config;
    Order order;
    Events events;
    Headway headway;
    GThread *thread;
};

bool order_mutant(Order *order, Config *config, const char *prefix, GError **error)
{
    g_auto(Lookup) lookup = {0};
    config_drop_sampling(config);
    if (!lookup_mutant(config, &events_unheard, prefix, &lookup, error))
        return false;
    order->paths = g_new0(char *, lookup.mutant->edit_count + 1);
    for (guint i = 0; i < lookup.mutant->edit_count; i++)
        order->paths[i] = path_join(config->root, lookup.mutant->edits[i].source->path);
    order->ids = g_strdupv((char *[]){(char *)lookup.mutant->id, NULL});
    return config_set_text(config, "cache", "false", ORIGIN_DETECTED, error);
}

static void on_event(const Event *event, void *data)
{
    Job *job = data;
    job->headway.total += event->total;
    tally_follow(&job->headway.tally, event);
    job->order.on_event(event, &job->headway, job->order.data);
}

static bool run(Job *job, Manifest **manifest, GError **error)
{
    g_autoptr(Project) project = project_open(job->config, &job->events, error);
    if (!project)
        return false;
    project->amends_last_run = job->order.ids;
    project->may_ask_model = !job->order.ids;
    if (!project_mutate(project, job->order.paths, NULL, error) || !interrupt_check(error))
        return false;
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_STRING (id, job->order.ids)
        g_hash_table_add(ids, (gpointer)id);
    if (job->order.ids)
        project_keep_only(project, ids);
    if (job->order.on_start)
        job->order.on_start(project, job->order.data);
    return run_project(project, manifest, error);
}

static gpointer work(gpointer data)
{
    Job *job = data;
    g_autoptr(Manifest) manifest = NULL;
    g_autoptr(GError) error = NULL;
    run(job, &manifest, &error);
    job->order.on_end(&(Ending){job->config, job->headway, manifest, error}, job->order.data);
    return NULL;
}

Job *job_start(Config *config, Order order, GError **error)
{
    Job *job = g_new(Job, 1);
    *job = (Job){config, order, .events = {.handle = on_event, .data = job}};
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
