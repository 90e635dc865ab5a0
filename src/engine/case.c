#include "engine/case.h"

/* What a trial may take beside its tests. */
#define FORK_SECONDS 0.1
/* Beside a load this slow, as of an application's context, fewer tests save little. */
#define SLOW_LOAD_SECONDS 1
/* A trial that has waited for a core this long, and for this share of its time, was held up. */
#define HELD_UP_SECONDS 0.2
#define HELD_UP_SHARE 0.25
/* Whether threads lock each other out is often a race. */
#define DEADLOCK_REPEATS 2

Finding case_rule(Case *c, const Runner *runner, Status status, const char *reason)
{
    c->ruling->verdict = (Verdict){status, reason, runner->type->name, NULL};
    return FINDING_RULED;
}

static bool is_detection(const Outcome *outcome)
{
    return outcome->result == RESULT_FAILED || outcome->result == RESULT_CUT;
}

Finding case_rule_detected(Case *c, const Runner *runner, const Outcome *outcome)
{
    const Test *killer = c->ruling->killer = suite_find(c->bench->suite, outcome->key);
    if (killer->key)
        ranking_note_kill(c->bench->ranking, c->trial.mutant, killer);
    case_rule(c, runner, outcome->result == RESULT_CUT ? STATUS_TIMEOUT : STATUS_KILLED,
              outcome->reason);
    c->ruling->verdict.killed_by = outcome->name ? outcome->name : killer->name;
    g_clear_pointer(&c->ruling->killers, g_ptr_array_unref);
    c->ruling->killers = outcome->killers ? g_ptr_array_ref(outcome->killers) : NULL;
    return FINDING_RULED;
}

bool case_run(Case *c, Runner *runner, Trial trial, bool alone, Outcome *outcome)
{
    if (!court_run(c->bench->court, c->worker, runner, trial, alone, outcome, c->error))
        return false;
    if (trial.mutant)
        trace_add(&c->ruling->trace, c->bench->suite, &trial, outcome);
    return true;
}

GArray *tests_only(const Test *test)
{
    return g_array_append_val(array_of(guint), test->index);
}

/* The tests that had run when `killer` failed. */
static GArray *tests_up_to(const GArray *tests, const Test *killer)
{
    guint count = 1;
    while (count < tests->len &&
           !(killer->key && g_array_index(tests, guint, count - 1) == killer->index))
        count++;
    return g_array_append_vals(array_of(guint), tests->data, count);
}

GArray *tests_beside(const Suite *suite, const GArray *tests, const Test *killer)
{
    GArray *beside = array_of(guint);
    for (guint i = 0; i < tests->len; i++) {
        const Test *test = suite_test_at(suite, tests, i);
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
    bool pays = c->worker->fast->type->keeps_order
                    ? own < killer->seconds + SLOW_LOAD_SECONDS
                    : 2 * before >= own + (killer->group ? 2 * killer->group->load_seconds : 0);
    if (!killer->key || !pays)
        return true;
    g_autoptr(GArray) alone = tests_only(killer);
    g_auto(Outcome) outcome = {0};
    trial.tests = alone;
    if (!case_run(c, c->worker->fast, trial, false, &outcome))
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
        return case_rule(c, runner, STATUS_FLAKY, "the tests fail only at times");
    g_hash_table_add(c->wavering, killer);
    return FINDING_RETRY;
}

/* One that does not run the mutant's code has failed by what another left behind, or by chance. */
static bool is_bystander(const Case *c, const Test *killer)
{
    GArray *reach = c->ruling->reach;
    return killer->key && reach &&
           !g_array_binary_search(reach, &killer->index, compare_indexes, NULL);
}

/* The test's own timeout may then have failed it. */
static bool was_held_up(const Outcome *outcome, const Test *killer)
{
    return killer->key &&
           outcome->used.queued >= MAX(HELD_UP_SECONDS, HELD_UP_SHARE * outcome->used.seconds);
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
    bool is_doubtful = killer->is_chancy || may_collide || is_bystander(c, killer) ||
                       (runner != c->worker->reference && was_held_up(outcome, killer));
    int repeats = same(outcome->reason, "deadlock") ? DEADLOCK_REPEATS : has_failed && is_doubtful;
    for (; repeats > 0 && is_detection(&again); repeats--) {
        if (!case_run(c, runner, trial, may_collide, &again))
            return false;
    }
    ControlResult control;
    if (!court_control(c->bench->court, c->worker, runner, trial, rigour_for(killer), &control,
                       c->error))
        return false;
    if (control != CONTROL_PASSED || killer->left_out)
        *finding = control == CONTROL_FAILED ? FINDING_UNCLEAR : FINDING_RETRY;
    else
        *finding = is_detection(&again) ? case_rule_detected(c, runner, outcome)
                                        : note_wavering(c, runner, killer);
    return true;
}

bool test_may_share_process(const Test *test)
{
    return test->is_plain && !test->is_chancy && !test->spawns && !test->is_opaque &&
           !test->is_exclusive;
}

static Reuse reuse_after(const Suite *suite, const GArray *tests)
{
    for (guint i = 0; i < tests->len; i++) {
        if (!test_may_share_process(suite_test_at(suite, tests, i)))
            return REUSE_NEVER;
    }
    return REUSE_LATER;
}

bool case_try_tests(Case *c, const GArray *tests, bool wants_state, double patience,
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
    if (!case_run(c, runner, trial, false, &outcome))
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
    Suite *suite = c->bench->suite;
    g_autoptr(GList) more = g_hash_table_get_keys(c->wavering);
    if (runner != c->worker->reference)
        more = g_list_concat(more, g_list_copy(suite->reference_only));
    return suite_left_out(suite, more);
}

bool case_try_whole(Case *c, Runner *runner, const GArray *groups, Finding *finding)
{
    Trial trial = c->trial;
    trial.tests = groups;
    trial.with_company = groups != NULL;
    trial.is_itemized = !groups && c->bench->recall;
    trial.goes_on = c->bench->finds_all_killers && runner == c->worker->reference;
    g_auto(GStrv) left_out = left_out_under(c, runner);
    g_auto(Outcome) outcome = {0};
    trial.left_out = left_out;
    if (!case_run(c, runner, trial, false, &outcome))
        return false;
    if (is_detection(&outcome))
        return confirm(c, runner, trial, &outcome, finding);
    if (outcome.result == RESULT_INVALID)
        *finding = case_rule(c, runner, STATUS_INVALID, NULL);
    else if (outcome.result == RESULT_LOST && runner == c->worker->reference)
        *finding = case_rule(c, runner, STATUS_ERROR, outcome.reason);
    else
        *finding = outcome.result == RESULT_PASSED ? FINDING_CLEAN : FINDING_UNCLEAR;
    return true;
}
