#include "native/trials.h"

#include <math.h>

/* Compiled code takes a step in nanoseconds, and may spin while another thread waits for a core. */
#define LEAST_STEPS 20000000

bool trials_call(Build *build, Call call, Usage limits, Outcome *outcome, GError **error)
{
    const Harness *harness = program_harness(call.program);
    g_auto(GStrv) more = harness ? harness_choose(harness, call.names, call.stops) : NULL;
    if (limits.seconds > 0)
        limits.seconds = MAX(limits.seconds - outcome->used.seconds, 1);
    g_auto(Meter) meter = meter_start(limits);
    meter.cpu_limit = call.cpu;
    meter.lone_depth = LONE_COMMAND;
    bool has_passed;
    *build->board = (Board){call.mutant, call.steps};
    if (!program_run(build->workspace, call.program, more, &meter, &has_passed, error))
        return false;
    outcome->used = (Usage){outcome->used.seconds + meter.used.seconds,
                            MAX(outcome->used.memory, meter.used.memory),
                            outcome->used.written + meter.used.written,
                            .queued = outcome->used.queued + meter.used.queued};
    outcome->reason = meter.exceeded                 ? meter.exceeded
                      : build->board->steps_left < 0 ? "steps"
                                                     : NULL;
    outcome->result = outcome->reason ? RESULT_CUT : has_passed ? RESULT_PASSED : RESULT_FAILED;
    return true;
}

GPtrArray *trials_failures(const Build *build, const json_t *program)
{
    const Harness *harness = program_harness(program);
    g_autofree char *output = harness ? workspace_output(build->workspace) : NULL;
    return harness ? harness_read(harness->failed, output) : g_ptr_array_new();
}

/* What a trial runs of one program. */
typedef struct {
    const json_t *program;
    GPtrArray *tests; /* of PlannedTest */
    bool is_whole;
} Share;

static void share_free(gpointer share)
{
    g_ptr_array_unref(((Share *)share)->tests);
    g_free(share);
}

/* Returns false if the build has no program for the test. */
static bool add_to_share(const Build *build, GPtrArray *shares, const PlannedTest *test,
                         const Trial *trial, bool is_whole)
{
    Share *share = shares->len && !trial->goes_on ? shares->pdata[shares->len - 1] : NULL;
    const json_t *program = share && program_has(share->program, test->key) ? share->program : NULL;
    for (size_t i = 0; !program && i < json_array_size(build->programs); i++) {
        if (program_has(json_array_get(build->programs, i), test->key))
            program = json_array_get(build->programs, i);
    }
    if (!share || share->program != program) {
        g_ptr_array_add(shares, share = g_new(Share, 1));
        *share = (Share){program, g_ptr_array_new(), is_whole && !trial->goes_on};
    }
    if (is_whole && trial->left_out && g_strv_contains((const char **)trial->left_out, test->key))
        share->is_whole = false;
    else
        g_ptr_array_add(share->tests, (gpointer)test);
    return program != NULL;
}

/* NULL if there is a test that this build does not know. */
static GPtrArray *divide(const Build *build, const Trial *trial)
{
    const Plan *plan = build->setting->plan;
    g_autoptr(GPtrArray) shares = g_ptr_array_new_with_free_func(share_free);
    /* One program may need the files that another leaves. */
    const GArray *chosen = trial->with_company && plan->has_order ? NULL : trial->tests;
    for (guint i = 0; i < (chosen ? chosen->len : plan->tests->len); i++) {
        guint index = chosen ? g_array_index(chosen, guint, i) : i;
        if (!add_to_share(build, shares, &g_array_index(plan->tests, PlannedTest, index), trial,
                          !chosen || trial->with_company))
            return NULL;
    }
    return g_steal_pointer(&shares);
}

/* What fails outside the known tests does so in the name of the first. */
static const char *find_culprit(const Build *build, const Share *share)
{
    g_autoptr(GPtrArray) failures =
        share->tests->len > 1 ? trials_failures(build, share->program) : g_ptr_array_new();
    FOR_EACH (const PlannedTest, test, share->tests) {
        if (failures->len && same(program_test_name(share->program, test->key), failures->pdata[0]))
            return test->key;
    }
    return ((const PlannedTest *)share->tests->pdata[0])->key;
}

static bool run_share(Build *build, const Share *share, const Trial *trial, Outcome *outcome,
                      GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    Call call = {share->program,
                 share->is_whole ? NULL : names,
                 switches_number_of(build->setting->switches, trial->mutant),
                 LEAST_STEPS,
                 true,
                 0};
    FOR_EACH (const PlannedTest, test, share->tests) {
        const char *name = program_test_name(share->program, test->key);
        call.steps += MIN(test->budget.steps, G_MAXINT64 - call.steps);
        call.cpu += test->budget.cpu > 0 ? test->budget.cpu : INFINITY;
        call.names = name ? call.names : NULL;
        g_ptr_array_add(names, (gpointer)name);
    }
    /* That is for all programs, and less than the floors of many tests together. */
    if (isfinite(call.cpu))
        call.cpu = MIN(call.cpu, build->setting->plan->load_budget.cpu);
    if (!trials_call(build, call, trial->limits, outcome, error))
        return false;
    if (outcome->result != RESULT_PASSED)
        outcome->key = find_culprit(build, share);
    return true;
}

bool trials_run(Build *build, const Trial *trial, Outcome *outcome, GError **error)
{
    g_autoptr(GPtrArray) shares = build->setting->plan ? divide(build, trial) : NULL;
    outcome->result = shares ? RESULT_PASSED : RESULT_LOST;
    outcome->failures = trial->goes_on ? g_ptr_array_new() : NULL;
    for (guint i = 0; shares && i < shares->len && outcome->result == RESULT_PASSED; i++) {
        const Share *share = shares->pdata[i];
        if (share->tests->len && !run_share(build, share, trial, outcome, error))
            return false;
        if (trial->goes_on && outcome->result == RESULT_FAILED) {
            g_ptr_array_add(outcome->failures, (gpointer)g_steal_pointer(&outcome->key));
            outcome->result = RESULT_PASSED;
        }
    }
    return true;
}
