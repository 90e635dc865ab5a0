/* Which trials a mutant gets under a fast runner, and in what order. */
#include "engine/case.h"

/* The likely killers of a mutant that runs at load get this share of the whole suite's time. */
#define LIKELY_SHARE 0.1
#define LOAD_SECONDS_PER_TEST 0.01

/* Each trial of leading tests has this many times the tests of the one before. They cost this much
 * beside their tests, and get this share of the time of all. */
#define LEADING_GROWTH 4
#define RELOAD_SECONDS 0.01
#define LEADING_SHARE 0.4

/* What may be tried in a used process. Its limits decide nothing: they only end the attempt. */
#define QUICK_TEST_SECONDS 0.008
#define QUICK_TRIAL_SECONDS 0.03
#define QUICK_BUDGET ((Effort){100000, 0.1})

/* A new array, with the likeliest killers first. */
static GArray *ranked_copy(const Case *c, GArray *tests)
{
    GArray *ranked = g_array_copy(tests);
    ranking_sort(c->bench->ranking, c->trial.mutant, c->last_killer, ranked);
    return ranked;
}

/* Splits the tests into those that may run beside others and those that may not. False if one of
 * them can only be heard within the whole suite. */
static bool select_tests(const Case *c, const GArray *reach, GArray *shared, GArray *exclusive)
{
    bool is_complete = !c->bench->suite->unnamed.needs_company;
    for (guint i = 0; i < reach->len; i++) {
        const Test *test = suite_test_at(c->bench->suite, reach, i);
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
    return test->seconds < QUICK_TEST_SECONDS && test_may_share_process(test);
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
    g_autoptr(GArray) tests = array_of(guint);
    for (double seconds = 0; tests->len < ranked->len && seconds < QUICK_TRIAL_SECONDS;) {
        const Test *test = suite_test_at(suite, ranked, tests->len);
        if (!is_quick_and_steady(test))
            break;
        seconds += test->seconds;
        g_array_append_val(tests, test->index);
    }
    g_auto(Outcome) outcome = {0};
    if (tests->len &&
        !case_run(c, c->worker->fast, quick_trial(c, tests, REUSE_IF_CLEAN), false, &outcome))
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
    g_autoptr(GArray) alone = tests_only(killer);
    g_auto(Outcome) outcome = {0};
    Trial trial = quick_trial(c, alone, REUSE_AS_IT_IS);
    Trial control = trial;
    control.mutant = NULL;
    if (!case_run(c, c->worker->fast, control, false, &outcome))
        return false;
    if (outcome.result != RESULT_PASSED)
        return true;
    if (!case_run(c, c->worker->fast, trial, false, &outcome))
        return false;
    if (outcome.result == RESULT_FAILED)
        *finding = case_rule_detected(c, c->worker->fast, &outcome);
    return true;
}

/* For a runner that keeps its own order, the likeliest killers get trials of their own, as long as
 * those cost far less than one of all `ranked` would. */
static bool try_leading_tests(Case *c, const GArray *ranked, Finding *finding)
{
    const Suite *suite = c->bench->suite;
    double left = LEADING_SHARE * suite_seconds_of(suite, ranked);
    for (guint next = 0, most = 1; *finding == FINDING_CLEAN; most *= LEADING_GROWTH) {
        g_autoptr(GArray) some = array_of(guint);
        for (left -= RELOAD_SECONDS; some->len < most && next + 1 < ranked->len; next++) {
            const Test *test = suite_test_at(suite, ranked, next);
            if (next > 0 && test->seconds > left)
                break;
            left -= test->seconds;
            g_array_append_val(some, test->index);
        }
        if (!some->len)
            break;
        g_array_sort(some, compare_indexes);
        if (!case_try_tests(c, some, false, 0, finding))
            return false;
    }
    return true;
}

static bool try_reaching_tests(Case *c, Reach reach, Finding *finding)
{
    g_autoptr(GArray) ranked = ranked_copy(c, reach.tests);
    g_autoptr(GArray) shared = array_of(guint);
    g_autoptr(GArray) exclusive = array_of(guint);
    bool may_settle = select_tests(c, ranked, shared, exclusive) && !reach.is_unsteady;
    *finding = FINDING_CLEAN;
    if (!c->trial.is_fresh && !reach.is_unsteady && !try_in_used_process(c, shared, finding))
        return false;
    if (c->worker->fast->type->keeps_order) {
        if (!try_leading_tests(c, shared, finding))
            return false;
        g_array_sort(shared, compare_indexes);
    }
    if ((*finding == FINDING_CLEAN && !case_try_tests(c, shared, may_settle, 0, finding)) ||
        (*finding == FINDING_CLEAN && !case_try_tests(c, exclusive, may_settle, 0, finding)))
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
    g_autoptr(GArray) likely = array_of(guint);
    g_autoptr(GArray) exclusive = array_of(guint);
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
        seconds += LOAD_SECONDS_PER_TEST + suite_test_at(suite, likely, count)->seconds;
        if (seconds > LIKELY_SHARE * suite->seconds && count > 0)
            break;
    }
    if (!case_try_tests(c, g_array_set_size(likely, count), false, MAX(1, suite->seconds), finding))
        return false;
    if (*finding == FINDING_CLEAN)
        *finding = FINDING_UNCLEAR;
    return true;
}

/* Each trial of such a runner loads anew, so a few tests are tried first only where a group's tests
 * take longer than its loading. */
static bool try_before_groups(Case *c, GArray *likely, Finding *finding)
{
    const Suite *suite = c->bench->suite;
    g_autoptr(GArray) ranked = ranked_copy(c, likely);
    g_autoptr(GArray) chosen = array_of(guint);
    select_tests(c, ranked, chosen, chosen);
    const Test *first = chosen->len ? suite_test_at(suite, chosen, 0) : NULL;
    double whole = first ? suite_seconds_of(suite, first->group->tests) : 0;
    if (!first || whole - first->seconds <= first->group->load_seconds)
        return true;
    g_autoptr(GArray) alone = tests_only(first);
    g_autoptr(GArray) near = tests_beside(suite, chosen, first);
    g_array_sort(near, compare_indexes);
    bool is_few = near->len > 1 && 2 * suite_seconds_of(suite, near) < whole;
    return case_try_tests(c, alone, false, 0, finding) &&
           (*finding != FINDING_CLEAN || !is_few || case_try_tests(c, near, false, 0, finding));
}

/* A mutant survives only once the whole groups have passed. */
static bool try_reaching_groups(Case *c, const Placement *placement, Reach reach, Finding *finding)
{
    const Suite *suite = c->bench->suite;
    GArray *callers =
        reach.at_load || reach.by_groups ? suite_first_callers(suite, placement->near_sites) : NULL;
    *finding = FINDING_CLEAN;
    if (!try_before_groups(c, callers ? callers : reach.tests, finding))
        return false;
    if (*finding == FINDING_RULED || *finding == FINDING_RETRY)
        return true;
    if (reach.at_load)
        return case_try_whole(c, c->worker->fast, NULL, finding);
    g_autoptr(GArray) ranked = ranked_copy(c, reach.tests);
    g_autoptr(GArray) company = suite_company_of(suite, ranked);
    return !company->len || case_try_whole(c, c->worker->fast, company, finding);
}

/* For a mutant that runs at load, whose killers no coverage points to. */
static bool try_last_killer(Case *c, Finding *finding)
{
    g_autoptr(GArray) alone = c->last_killer ? tests_only(c->last_killer) : NULL;
    g_autoptr(GArray) chosen = array_of(guint);
    if (alone)
        select_tests(c, alone, chosen, chosen);
    return case_try_tests(c, chosen, false, 0, finding);
}

/* For a mutant that the whole suite has passed with, before an edit that few of the tests run. */
static bool try_open_tests(Case *c, Finding *finding)
{
    Trace *trace = &c->ruling->trace;
    g_autoptr(GArray) open =
        c->bench->recall ? recall_open_tests(c->bench->recall, c->trial.mutant, trace) : NULL;
    g_autoptr(GArray) chosen = array_of(guint);
    *finding = FINDING_UNCLEAR;
    if (!open || !select_tests(c, open, chosen, chosen))
        return true;
    c->trial.is_itemized = trace->has_strays = trace->is_unknown = true;
    bool was_tried = case_try_tests(c, chosen, true, 0, finding);
    c->trial.is_itemized = false;
    trace->has_strays = trace->has_strays && *finding == FINDING_CLEAN;
    return was_tried;
}

bool case_try_reach(Case *c, const Placement *placement, Reach reach, Finding *finding)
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
        return try_reaching_groups(c, placement, reach, finding);
    bool was_tried = reach.at_load ? try_likely_tests(c, placement, finding)
                                   : try_reaching_tests(c, reach, finding);
    return was_tried &&
           (*finding != FINDING_UNCLEAR || case_try_whole(c, c->worker->fast, NULL, finding));
}
