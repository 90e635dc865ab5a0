#include "engine/baseline.h"

#include "base/text.h"
#include "engine/rewrites.h"

/* A failure is repeated to tell chance from fact, as often as fits into this time. */
#define MOST_REPEATS 5
#define REPEAT_SECONDS 10
/* Past this, the tests that mind switches are left to the reference. */
#define MOST_SIFTS 8
#define PYTEST_FOUND_NO_TESTS 5

typedef struct {
    const Project *project;
    const GPtrArray *workers;
    Worker *first;
    Switches *switches; /* or NULL */
    guint sifted;       /* how often some of them were taken out */
    Suite *suite;
    Outcome forward, backward;
    double seconds;
    _Atomic double time_limit; /* known once the forward pass has ended */
} Baseline;

typedef enum {
    PASS_FORWARD,
    PASS_BACKWARD, /* with the harmless edit */
    PASS_HARMLESS,
    PASS_REFERENCE,
} Pass;

static bool survey(Baseline *baseline, Worker *worker, Pass pass, Outcome *outcome, GError **error)
{
    bool is_edited = pass == PASS_BACKWARD || pass == PASS_HARMLESS;
    /* Tests that were never meant to run in reverse may hang there. */
    Trial trial = {.is_survey = true,
                   .is_reversed = pass == PASS_BACKWARD,
                   .recompiles = pass == PASS_FORWARD,
                   .limits.late_seconds = is_edited ? &baseline->time_limit : NULL};
    is_edited = is_edited && !baseline->project->keeps_brittle_tests;
    return worker_run_rewritten(worker,
                                pass == PASS_REFERENCE ? worker->reference : worker_runner(worker),
                                &trial, is_edited ? rewrite_harmlessly : NULL, outcome, error);
}

static bool run_both_passes(Worker *worker, void *data, GError **error)
{
    Baseline *baseline = data;
    if (worker->number == 1) {
        double start = seconds_now();
        bool ran = survey(baseline, worker, PASS_FORWARD, &baseline->forward, error);
        baseline->seconds = seconds_now() - start;
        Usage used = {.seconds = baseline->seconds + worker_runner(worker)->spared.seconds};
        baseline->time_limit = runner_limits(baseline->project->config, used).seconds;
        if (!ran)
            return false;
    }
    if (worker->number == MIN(baseline->workers->len, 2))
        return survey(baseline, worker, PASS_BACKWARD, &baseline->backward, error);
    return worker_runner(worker)->type->ready(worker_runner(worker), error);
}

/* The tests that failed; the unnamed one for a failure that no test accounts for. */
static GHashTable *failures(Suite *suite, const Outcome *outcome)
{
    GHashTable *failed = g_hash_table_new(NULL, NULL);
    suite_add_tests(suite, outcome);
    for (guint i = 0; outcome->records && i < outcome->records->len; i++) {
        const Record *record = outcome->records->pdata[i];
        if (record->failed && outcome->result != RESULT_PASSED)
            g_hash_table_add(failed, suite_find(suite, record->key));
    }
    bool ended_early = outcome->result != RESULT_FAILED || same(outcome->reason, "crash");
    if (outcome->result != RESULT_PASSED && (ended_early || !g_hash_table_size(failed)))
        g_hash_table_add(failed, &suite->unnamed);
    return failed;
}

static GPtrArray *all_tests(Suite *suite)
{
    GPtrArray *tests = g_ptr_array_new();
    g_ptr_array_extend(tests, suite->tests, NULL, NULL);
    g_ptr_array_add(tests, &suite->unnamed);
    return tests;
}

static void mark_flaky(Suite *suite, Test *test)
{
    test->is_chancy = true;
    if (test->key)
        suite_leave_out(suite, test, LEFT_OUT_FLAKY);
}

/* Runs a pass alone, and again while there is time. Marks the tests that fail only at times, and
 * sets `always` to those that fail each time. `kept` gets the last outcome. */
static bool repeat(Baseline *baseline, Pass pass, bool until_clean, GHashTable **always,
                   Outcome *kept, GError **error)
{
    double deadline = seconds_now() + REPEAT_SECONDS;
    *always = NULL;
    for (int round = 0; round < MOST_REPEATS; round++) {
        if (!survey(baseline, baseline->first, pass, kept, error))
            return false;
        g_autoptr(GHashTable) failed = failures(baseline->suite, kept);
        g_autoptr(GPtrArray) tests = all_tests(baseline->suite);
        if (round == 0)
            *always = g_hash_table_ref(failed);
        FOR_EACH (Test, test, tests) {
            if (g_hash_table_contains(failed, test) != g_hash_table_contains(*always, test)) {
                g_hash_table_remove(*always, test);
                mark_flaky(baseline->suite, test);
            }
        }
        if ((until_clean && !g_hash_table_size(*always)) ||
            seconds_now() + baseline->seconds > deadline)
            break;
    }
    return true;
}

static bool fail_baseline(Baseline *baseline, GHashTable *failed, const Outcome *outcome,
                          GError **error)
{
    const char *command = config_text(baseline->project->config, OPTION_TEST_COMMAND);
    g_autoptr(GString) headline = g_string_new(NULL);
    guint count = 0;
    if (outcome->exit_status == PYTEST_FOUND_NO_TESTS && strstr(command, "pytest"))
        g_string_printf(headline, "`%s` finds no tests. Name another with --test-command", command);
    else if (outcome->exit_status == KEEPER_CANNOT_RUN)
        g_string_printf(headline, "`%s` cannot be run. Install what it needs, or correct it",
                        command);
    else
        g_string_printf(headline, "`%s` fails without any mutant. Make it pass first", command);
    FOR_EACH (const Test, test, baseline->suite->tests) {
        if (g_hash_table_contains(failed, test) && ++count <= 5)
            g_string_append_printf(headline, "\n  failed: %s", test->name);
    }
    if (count > 5)
        g_string_append_printf(headline, "\n  and %u more", count - 5);
    return workspace_fail(baseline->first->setting.workspace, headline->str, error);
}

static bool require_reference_passes(Baseline *baseline, GError **error)
{
    g_autoptr(GHashTable) always = NULL;
    g_auto(Outcome) outcome = {0};
    return repeat(baseline, PASS_REFERENCE, true, &always, &outcome, error) &&
           (!g_hash_table_size(always) || fail_baseline(baseline, always, &outcome, error));
}

/* Takes those out of `suspects` that fail because of the edit or of the order. */
static bool examine_backward(Baseline *baseline, GHashTable *suspects, GError **error)
{
    Suite *suite = baseline->suite;
    g_auto(Outcome) harmless = {0};
    if (!survey(baseline, baseline->first, PASS_BACKWARD, &baseline->backward, error))
        return false;
    g_autoptr(GHashTable) again = failures(suite, &baseline->backward);
    if (g_hash_table_size(again) &&
        !survey(baseline, baseline->first, PASS_HARMLESS, &harmless, error))
        return false;
    g_autoptr(GHashTable) brittle = failures(suite, &harmless);
    g_autoptr(GPtrArray) tests = all_tests(suite);
    FOR_EACH (Test, test, tests) {
        if (!g_hash_table_contains(again, test) || test->left_out || test->is_opaque)
            continue;
        if (!g_hash_table_remove(suspects, test))
            mark_flaky(baseline->suite, test);
        else if (!g_hash_table_contains(brittle, test))
            test->needs_company = test->is_chancy = true;
        else if (test->key)
            suite_leave_out(baseline->suite, test, LEFT_OUT_BRITTLE);
        else
            return workspace_fail(baseline->first->setting.workspace,
                                  "the tests fail when a comment is added to the sources, so they "
                                  "would notice any edit. Take format, lint and checksum checks "
                                  "out of the test and build commands",
                                  error);
    }
    return true;
}

/* Most tests that fail in a survey mind only its probes. If one minds the agent, all are left to
 * the reference. */
static bool examine_opaque(Baseline *baseline, GError **error)
{
    g_auto(GStrv) left_out = suite_left_out(baseline->suite, NULL);
    g_auto(Outcome) outcome = {0};
    Trial trial = {.left_out = left_out, .limits.seconds = baseline->time_limit};
    if (!worker_run(baseline->first, baseline->first->fast, &trial, &outcome, error))
        return false;
    FOR_EACH (Test, test, baseline->suite->tests)
        test->needs_reference = test->is_opaque && outcome.result != RESULT_PASSED;
    return true;
}

/* Takes those out of `suspects` that fail only under the fast runner. */
static bool examine_forward(Baseline *baseline, GHashTable *suspects, GError **error)
{
    g_autoptr(GHashTable) always = NULL;
    if (!repeat(baseline, PASS_FORWARD, false, &always, &baseline->forward, error))
        return false;
    g_autoptr(GPtrArray) tests = all_tests(baseline->suite);
    bool has_opaque = false;
    FOR_EACH (Test, test, tests) {
        if (!g_hash_table_contains(always, test) || test->left_out)
            continue;
        g_hash_table_remove(suspects, test);
        if (!baseline->first->fast)
            mark_flaky(baseline->suite, test);
        else if (test->key)
            test->is_opaque = has_opaque = true;
        else
            test->needs_reference = true;
    }
    return !has_opaque || examine_opaque(baseline, error);
}

static bool fails_with(Baseline *baseline, guint first, guint end, bool *fails, GError **error)
{
    g_auto(Outcome) outcome = {0};
    switches_narrow(baseline->switches, first, end);
    bool ran = survey(baseline, baseline->first, PASS_FORWARD, &outcome, error);
    *fails = outcome.result != RESULT_PASSED;
    return ran;
}

/* If the tests pass without switches, finds one that they fail with, and takes it out. */
static bool sift_switches(Baseline *baseline, bool *has_found, GError **error)
{
    bool fails = true;
    if (!baseline->first->setting.switches || baseline->first->fast->handicap ||
        baseline->sifted == MOST_SIFTS)
        return true;
    if (!fails_with(baseline, 0, 0, &fails, error))
        return false;
    guint first = 1;
    for (guint end = fails ? first : switches_count(baseline->switches) + 1; end - first > 1;) {
        guint middle = (first + end) / 2;
        bool is_before;
        if (!fails_with(baseline, first, middle, &is_before, error))
            return false;
        *(is_before ? &end : &first) = middle;
    }
    /* A flaky test leads anywhere. */
    if (!fails && !fails_with(baseline, first, first + 1, has_found, error))
        return false;
    switches_narrow(baseline->switches, 0, G_MAXUINT);
    if (!*has_found)
        return true;
    g_autofree char *place = mutant_location(switches_take_out(baseline->switches, first));
    events_say(baseline->project->events, EVENT_NOTE,
               "The tests fail if the code at %s is instrumented, so the test command runs for "
               "its mutants",
               place);
    baseline->sifted++;
    return true;
}

static bool examine(Baseline *baseline, GError **error)
{
    Suite *suite = baseline->suite;
    g_autoptr(GHashTable) forward = failures(suite, &baseline->forward);
    g_autoptr(GHashTable) backward = failures(suite, &baseline->backward);
    bool forward_failed = g_hash_table_size(forward) > 0;
    if (forward_failed &&
        !(require_reference_passes(baseline, error) && examine_forward(baseline, forward, error)))
        return false;
    if (suite->unnamed.needs_reference)
        return true;
    if (g_hash_table_size(backward) && !examine_backward(baseline, backward, error))
        return false;
    if (g_hash_table_size(backward) && !forward_failed &&
        !examine_forward(baseline, backward, error))
        return false;
    /* What is left has failed only while the other pass was running. */
    g_autoptr(GPtrArray) tests = all_tests(suite);
    FOR_EACH (Test, test, tests) {
        if (test->is_opaque ||
            !(g_hash_table_contains(forward, test) || g_hash_table_contains(backward, test)))
            continue;
        if (baseline->workers->len == 1)
            mark_flaky(baseline->suite, test);
        else
            test->is_exclusive = test->is_chancy = true;
    }
    return true;
}

static bool fail_unloaded(GError **error)
{
    return fail(error, FAULT_INTERNAL,
                "the tests load none of the files to mutate, so no score would mean anything. "
                "Check that they import the project's own code, and not an installed copy or an "
                "absolute path; and that `sabot show files LANGUAGE` lists that code");
}

static bool has_probes(const Baseline *baseline)
{
    const Worker *first = baseline->first;
    bool has_any = first->fast && !first->setting.switches;
    FOR_EACH (const Mutant, mutant, baseline->project->mutants)
        has_any = has_any || (first->fast && switches_number_of(baseline->switches, mutant));
    return has_any;
}

/* With coverage, that the workspace's code runs is plain to see. Without, it must be broken. */
static bool prove_workspace_is_loaded(Baseline *baseline, GError **error)
{
    const Outcome *forward = &baseline->forward;
    if (forward->bypassed)
        return fail(error, FAULT_INTERNAL,
                    "the tests load %s and not sabot's copy of %s, so they would see no mutant. "
                    "Remove the absolute path that leads there from the tests or their settings",
                    forward->bypassed_by, forward->bypassed);
    if (baseline->first->fast &&
        (g_hash_table_size(baseline->suite->sites) || baseline->project->is_narrowed))
        return true;
    if (has_probes(baseline))
        return fail_unloaded(error);
    g_auto(Outcome) outcome = {0};
    g_auto(GStrv) left_out = suite_left_out(baseline->suite, NULL);
    Trial trial = {.left_out = left_out, .limits = baseline->suite->limits};
    return worker_run_rewritten(baseline->first, baseline->first->reference, &trial, rewrite_broken,
                                &outcome, error) &&
           (outcome.result != RESULT_PASSED || fail_unloaded(error));
}

static bool attempt(Baseline *baseline, GError **error)
{
    Events *events = baseline->project->events;
    for (bool has_sifted = true; has_sifted;) {
        has_sifted = false;
        if (!workers_do(baseline->workers, run_both_passes, baseline, events, error) ||
            (baseline->forward.result != RESULT_PASSED &&
             baseline->backward.result != RESULT_PASSED &&
             !sift_switches(baseline, &has_sifted, error)))
            return false;
    }
    if (!examine(baseline, error))
        return false;
    if (!baseline->suite->unnamed.needs_reference)
        return true;
    const char *handicap = baseline->first->fast->handicap;
    events_say(events, EVENT_WARNING, "%s",
               handicap ? handicap
                        : "the tests pass, but not with sabot's agent, so the test command runs "
                          "for each mutant");
    FOR_EACH (Worker, worker, baseline->workers)
        worker_drop_fast_runner(worker);
    suite_free(baseline->suite);
    baseline->suite = suite_new();
    baseline->time_limit = 0;
    return attempt(baseline, error);
}

/* What the tests would take without a survey's own work, and without the noise of one pass. */
static double plain_seconds(const Baseline *baseline)
{
    double seconds = baseline->seconds - baseline->forward.aside_seconds;
    for (guint i = 0; baseline->forward.records && i < baseline->forward.records->len; i++) {
        const Record *record = baseline->forward.records->pdata[i];
        if (record->key)
            seconds -= record->seconds - suite_find(baseline->suite, record->key)->seconds;
    }
    /* A runner may have timed the tests in runs of their own, which were set aside too. */
    return MAX(seconds, suite_seconds_of(baseline->suite, baseline->suite->all));
}

static bool leaves_time(const Suite *suite, GError **error)
{
    return suite->limits.seconds >= suite->seconds ||
           fail(error, FAULT_USAGE,
                "the tests take %.1f s without any mutant, which is over `timeout_seconds`",
                suite->seconds);
}

Suite *baseline_run(const Project *project, const GPtrArray *workers, Switches *switches,
                    GError **error)
{
    Baseline baseline = {project, workers, workers->pdata[0], switches, .suite = suite_new()};
    bool passed = attempt(&baseline, error);
    if (passed) {
        suite_learn(baseline.suite, &baseline.forward, &baseline.backward);
        Usage used = baseline.forward.used;
        baseline.suite->seconds = used.seconds = plain_seconds(&baseline);
        Usage spared = worker_runner(baseline.first)->spared;
        used.seconds += spared.seconds;
        used.memory += spared.memory;
        used.written += spared.written;
        baseline.suite->limits = runner_limits(project->config, used);
        passed = leaves_time(baseline.suite, error) && prove_workspace_is_loaded(&baseline, error);
    }
    outcome_clear(&baseline.forward);
    outcome_clear(&baseline.backward);
    if (!passed)
        g_clear_pointer(&baseline.suite, suite_free);
    return baseline.suite;
}
