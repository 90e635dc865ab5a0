#include "engine/court.h"

#include "engine/allowance.h"

/* A control runs again on its 4th use, its 16th, and so on. */
#define RECHECK_FACTOR 4
#define HARD_PASSES 6
#define HARD_SECONDS 2.0
/* The plain test command hangs if it takes this much longer than a mutant may. */
#define HANG_SECONDS 900

typedef struct {
    guint passes, uses, next_check;
    double seconds;
    bool has_state;
    guint64 state;
} Control;

struct Court {
    Suite *suite;
    Allowance *allowance;
    GRWLock floor;
    GMutex turnstile; /* keeps a stream of shared trials from starving an exclusive one */
    GMutex measuring; /* held while the reference is measured */
    bool is_measured;
    GMutex lock; /* for what follows */
    GHashTable *controls;
    GHashTable *suspects;
};

Court *court_new(Suite *suite, const Config *config)
{
    Court *court = g_new0(Court, 1);
    court->suite = suite;
    court->allowance = allowance_new(suite, config);
    g_rw_lock_init(&court->floor);
    g_mutex_init(&court->turnstile);
    g_mutex_init(&court->measuring);
    g_mutex_init(&court->lock);
    court->controls = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    court->suspects = g_hash_table_new(NULL, NULL);
    return court;
}

void court_free(Court *court)
{
    allowance_free(court->allowance);
    g_rw_lock_clear(&court->floor);
    g_mutex_clear(&court->turnstile);
    g_mutex_clear(&court->measuring);
    g_mutex_clear(&court->lock);
    g_hash_table_unref(court->controls);
    g_hash_table_unref(court->suspects);
    g_free(court);
}

static bool must_run_alone(const Suite *suite, const GArray *indexes)
{
    indexes = indexes ? indexes : suite->all;
    for (guint i = 0; i < indexes->len; i++) {
        const Test *test = suite_test_at(suite, indexes, i);
        if (test->is_exclusive && !test->left_out)
            return true;
    }
    return suite->unnamed.is_exclusive;
}

static bool run_within(Court *court, Usage limits, Worker *worker, Runner *runner, Trial trial,
                       bool alone, Outcome *outcome, GError **error)
{
    alone = alone || must_run_alone(court->suite, trial.tests);
    trial.limits = limits;
    trial.limits.is_asleep = alone ? NULL : &worker->is_asleep;
    g_mutex_lock(&court->turnstile);
    (alone ? g_rw_lock_writer_lock : g_rw_lock_reader_lock)(&court->floor);
    g_mutex_unlock(&court->turnstile);
    bool ran = worker_run(worker, runner, &trial, outcome, error);
    worker->is_asleep = false;
    (alone ? g_rw_lock_writer_unlock : g_rw_lock_reader_unlock)(&court->floor);
    return ran;
}

/* Such a runner has seen the test command without any cache. */
static bool knows_what_it_spares(const Runner *runner)
{
    return runner->spared.seconds > 0;
}

static bool may_mind_limits(const Court *court, const Worker *worker, const Runner *runner,
                            const Outcome *outcome)
{
    if (!worker->fast)
        return false;
    return (runner == worker->reference && outcome->result == RESULT_CUT) ||
           (!knows_what_it_spares(worker->fast) && allowance_is_near(court->allowance, outcome));
}

static bool measure_reference(Court *court, Worker *worker, GError **error)
{
    HOLD(&court->measuring);
    if (court->is_measured)
        return true;
    court->is_measured = true;
    g_auto(GStrv) left_out = suite_left_out(court->suite, NULL);
    g_auto(Outcome) outcome = {0};
    Usage patience = {.seconds = HANG_SECONDS + court->suite->limits.seconds};
    Trial trial = {.left_out = left_out, .recompiles = true};
    if (!run_within(court, patience, worker, worker->reference, trial, false, &outcome, error))
        return false;
    if (outcome.result == RESULT_PASSED)
        allowance_correct(court->allowance, outcome.used, !knows_what_it_spares(worker->fast));
    return true;
}

bool court_run(Court *court, Worker *worker, Runner *runner, Trial trial, bool alone,
               Outcome *outcome, GError **error)
{
    bool has_own_limit = trial.limits.seconds > 0;
    Usage given = allowance_for(court->allowance, trial.tests);
    given.seconds = has_own_limit ? trial.limits.seconds : given.seconds;
    if (!run_within(court, given, worker, runner, trial, alone, outcome, error))
        return false;
    if (has_own_limit || !may_mind_limits(court, worker, runner, outcome))
        return true;
    if (!measure_reference(court, worker, error))
        return false;
    Usage right = allowance_for(court->allowance, trial.tests);
    return outcome_stands(outcome, given, right) ||
           run_within(court, right, worker, runner, trial, alone, outcome, error);
}

/* The caller holds the lock. */
static Control *control_of(Court *court, const Runner *runner, const Trial *trial)
{
    const GArray *tests = trial->tests;
    g_autofree char *sequence =
        tests ? g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)tests->data,
                                            tests->len * sizeof(guint))
              : g_strdup("all");
    g_autofree char *key = g_strdup_printf("%s %d %d %s", runner->type->name,
                                           tests && trial->is_fresh, trial->with_company, sequence);
    Control *control = g_hash_table_lookup(court->controls, key);
    if (!control) {
        control = g_new0(Control, 1);
        /* The baseline was the whole suite's first control. */
        if (!tests)
            *control = (Control){.passes = 1, .next_check = RECHECK_FACTOR};
        g_hash_table_insert(court->controls, g_steal_pointer(&key), control);
    }
    return control;
}

static void suspect(Court *court, Test *test)
{
    HOLD(&court->lock);
    g_hash_table_add(court->suspects, test);
    /* A failure that names no test may have been this one's. */
    g_hash_table_add(court->suspects, &court->suite->unnamed);
}

void court_isolate(Court *court, Test *test)
{
    if (!atomic_exchange(&test->is_exclusive, true))
        suspect(court, test);
    test->is_chancy = true;
}

static ControlResult blame_chance(Court *court, Test *test)
{
    if (test->key) {
        suite_leave_out(court->suite, test, LEFT_OUT_FLAKY);
        suspect(court, test);
        return CONTROL_RETRY;
    }
    if (!atomic_exchange(&test->is_chancy, true))
        suspect(court, test);
    return CONTROL_FAILED;
}

typedef struct {
    Test *culprit;
    bool was_alone;
    bool has_passed; /* the same control, before */
} Failure;

/* A control has failed. Run alone, it shows whether the cause is another worker, chance, or that
 * the test misses the tests before it. */
static bool diagnose(Court *court, Worker *worker, Runner *runner, Trial trial, Failure failure,
                     ControlResult *result, GError **error)
{
    Test *culprit = failure.culprit;
    *result = CONTROL_FAILED;
    if (!culprit->key && runner != worker->reference)
        return true;
    g_auto(Outcome) again = {0};
    if (!court_run(court, worker, runner, trial, true, &again, error))
        return false;
    if (again.result != RESULT_PASSED)
        culprit = suite_find(court->suite, again.key);
    /* The worker that it collided with may have isolated it since. */
    bool may_have_collided = !failure.was_alone && (!culprit->is_chancy || culprit->is_exclusive);
    if (again.result == RESULT_PASSED && may_have_collided) {
        court_isolate(court, culprit);
        *result = CONTROL_RETRY;
    } else if (again.result == RESULT_PASSED || failure.has_passed) {
        *result = blame_chance(court, culprit);
    } else {
        culprit->needs_company = true;
    }
    return true;
}

static bool is_due(Court *court, Control *control, Rigour rigour, guint round)
{
    HOLD(&court->lock);
    bool is_new =
        rigour == ASK_HARD && control->passes < HARD_PASSES && control->seconds < HARD_SECONDS;
    if (round > 0)
        return is_new;
    if (++control->uses < control->next_check && control->passes && rigour != ASK_ALWAYS && !is_new)
        return false;
    control->next_check = control->uses * RECHECK_FACTOR;
    return true;
}

bool court_control(Court *court, Worker *worker, Runner *runner, Trial trial, Rigour rigour,
                   ControlResult *result, GError **error)
{
    g_mutex_lock(&court->lock);
    Control *control = control_of(court, runner, &trial);
    g_mutex_unlock(&court->lock);
    trial.mutant = NULL;
    trial.wants_state = trial.is_itemized = false;
    *result = CONTROL_PASSED;
    for (guint round = 0; is_due(court, control, rigour, round); round++) {
        g_auto(Outcome) outcome = {0};
        bool is_alone = must_run_alone(court->suite, trial.tests);
        if (!court_run(court, worker, runner, trial, is_alone, &outcome, error))
            return false;
        g_mutex_lock(&court->lock);
        Failure failure = {suite_find(court->suite, outcome.key), is_alone, control->passes > 0};
        control->passes += outcome.result == RESULT_PASSED;
        control->seconds += outcome.used.seconds;
        if (outcome.result != RESULT_PASSED)
            control->next_check = 0;
        g_mutex_unlock(&court->lock);
        if (outcome.result != RESULT_PASSED)
            return diagnose(court, worker, runner, trial, failure, result, error);
    }
    return true;
}

static bool are_tidy(const Suite *suite, const GArray *tests)
{
    for (guint i = 0; i < tests->len; i++) {
        if (suite_test_at(suite, tests, i)->is_untidy)
            return false;
    }
    return !suite->unnamed.is_untidy;
}

bool court_state_is_usual(Court *court, Worker *worker, Trial trial, guint64 state, bool *is_usual,
                          GError **error)
{
    g_autoptr(GArray) sorted = g_array_copy((GArray *)trial.tests);
    g_array_sort(sorted, compare_indexes);
    Trial unordered = {.tests = sorted, .is_fresh = trial.is_fresh};
    g_mutex_lock(&court->lock);
    Control *control = control_of(court, worker->fast, &unordered);
    *is_usual = (control->has_state && control->state == state) ||
                (!state && are_tidy(court->suite, sorted));
    g_mutex_unlock(&court->lock);
    if (*is_usual)
        return true;
    g_auto(Outcome) outcome = {0};
    trial.mutant = NULL;
    if (!court_run(court, worker, worker->fast, trial, false, &outcome, error))
        return false;
    HOLD(&court->lock);
    control->has_state = outcome.result == RESULT_PASSED && outcome.has_state;
    control->state = outcome.state;
    *is_usual = control->has_state && control->state == state;
    return true;
}

bool court_recheck(Court *court, Worker *worker, Runner *runner, const GArray *tests,
                   GError **error)
{
    ControlResult result = CONTROL_FAILED;
    if (tests &&
        !court_control(court, worker, runner, (Trial){.tests = tests}, ASK_ALWAYS, &result, error))
        return false;
    g_auto(GStrv) left_out = suite_left_out(court->suite, NULL);
    return result != CONTROL_FAILED ||
           court_control(court, worker, runner, (Trial){.left_out = left_out}, ASK_ALWAYS, &result,
                         error);
}

GHashTable *court_take_suspects(Court *court)
{
    HOLD(&court->lock);
    GHashTable *suspects = court->suspects;
    court->suspects = g_hash_table_new(NULL, NULL);
    return suspects;
}
