#include "engine/spares.h"

#include "sandbox/system.h"

#define PAUSE_SECONDS 0.025
/* A start must leave this many times its cost, in time and on the disk. */
#define COST_MARGIN 2

typedef struct {
    double unused_seconds; /* for which it could have had a core */
    bool was_tried, is_fit;
} Standing;

struct Spares {
    const Project *project;
    Suite *suite;
    Court *court;
    StartCost cost;
    GPtrArray *own, *all;
    Standing *standings; /* as in `own` */
};

/* A runner that builds would copy from the first worker, which is busy by then. One worker's
 * baseline has not shown which tests collide. */
static bool may_have_spares(const Config *config, const GPtrArray *workers)
{
    const Runner *fast = ((const Worker *)workers->pdata[0])->fast;
    return !config_integer(config, OPTION_WORKERS) && workers->len > 1 &&
           !(fast && fast->type->build);
}

Spares *spares_new(const Project *project, const GPtrArray *workers, Suite *suite, Court *court,
                   StartCost cost)
{
    guint count = may_have_spares(project->config, workers) ? workers->len : 0;
    Spares *spares = g_new(Spares, 1);
    *spares = (Spares){project,
                       suite,
                       court,
                       cost,
                       workers_new(project->config, count),
                       g_ptr_array_new(),
                       g_new0(Standing, count)};
    FOR_EACH (Worker, worker, spares->own) {
        worker->number += workers->len;
        worker->is_spare = true;
    }
    g_ptr_array_extend(spares->all, (GPtrArray *)workers, NULL, NULL);
    g_ptr_array_extend(spares->all, spares->own, NULL, NULL);
    return spares;
}

void spares_free(Spares *spares)
{
    g_ptr_array_unref(spares->all);
    g_ptr_array_unref(spares->own);
    g_free(spares->standings);
    g_free(spares);
}

const GPtrArray *spares_with_workers(const Spares *spares)
{
    return spares->all;
}

static guint sleepers_before(const Spares *spares, const Worker *worker)
{
    guint count = 0;
    for (guint i = 0; i + 1 < worker->number; i++)
        count += ((const Worker *)spares->all->pdata[i])->is_asleep;
    return count;
}

/* Those before it may be starting too, and each may meet a mutant that takes all it is allowed. */
static bool has_room(const Spares *spares, guint rank)
{
    const Worker *first = spares->all->pdata[0];
    return system_available_memory() > (rank + 1) * spares->suite->limits.memory &&
           sandbox_room(first->setting.workspace->sandbox) > COST_MARGIN * spares->cost.disk_bytes;
}

/* The tests may know only the usual workers' numbers, and a failure for that must not be a kill. */
static bool start_and_prove(const Spares *spares, Worker *worker, GError **error)
{
    const Worker *first = spares->all->pdata[0];
    const Setting *usual = &first->setting;
    worker->setting = (Setting){.bodies = usual->bodies,
                                .switches = usual->switches,
                                .roster = usual->roster,
                                .plan = usual->plan};
    if (!worker_start(worker, first, spares->project, usual->workspace->sandbox,
                      first->fast ? first->fast->type : NULL, error))
        return false;
    Suite *suite = spares->suite;
    g_auto(GStrv) left_out = suite_left_out(suite, worker->fast ? suite->reference_only : NULL);
    g_auto(Outcome) outcome = {0};
    Trial trial = {.left_out = left_out, .limits.seconds = suite->limits.seconds};
    return court_run(spares->court, worker, worker_runner(worker), trial, false, &outcome, error) &&
           outcome.result == RESULT_PASSED;
}

bool spares_give_turn(Spares *spares, Worker *worker, double seconds_left)
{
    guint rank = worker->number - 1 - (spares->all->len - spares->own->len);
    Standing *standing = &spares->standings[rank];
    bool has_core = sleepers_before(spares, worker) > rank;
    if (has_core && standing->is_fit)
        return true;
    standing->unused_seconds += has_core * PAUSE_SECONDS;
    if (has_core && !standing->was_tried && standing->unused_seconds > spares->cost.seconds &&
        seconds_left > COST_MARGIN * spares->cost.seconds && has_room(spares, rank)) {
        /* The run needs no spare, so its failure is not the run's. */
        g_autoptr(GError) error = NULL;
        double start = seconds_now();
        standing->was_tried = true;
        standing->is_fit = start_and_prove(spares, worker, &error);
        g_debug("spare seconds=%.4f is_fit=%d %s", seconds_now() - start, standing->is_fit,
                error ? error->message : "");
        if (!standing->is_fit)
            worker_close(worker);
    }
    g_usleep((gulong)(PAUSE_SECONDS * G_USEC_PER_SEC));
    return false;
}
