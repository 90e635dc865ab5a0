#include "engine/judge.h"

#include "engine/matrix.h"

/* The likely killers of a mutant that runs at load get this share of the whole suite's time. */
#define LIKELY_SHARE 0.1
#define LOAD_SECONDS_PER_TEST 0.01
/* What a trial may take beside its tests. */
#define FORK_SECONDS 0.1

/* Each trial of leading tests has this many times the tests of the one before. They cost this much
 * beside their tests, and get this share of the time of all. */
#define LEADING_GROWTH 4
#define RELOAD_SECONDS 0.01
#define LEADING_SHARE 0.4

#define USUAL_RERUNS 3
/* Whether threads lock each other out is often a race. */
#define DEADLOCK_REPEATS 2

/* What may be tried in a used process. Its limits decide nothing: they only end the attempt. */
#define QUICK_TEST_SECONDS 0.008
#define QUICK_TRIAL_SECONDS 0.03
#define QUICK_BUDGET ((Effort){100000, 0.1})

typedef enum {
    FINDING_RULED,
    FINDING_CLEAN,   /* the tests passed, and left nothing unusual behind */
    FINDING_UNCLEAR, /* it takes a wider trial */
    FINDING_RETRY,   /* something new is known of a test: begin again */
} Finding;

typedef struct {
    const Bench *bench;
    Worker *worker;
    Trial trial; /* what all of its trials have in common */
    Ruling *ruling;
    GHashTable *wavering; /* tests that fail with this mutant only at times */
    GError **error;
    const Test *last_killer; /* in an earlier run */
} Case;

static Finding rule(Case *c, const Runner *runner, Status status, const char *reason)
{
    c->ruling->verdict = (Verdict){status, reason, runner->type->name, NULL};
    return FINDING_RULED;
}

static bool is_detection(const Outcome *outcome)
{
    return outcome->result == RESULT_FAILED || outcome->result == RESULT_CUT;
}

static Finding rule_detected(Case *c, const Runner *runner, const Outcome *outcome)
{
    const Test *killer = c->ruling->killer = suite_find(c->bench->suite, outcome->key);
    if (killer->key)
        ranking_note_kill(c->bench->ranking, c->trial.mutant, killer);
    rule(c, runner, outcome->result == RESULT_CUT ? STATUS_TIMEOUT : STATUS_KILLED,
         outcome->reason);
    c->ruling->verdict.killed_by = outcome->name ? outcome->name : killer->name;
    g_clear_pointer(&c->ruling->killers, g_ptr_array_unref);
    c->ruling->killers = outcome->killers ? g_ptr_array_ref(outcome->killers) : NULL;
    return FINDING_RULED;
}

static bool run(Case *c, Runner *runner, Trial trial, bool alone, Outcome *outcome)
{
    if (!court_run(c->bench->court, c->worker, runner, trial, alone, outcome, c->error))
        return false;
    if (trial.mutant)
        trace_add(&c->ruling->trace, c->bench->suite, &trial, outcome);
    return true;
}

/* A new array, with the likeliest killers first. */
static GArray *ranked_copy(const Case *c, GArray *tests)
{
    GArray *ranked = g_array_copy(tests);
    ranking_sort(c->bench->ranking, c->trial.mutant, c->last_killer, ranked);
    return ranked;
}

/* `reach` is NULL where it is not known. */
static bool is_recalled(Case *c, const GArray *reach)
{
    Ruling *ruling = c->ruling;
    return ruling->is_reused =
               c->bench->recall && recall_find(c->bench->recall, c->trial.mutant, reach,
                                               &ruling->verdict, &ruling->killer);
}

static GArray *only(const Test *test)
{
    return g_array_append_val(g_array_new(FALSE, FALSE, sizeof(guint)), test->index);
}

/* The tests that had run when `killer` failed. */
static GArray *tests_up_to(const GArray *tests, const Test *killer)
{
    guint count = 1;
    while (count < tests->len &&
           !(killer->key && g_array_index(tests, guint, count - 1) == killer->index))
        count++;
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(guint)), tests->data, count);
}

/* Those of `tests` whose doings `killer` can have seen. */
static GArray *tests_beside(const Suite *suite, const GArray *tests, const Test *killer)
{
    GArray *beside = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < tests->len; i++) {
        const Test *test = suite->tests->pdata[g_array_index(tests, guint, i)];
        if (test->group == killer->group || !killer->group)
            g_array_append_val(beside, test->index);
    }
    return beside;
}

/* Where the killer also fails on its own, one control serves all the mutants that it kills. */
static bool narrow_to_killer(Case *c, Trial trial, const Test *killer, double failed_after,
                             GArray *evidence)
{
    double before = suite_seconds_of(c->bench->suite, evidence) - killer->seconds;
    double own = MAX(killer->seconds, failed_after - before - FORK_SECONDS);
    bool pays = c->worker->fast->type->keeps_order ||
                2 * before >= own + (killer->group ? 2 * killer->group->load_seconds : 0);
    if (!killer->key || !pays)
        return true;
    g_autoptr(GArray) alone = only(killer);
    g_auto(Outcome) outcome = {0};
    trial.tests = alone;
    if (!run(c, c->worker->fast, trial, false, &outcome))
        return false;
    if (outcome.result == RESULT_FAILED)
        g_array_append_val(g_array_set_size(evidence, 0), killer->index);
    return true;
}

static Rigour rigour_for(const Test *killer)
{
    if (killer->shares || (killer->is_chancy && !killer->key))
        return ASK_ALWAYS;
    return killer->is_chancy ? ASK_HARD : ASK_OFTEN;
}

/* The killer has not failed a second time, and the control passes. */
static Finding note_wavering(Case *c, const Runner *runner, Test *killer)
{
    if (killer->spawns && !killer->is_exclusive) {
        court_isolate(c->bench->court, killer);
        return FINDING_RETRY;
    }
    c->ruling->killer = killer;
    if (!killer->key)
        return rule(c, runner, STATUS_FLAKY, "the tests fail only at times");
    g_hash_table_add(c->wavering, killer);
    return FINDING_RETRY;
}

/* Decides whether the mutant is really the cause of a failure. */
static bool confirm(Case *c, Runner *runner, Trial trial, const Outcome *outcome, Finding *finding)
{
    Test *killer = suite_find(c->bench->suite, outcome->key);
    /* What minds probes may mind a step counter too, which the control would not have. */
    if (killer->is_opaque && runner != c->worker->reference) {
        *finding = FINDING_UNCLEAR;
        return true;
    }
    bool has_failed = outcome->result == RESULT_FAILED;
    bool has_groups = suite_has_groups(c->bench->suite);
    g_autoptr(GArray) evidence = !trial.tests                ? NULL
                                 : runner->type->keeps_order ? g_array_copy((GArray *)trial.tests)
                                 : has_groups ? tests_beside(c->bench->suite, trial.tests, killer)
                                              : tests_up_to(trial.tests, killer);
    trial.tests = evidence;
    trial.wants_state = trial.is_itemized = false;
    if (has_failed && evidence && evidence->len > 1 && !trial.with_company &&
        !narrow_to_killer(c, trial, killer, outcome->used.seconds, evidence))
        return false;

    g_auto(Outcome) again = {.result = RESULT_FAILED};
    bool may_collide = killer->spawns && !killer->is_exclusive;
    int repeats = same(outcome->reason, "deadlock")
                      ? DEADLOCK_REPEATS
                      : has_failed && (killer->is_chancy || may_collide);
    for (; repeats > 0 && is_detection(&again); repeats--) {
        if (!run(c, runner, trial, may_collide, &again))
            return false;
    }
    ControlResult control;
    if (!court_control(c->bench->court, c->worker, runner, trial, rigour_for(killer), &control,
                       c->error))
        return false;
    if (control != CONTROL_PASSED || killer->left_out)
        *finding = control == CONTROL_FAILED ? FINDING_UNCLEAR : FINDING_RETRY;
    else
        *finding = is_detection(&again) ? rule_detected(c, runner, outcome)
                                        : note_wavering(c, runner, killer);
    return true;
}

static bool may_share_process(const Test *test)
{
    return test->is_plain && !test->is_chancy && !test->spawns && !test->is_opaque &&
           !test->is_exclusive;
}

static Reuse reuse_after(const Suite *suite, const GArray *tests)
{
    for (guint i = 0; i < tests->len; i++) {
        if (!may_share_process(suite->tests->pdata[g_array_index(tests, guint, i)]))
            return REUSE_NEVER;
    }
    return REUSE_LATER;
}

/* `patience` is a time limit that decides nothing, or 0. */
static bool try_tests(Case *c, const GArray *tests, bool wants_state, double patience,
                      Finding *finding)
{
    Runner *runner = c->worker->fast;
    Trial trial = c->trial;
    g_auto(Outcome) outcome = {0};
    trial.tests = tests;
    trial.wants_state = wants_state;
    trial.reuse = reuse_after(c->bench->suite, tests);
    trial.limits.seconds = patience;
    *finding = FINDING_CLEAN;
    if (!tests->len)
        return true;
    if (!run(c, runner, trial, false, &outcome))
        return false;
    trial.limits.seconds = 0;
    if (is_detection(&outcome) && !(patience > 0 && same(outcome.reason, "time")))
        return confirm(c, runner, trial, &outcome, finding);
    bool is_usual = outcome.result == RESULT_PASSED && !wants_state;
    if (outcome.result == RESULT_PASSED && outcome.has_state &&
        !court_state_is_usual(c->bench->court, c->worker, trial, outcome.state, &is_usual,
                              c->error))
        return false;
    *finding = is_usual ? FINDING_CLEAN : FINDING_UNCLEAR;
    return true;
}

static GStrv left_out_under(const Case *c, const Runner *runner)
{
    g_autoptr(GHashTable) more = g_hash_table_new(NULL, NULL);
    FOR_EACH (Test, test, c->bench->suite->tests) {
        if (g_hash_table_contains(c->wavering, test) ||
            (test->needs_reference && runner != c->worker->reference))
            g_hash_table_add(more, test);
    }
    return suite_left_out(c->bench->suite, more);
}

/* `groups` is NULL for the whole suite. */
static bool try_whole(Case *c, Runner *runner, const GArray *groups, Finding *finding)
{
    Trial trial = c->trial;
    trial.tests = groups;
    trial.with_company = groups != NULL;
    trial.is_itemized = !groups && c->bench->recall;
    trial.goes_on = c->bench->finds_all_killers && runner == c->worker->reference;
    g_auto(GStrv) left_out = left_out_under(c, runner);
    g_auto(Outcome) outcome = {0};
    trial.left_out = left_out;
    if (!run(c, runner, trial, false, &outcome))
        return false;
    if (is_detection(&outcome))
        return confirm(c, runner, trial, &outcome, finding);
    if (outcome.result == RESULT_INVALID)
        *finding = rule(c, runner, STATUS_INVALID, NULL);
    else if (outcome.result == RESULT_LOST && runner == c->worker->reference)
        *finding = rule(c, runner, STATUS_ERROR, outcome.reason);
    else
        *finding = outcome.result == RESULT_PASSED ? FINDING_CLEAN : FINDING_UNCLEAR;
    return true;
}

/* Splits the tests into those that may run beside others and those that may not. False if one of
 * them can only be heard within the whole suite. */
static bool select_tests(const Case *c, const GArray *reach, GArray *shared, GArray *exclusive)
{
    bool is_complete = !c->bench->suite->unnamed.needs_company;
    for (guint i = 0; i < reach->len; i++) {
        const Test *test = c->bench->suite->tests->pdata[g_array_index(reach, guint, i)];
        if (test->left_out || test->needs_reference || g_hash_table_contains(c->wavering, test))
            continue;
        if (test->needs_company)
            is_complete = false;
        else
            g_array_append_val(test->is_exclusive ? exclusive : shared, test->index);
    }
    return is_complete;
}

/* Run on its own, a test may have to fill a cache that another filled for it in the baseline. */
static Effort greatest_budget(const Suite *suite, const GArray *tests)
{
    Effort greatest = {0};
    for (guint i = 0; i < tests->len; i++) {
        Effort budget =
            g_array_index(suite->plan.tests, PlannedTest, g_array_index(tests, guint, i)).budget;
        greatest = (Effort){MAX(greatest.steps, budget.steps), MAX(greatest.cpu, budget.cpu)};
    }
    return greatest;
}

static bool is_quick_and_steady(const Test *test)
{
    return test->seconds < QUICK_TEST_SECONDS && may_share_process(test);
}

static Trial quick_trial(const Case *c, const GArray *tests, Reuse reuse)
{
    return (Trial){.mutant = c->trial.mutant,
                   .tests = tests,
                   .exact_lines = c->trial.exact_lines,
                   .reuse = reuse,
                   .budget = QUICK_BUDGET,
                   .limits.seconds = 2 * QUICK_BUDGET.cpu};
}

/* Runs the leading quick ones of `ranked` in a used process. Sets `killer` if one fails, and
 * otherwise `tried` to how many have passed. */
static bool probe(Case *c, const GArray *ranked, const Test **killer, guint *tried)
{
    Suite *suite = c->bench->suite;
    g_autoptr(GArray) tests = g_array_new(FALSE, FALSE, sizeof(guint));
    for (double seconds = 0; tests->len < ranked->len && seconds < QUICK_TRIAL_SECONDS;) {
        const Test *test = suite->tests->pdata[g_array_index(ranked, guint, tests->len)];
        if (!is_quick_and_steady(test))
            break;
        seconds += test->seconds;
        g_array_append_val(tests, test->index);
    }
    g_auto(Outcome) outcome = {0};
    if (tests->len &&
        !run(c, c->worker->fast, quick_trial(c, tests, REUSE_IF_CLEAN), false, &outcome))
        return false;
    bool is_hit = outcome.result == RESULT_FAILED && suite_find(suite, outcome.key)->key;
    *killer = is_hit ? suite_find(suite, outcome.key) : NULL;
    *tried = outcome.result == RESULT_PASSED ? tests->len : 0;
    return true;
}

/* Most mutants fall to one of the first few tests, which take less time than a new process does.
 * In a process that others have used, only this counts: the killer fails, then passes without the
 * mutant, then fails with it again. */
static bool try_in_used_process(Case *c, const GArray *ranked, Finding *finding)
{
    const Test *killer;
    if (!probe(c, ranked, &killer, &(guint){0}))
        return false;
    if (!killer)
        return true;
    g_autoptr(GArray) alone = only(killer);
    g_auto(Outcome) outcome = {0};
    Trial trial = quick_trial(c, alone, REUSE_AS_IT_IS);
    Trial control = trial;
    control.mutant = NULL;
    if (!run(c, c->worker->fast, control, false, &outcome))
        return false;
    if (outcome.result != RESULT_PASSED)
        return true;
    if (!run(c, c->worker->fast, trial, false, &outcome))
        return false;
    if (outcome.result == RESULT_FAILED)
        *finding = rule_detected(c, c->worker->fast, &outcome);
    return true;
}

/* For a runner that keeps its own order, the likeliest killers get trials of their own, as long as
 * those cost far less than one of all `ranked` would. */
static bool try_leading_tests(Case *c, const GArray *ranked, Finding *finding)
{
    const Suite *suite = c->bench->suite;
    double left = LEADING_SHARE * suite_seconds_of(suite, ranked);
    for (guint next = 0, most = 1; *finding == FINDING_CLEAN; most *= LEADING_GROWTH) {
        g_autoptr(GArray) some = g_array_new(FALSE, FALSE, sizeof(guint));
        for (left -= RELOAD_SECONDS; some->len < most && next + 1 < ranked->len; next++) {
            const Test *test = suite->tests->pdata[g_array_index(ranked, guint, next)];
            if (next > 0 && test->seconds > left)
                break;
            left -= test->seconds;
            g_array_append_val(some, test->index);
        }
        if (!some->len)
            break;
        g_array_sort(some, compare_indexes);
        if (!try_tests(c, some, false, 0, finding))
            return false;
    }
    return true;
}

static bool try_reaching_tests(Case *c, Reach reach, Finding *finding)
{
    g_autoptr(GArray) ranked = ranked_copy(c, reach.tests);
    g_autoptr(GArray) shared = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) exclusive = g_array_new(FALSE, FALSE, sizeof(guint));
    bool may_settle = select_tests(c, ranked, shared, exclusive) && !reach.is_unsteady;
    *finding = FINDING_CLEAN;
    if (!c->trial.is_fresh && !reach.is_unsteady && !try_in_used_process(c, shared, finding))
        return false;
    if (c->worker->fast->type->keeps_order) {
        if (!try_leading_tests(c, shared, finding))
            return false;
        g_array_sort(shared, compare_indexes);
    }
    if ((*finding == FINDING_CLEAN && !try_tests(c, shared, may_settle, 0, finding)) ||
        (*finding == FINDING_CLEAN && !try_tests(c, exclusive, may_settle, 0, finding)))
        return false;
    if (*finding == FINDING_CLEAN && !may_settle)
        *finding = FINDING_UNCLEAR;
    return true;
}

/* Any test may notice code that runs at load. A few likely ones load faster than all. A mutant
 * that is switched on late proves nothing, but can point to one. */
static bool try_likely_tests(Case *c, const Placement *placement, Finding *finding)
{
    Suite *suite = c->bench->suite;
    g_autoptr(GArray) ranked =
        ranked_copy(c, suite_reach(suite, placement->near_sites, NULL).tests);
    g_autoptr(GArray) likely = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) exclusive = g_array_new(FALSE, FALSE, sizeof(guint));
    const Test *killer = NULL;
    guint tried = 0;
    if (placement->method == METHOD_SWITCH && !probe(c, ranked, &killer, &tried))
        return false;
    if (killer)
        g_array_append_val(g_array_set_size(ranked, 0), killer->index);
    if (!killer && !tried)
        ranking_add_killers(c->bench->ranking, c->trial.mutant, ranked);
    ranking_sort(c->bench->ranking, c->trial.mutant, NULL, g_array_remove_range(ranked, 0, tried));
    select_tests(c, ranked, likely, exclusive);
    guint count = 0;
    for (double seconds = 0; count < likely->len; count++) {
        seconds += LOAD_SECONDS_PER_TEST +
                   ((Test *)suite->tests->pdata[g_array_index(likely, guint, count)])->seconds;
        if (seconds > LIKELY_SHARE * suite->seconds && count > 0)
            break;
    }
    if (!try_tests(c, g_array_set_size(likely, count), false, MAX(1, suite->seconds / 2), finding))
        return false;
    if (*finding == FINDING_CLEAN)
        *finding = FINDING_UNCLEAR;
    return true;
}

/* Each trial of such a runner loads anew, so a few tests are tried first only where a group's tests
 * take longer than its loading. A mutant survives only once the whole groups have passed. */
static bool try_reaching_groups(Case *c, Reach reach, Finding *finding)
{
    const Suite *suite = c->bench->suite;
    g_autoptr(GArray) ranked = ranked_copy(c, reach.tests);
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(guint));
    select_tests(c, ranked, chosen, chosen);
    g_autoptr(GArray) company = suite_company_of(suite, ranked);
    const Test *first = chosen->len ? suite->tests->pdata[g_array_index(chosen, guint, 0)] : NULL;
    double whole = first ? suite_seconds_of(suite, first->group->tests) : 0;
    *finding = FINDING_CLEAN;
    if (first && whole - first->seconds > first->group->load_seconds) {
        g_autoptr(GArray) alone = only(first);
        g_autoptr(GArray) near = tests_beside(suite, chosen, first);
        g_array_sort(near, compare_indexes);
        bool is_few = near->len > 1 && 2 * suite_seconds_of(suite, near) < whole;
        if (!try_tests(c, alone, false, 0, finding) ||
            (*finding == FINDING_CLEAN && is_few && !try_tests(c, near, false, 0, finding)))
            return false;
    }
    return *finding == FINDING_RULED || *finding == FINDING_RETRY || !company->len ||
           try_whole(c, c->worker->fast, company, finding);
}

/* For a mutant that runs at load, whose killers no coverage points to. */
static bool try_last_killer(Case *c, Finding *finding)
{
    g_autoptr(GArray) alone = c->last_killer ? only(c->last_killer) : NULL;
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(guint));
    if (alone)
        select_tests(c, alone, chosen, chosen);
    return try_tests(c, chosen, false, 0, finding);
}

/* For a mutant that the whole suite has passed with, before an edit that few of the tests run. */
static bool try_open_tests(Case *c, Finding *finding)
{
    Trace *trace = &c->ruling->trace;
    g_autoptr(GArray) open =
        c->bench->recall ? recall_open_tests(c->bench->recall, c->trial.mutant, trace) : NULL;
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(guint));
    *finding = FINDING_UNCLEAR;
    if (!open || !select_tests(c, open, chosen, chosen))
        return true;
    c->trial.is_itemized = trace->has_strays = trace->is_unknown = true;
    bool was_tried = try_tests(c, chosen, true, 0, finding);
    c->trial.is_itemized = false;
    trace->has_strays = trace->has_strays && *finding == FINDING_CLEAN;
    return was_tried;
}

static bool try_tests_or_suite(Case *c, const Placement *placement, Reach reach, Finding *finding)
{
    if (reach.is_unsteady && !suite_has_groups(c->bench->suite))
        c->trial.budget = greatest_budget(c->bench->suite, reach.tests);
    if (!try_open_tests(c, finding))
        return false;
    if (*finding != FINDING_UNCLEAR)
        return true;
    if (reach.at_load && !try_last_killer(c, finding))
        return false;
    if (*finding == FINDING_RULED || *finding == FINDING_RETRY)
        return true;
    if (suite_has_groups(c->bench->suite))
        return reach.at_load ? try_whole(c, c->worker->fast, NULL, finding)
                             : try_reaching_groups(c, reach, finding);
    bool was_tried = reach.at_load ? try_likely_tests(c, placement, finding)
                                   : try_reaching_tests(c, reach, finding);
    return was_tried &&
           (*finding != FINDING_UNCLEAR || try_whole(c, c->worker->fast, NULL, finding));
}

static bool is_reached(Reach reach)
{
    return reach.tests->len || reach.at_load || reach.is_unsteady;
}

static bool has_reference_tests(const Suite *suite)
{
    FOR_EACH (const Test, test, suite->tests) {
        if (test->needs_reference)
            return true;
    }
    return false;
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
                       ? rule(c, runner, STATUS_IGNORED, REASON_ABSENT)
                       : rule(c, runner, STATUS_INVALID, NULL);
        return true;
    }
    Reach reach = suite_reach(suite, placement.sites, c->trial.mutant);
    Reach own = suite_reach(suite, placement.own_sites, NULL);
    c->ruling->reach = reach.at_load ? suite->all : reach.tests;
    c->trial.is_fresh = placement.method == METHOD_LOAD || reach.at_load;
    *undetected = is_reached(own) ? STATUS_SURVIVED : STATUS_UNCOVERED;
    if (c->ruling->is_reused || is_recalled(c, c->ruling->reach))
        *finding = FINDING_RULED;
    else if (!try_tests_or_suite(c, &placement, reach, finding))
        return false;
    if (*finding == FINDING_CLEAN && has_reference_tests(suite))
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
    if (*finding == FINDING_UNCLEAR && !try_whole(c, runner = c->worker->reference, NULL, finding))
        return false;
    if (*finding == FINDING_UNCLEAR)
        *finding = rule(c, runner, STATUS_FLAKY, "the tests also fail without it");
    else if (*finding == FINDING_CLEAN && g_hash_table_size(c->wavering))
        *finding = rule(c, runner, STATUS_FLAKY, "the tests fail only at times");
    else if (*finding == FINDING_CLEAN)
        *finding = rule(c, runner, undetected, NULL);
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
    GArray *varying = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < tests->len; i++) {
        const Test *test = suite->tests->pdata[g_array_index(tests, guint, i)];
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
        if (is_whole ? !reach_verdict(c) : !try_tests(c, varying, false, 0, &finding))
            return false;
        if (status_is_detected(verdict->status) || g_hash_table_size(c->wavering))
            *verdict =
                (Verdict){STATUS_FLAKY, "the tests fail only at times", verdict->runner, NULL};
    }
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
        return rerun_survivor(&c);
    return !bench->finds_all_killers || matrix_complete(bench, worker, c.trial, ruling, error);
}

void ruling_clear(Ruling *ruling)
{
    trace_clear(&ruling->trace);
    g_clear_pointer(&ruling->killers, g_ptr_array_unref);
}
