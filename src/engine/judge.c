#include "engine/case.h"
#include "engine/matrix.h"

#define USUAL_RERUNS 3

/* `reach` is NULL where it is not known. */
static bool is_recalled(Case *c, const GArray *reach)
{
    Ruling *ruling = c->ruling;
    return ruling->is_reused =
               c->bench->recall && recall_find(c->bench->recall, c->trial.mutant, reach,
                                               &ruling->verdict, &ruling->killer);
}

static bool is_reached(Reach reach)
{
    return reach.tests->len || reach.at_load || reach.is_unsteady;
}

static bool try_fast_runner(Case *c, Status *undetected, Finding *finding)
{
    Suite *suite = c->bench->suite;
    Runner *runner = c->worker->fast;
    g_auto(Placement) placement = {0};
    c->trial.exact_lines = is_reached(suite_reach(suite, NULL, c->trial.mutant));
    if (!worker_place(c->worker, &c->trial, &placement, c->error))
        return false;
    if (!placement.sites) {
        *finding = placement.method == METHOD_NONE ? FINDING_UNCLEAR
                   : placement.method == METHOD_ABSENT
                       ? case_rule(c, runner, STATUS_IGNORED, REASON_ABSENT)
                       : case_rule(c, runner, STATUS_INVALID, NULL);
        return true;
    }
    Reach reach = suite_reach(suite, placement.sites, c->trial.mutant);
    bool may_differ = false;
    if (runner->type->doubt && is_reached(reach) && !c->ruling->is_reused &&
        !runner->type->doubt(runner, c->trial.mutant, &may_differ, c->error))
        return false;
    if (may_differ)
        return true;
    Reach own = suite_reach(suite, placement.own_sites, NULL);
    c->ruling->reach = reach.at_load ? suite->all : reach.tests;
    c->trial.is_fresh = placement.method == METHOD_LOAD || reach.at_load;
    *undetected = is_reached(own) ? STATUS_SURVIVED : STATUS_UNCOVERED;
    if (c->ruling->is_reused || is_recalled(c, c->ruling->reach))
        *finding = FINDING_RULED;
    else if (!case_try_reach(c, &placement, reach, finding))
        return false;
    if (*finding == FINDING_CLEAN &&
        (suite->reference_only || (placement.minds_speed && is_reached(own))))
        *finding = FINDING_UNCLEAR;
    return true;
}

static bool hear(Case *c, Finding *finding)
{
    Runner *runner = c->worker->fast;
    Status undetected = STATUS_SURVIVED;
    *finding = FINDING_UNCLEAR;
    if (runner && !try_fast_runner(c, &undetected, finding))
        return false;
    if (c->ruling->is_reused) {
        *finding = FINDING_RULED;
        return true;
    }
    if (*finding == FINDING_UNCLEAR) {
        runner = c->worker->reference;
        if (!case_try_whole(c, runner, NULL, finding))
            return false;
    }
    if (*finding == FINDING_UNCLEAR)
        *finding = case_rule(c, runner, STATUS_FLAKY, "the tests also fail without it");
    else if (*finding == FINDING_CLEAN && g_hash_table_size(c->wavering))
        *finding = case_rule(c, runner, STATUS_FLAKY, "the tests fail only at times");
    else if (*finding == FINDING_CLEAN)
        *finding = case_rule(c, runner, undetected, NULL);
    return true;
}

static bool reach_verdict(Case *c)
{
    /* Each retry follows a lasting change to one test, so they come to an end. */
    for (Finding finding = FINDING_RETRY; finding == FINDING_RETRY;) {
        if (!hear(c, &finding))
            return false;
    }
    return true;
}

static GArray *varying_among(const Suite *suite, const GArray *tests)
{
    GArray *varying = array_of(guint);
    for (guint i = 0; i < tests->len; i++) {
        const Test *test = suite_test_at(suite, tests, i);
        if (test->is_chancy && !test->left_out && !test->needs_company && !test->is_exclusive &&
            !test->is_opaque)
            g_array_append_val(varying, test->index);
    }
    return varying;
}

/* Unless the user has set their number, only the tests that are known to vary run again. */
static bool rerun_survivor(Case *c)
{
    const Suite *suite = c->bench->suite;
    Verdict *verdict = &c->ruling->verdict;
    int wanted = c->bench->survivor_reruns;
    g_autoptr(GArray) varying =
        varying_among(suite, c->ruling->reach ? c->ruling->reach : suite->all);
    bool is_whole = wanted >= 0 || suite->unnamed.is_chancy || !c->ruling->reach;
    int left = wanted >= 0 ? wanted : varying->len || suite->unnamed.is_chancy ? USUAL_RERUNS : 0;
    for (; left > 0 && verdict->status == STATUS_SURVIVED; left--) {
        Finding finding;
        if (is_whole ? !reach_verdict(c) : !case_try_tests(c, varying, false, 0, &finding))
            return false;
        if (status_is_detected(verdict->status) || g_hash_table_size(c->wavering))
            *verdict =
                (Verdict){STATUS_FLAKY, "the tests fail only at times", verdict->runner, NULL};
    }
    return true;
}

static bool excuse_twin(Case *c)
{
    Runner *runner = c->worker->fast;
    bool is_twin = false;
    if (c->ruling->verdict.status == STATUS_SURVIVED && runner && runner->type->compare &&
        !runner->type->compare(runner, c->trial.mutant, &is_twin, c->error))
        return false;
    if (is_twin)
        case_rule(c, runner, STATUS_IGNORED, REASON_EQUIVALENT);
    return true;
}

bool judge(const Bench *bench, Worker *worker, const Mutant *mutant, Ruling *ruling, GError **error)
{
    g_autoptr(GHashTable) wavering = g_hash_table_new(NULL, NULL);
    Case c = {bench, worker, {.mutant = mutant}, ruling, wavering, error, NULL};
    *ruling = (Ruling){.trace = trace_new()};
    /* A verdict that stands is placed all the same, to find the tests that reach it. */
    c.trial.is_valid = is_recalled(&c, NULL);
    if (ruling->is_reused && ruling->verdict.status == STATUS_INVALID)
        return true;
    c.last_killer =
        bench->recall && !ruling->is_reused ? recall_last_killer(bench->recall, mutant) : NULL;
    if (!reach_verdict(&c))
        return false;
    if (ruling->is_reused)
        return true;
    if (ruling->verdict.status == STATUS_SURVIVED)
        return rerun_survivor(&c) && excuse_twin(&c);
    return !bench->finds_all_killers || matrix_complete(bench, worker, c.trial, ruling, error);
}

void ruling_clear(Ruling *ruling)
{
    trace_clear(&ruling->trace);
    g_clear_pointer(&ruling->killers, g_ptr_array_unref);
}
