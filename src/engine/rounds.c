/* All workers judge mutants. Another round follows for those whose verdicts have come into doubt.
 */
#include "engine/engine.h"

#include "base/interrupt.h"
#include "mutate/filters.h"

/* How often the killers run again at the end of a round, and for what share of its time. */
#define FEWEST_RECHECKS 2
#define MOST_RECHECKS 6
#define RECHECK_SHARE 0.01
/* The most mutants that a worker takes at once: of one file if its runner foresees, and otherwise
 * of one function, whose tests it has just run. It takes no more than a share of what is left for
 * it, so that all workers end together. */
#define LONGEST_STRIDE 64
#define LONGEST_STRIDE_IN_FUNCTION 8
#define STRIDES_LEFT 3

typedef struct {
    Engine *engine;
    const GPtrArray *mutants;
    const Test **killers; /* by mutant */
    double start, deadline;
    atomic_uint next;
    atomic_bool has_failed;
} Round;

static bool decide(Round *round, Worker *worker, guint index, ParseFilter *filter, GError **error)
{
    const Bench *bench = &round->engine->bench;
    Mutant *mutant = round->mutants->pdata[index];
    g_auto(Ruling) ruling = {.verdict = {.status = STATUS_IGNORED, .reason = REASON_UNPARSABLE}};
    if (!interrupt_check(error) ||
        !(parse_filter_drops(filter, mutant) || judge(bench, worker, mutant, &ruling, error)))
        return false;
    mutant_clear_verdict(mutant);
    mutant->verdict = ruling.verdict;
    mutant->is_reused = ruling.is_reused;
    mutant->killers = g_steal_pointer(&ruling.killers);
    mutant->reach = ruling.reach ? g_array_ref(ruling.reach) : NULL;
    round->killers[index] = ruling.killer;
    if (bench->recall && !recall_remember(bench->recall, mutant, &ruling.trace, error))
        return false;
    events_send(round->engine->project->events, (Event){.kind = EVENT_VERDICT, .mutant = mutant});
    return true;
}

/* The indexes of the mutants that the worker is to judge next; none at the end. */
static Span take_stride(Round *round, const Worker *worker)
{
    const GPtrArray *all = round->mutants;
    Mutant *const *mutants = (Mutant *const *)all->pdata;
    bool foresees = worker->fast && worker->fast->type->foresee;
    guint most = worker->is_spare || !worker->fast ? 1
                 : foresees                        ? LONGEST_STRIDE
                                                   : LONGEST_STRIDE_IN_FUNCTION;
    for (guint first = round->next;;) {
        guint share = (all->len - first) / (STRIDES_LEFT * round->engine->workers->len);
        guint end = MIN(first + 1, all->len);
        while (end < first + MIN(share, most) &&
               mutants[end]->edits->source == mutants[first]->edits->source &&
               (foresees || mutants[end]->definition == mutants[first]->definition))
            end++;
        if (atomic_compare_exchange_weak(&round->next, &first, end))
            return (Span){first, end};
    }
}

static bool is_over(const Round *round, guint index)
{
    return round->has_failed || (round->deadline > 0 && seconds_now() > round->deadline &&
                                 index >= round->engine->workers->len);
}

static bool judge_stride(Round *round, Worker *worker, Span stride, ParseFilter *filter,
                         GError **error)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    for (guint i = stride.start; i < stride.end; i++) {
        if (((const Mutant *)round->mutants->pdata[i])->verdict.status == STATUS_PENDING)
            g_ptr_array_add(pending, round->mutants->pdata[i]);
    }
    Runner *fast = worker->fast;
    if (pending->len && fast && fast->type->foresee && !fast->type->foresee(fast, pending, error))
        return false;
    for (guint i = stride.start; i < stride.end && !is_over(round, i); i++) {
        if (((const Mutant *)round->mutants->pdata[i])->verdict.status == STATUS_PENDING &&
            !decide(round, worker, i, filter, error))
            return false;
    }
    return true;
}

/* At the pace so far. */
static double seconds_left(const Round *round)
{
    double now = seconds_now();
    guint taken = MAX(round->next, 1);
    double left = (now - round->start) / taken * (round->mutants->len - taken);
    return round->deadline > 0 ? MIN(left, round->deadline - now) : left;
}

/* False if nothing is left for a spare worker by the time that it gets a core. */
static bool await_turn(Round *round, Worker *worker)
{
    while (round->next < round->mutants->len && !is_over(round, round->next)) {
        if (spares_give_turn(round->engine->spares, worker, seconds_left(round)))
            return true;
    }
    return false;
}

static bool judge_mutants(Worker *worker, void *data, GError **error)
{
    Round *round = data;
    g_auto(ParseFilter) filter = {0};
    for (bool is_well = true; is_well;) {
        if (worker->is_spare && !await_turn(round, worker))
            return true;
        double start = seconds_now();
        Span stride = take_stride(round, worker);
        if (stride.start == stride.end || is_over(round, stride.start))
            return true;
        is_well = judge_stride(round, worker, stride, &filter, error);
        if (worker->is_spare)
            g_debug("spare seconds=%.4f", seconds_now() - start);
    }
    round->has_failed = true;
    return false;
}

/* What the kills of a round rest on. */
typedef struct {
    Court *court;
    GArray *fast_killers;
    bool has_reference_kills;
} Evidence;

static bool recheck_evidence(Worker *worker, void *data, GError **error)
{
    const Evidence *evidence = data;
    return (!evidence->fast_killers->len ||
            court_recheck(evidence->court, worker, worker->fast, evidence->fast_killers, error)) &&
           (!evidence->has_reference_kills ||
            court_recheck(evidence->court, worker, worker->reference, NULL, error));
}

/* A flaky test can pass the baseline and a control or two by luck. */
static bool recheck_killers(const Round *round, GError **error)
{
    const Engine *engine = round->engine;
    g_autoptr(GHashTable) killers = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) indexes = array_of(guint);
    bool has_fast_runner = ((const Worker *)engine->workers->pdata[0])->fast != NULL;
    Evidence evidence = {engine->bench.court, indexes, false};
    for (guint i = 0; i < round->mutants->len; i++) {
        const Mutant *mutant = round->mutants->pdata[i];
        if (round->killers[i] && same(mutant->verdict.runner, command_runner.name))
            evidence.has_reference_kills = true;
        else if (round->killers[i])
            g_hash_table_add(killers, (gpointer)round->killers[i]);
    }
    FOR_EACH (const Test, test, engine->bench.suite->tests) {
        bool was_excused = test->is_chancy ? test->is_exclusive : test->needs_company;
        if ((g_hash_table_contains(killers, test) || was_excused) && !test->left_out &&
            has_fast_runner)
            g_array_append_val(indexes, test->index);
    }
    double start = seconds_now();
    double deadline = start + RECHECK_SHARE * (start - round->start);
    for (guint runs = 0;
         runs < FEWEST_RECHECKS || (runs < MOST_RECHECKS && seconds_now() < deadline);
         runs += engine->workers->len) {
        if (!workers_do(engine->workers, recheck_evidence, &evidence, engine->project->events,
                        error))
            return false;
    }
    return true;
}

/* Takes back the kills of tests that have turned out to fail without a mutant. */
static bool revoke_kills(Round *round, GError **error)
{
    Recall *recall = round->engine->bench.recall;
    g_autoptr(GHashTable) suspects = court_take_suspects(round->engine->bench.court);
    bool any = false;
    for (guint i = 0; i < round->mutants->len; i++) {
        Mutant *mutant = round->mutants->pdata[i];
        if (!round->killers[i] || !g_hash_table_contains(suspects, round->killers[i]))
            continue;
        events_send(round->engine->project->events,
                    (Event){.kind = EVENT_REVOKED, .mutant = mutant});
        mutant_clear_verdict(mutant);
        if (recall && !*error)
            recall_forget(recall, mutant, error);
        round->killers[i] = NULL;
        any = true;
    }
    return any;
}

bool engine_judge(Engine *engine, const GPtrArray *mutants, double deadline, GError **error)
{
    Events *events = engine->project->events;
    g_autofree const Test **killers = g_new0(const Test *, mutants->len + 1);
    Round round = {engine, mutants, killers, seconds_now(), deadline, 0, false};
    events_send(events,
                (Event){.kind = EVENT_PLAN, .total = tally_mutants(mutants).of[STATUS_PENDING]});
    GError *failure = NULL;
    do {
        round.next = 0;
        if (workers_do(spares_with_workers(engine->spares), judge_mutants, &round, events,
                       &failure))
            recheck_killers(&round, &failure);
    } while (revoke_kills(&round, &failure) && !failure);
    events_send(events, (Event){.kind = EVENT_DONE});
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}
