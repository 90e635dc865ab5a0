#include "engine/verify.h"

#include "engine/engine.h"
#include "engine/parts.h"
#include "mutate/sample.h"

/* How often the reference must disagree before that counts. A mutant that reads memory which was
 * never set may fail three times in four, so the runs go on as long as they are cheap. */
#define FEWEST_RUNS 3
#define MOST_RUNS 20
#define REPEAT_SECONDS 20
/* Each status gets this many places in a sample before the rest is drawn at random. */
#define FIRST_OF_EACH_STATUS 5

/* One that a runner has found equivalent has survived first. */
static Status side_of(Verdict verdict)
{
    if (status_is_undetected(verdict.status) ||
        (verdict.runner && same(verdict.reason, REASON_EQUIVALENT)))
        return STATUS_SURVIVED;
    return status_is_detected(verdict.status) ? STATUS_KILLED : verdict.status;
}

static bool can_be_checked(Verdict verdict)
{
    Status side = side_of(verdict);
    return side == STATUS_KILLED || side == STATUS_SURVIVED || side == STATUS_INVALID;
}

/* In an order of which every beginning is a fair sample, with rare statuses early. */
static GArray *draw_checks(const Manifest *manifest, guint sample)
{
    g_autoptr(GPtrArray) shuffled = sample_shuffle(manifest->mutants, ~manifest->seed);
    GArray *checks = g_array_new(FALSE, TRUE, sizeof(Check));
    for (guint turn = 0; turn <= FIRST_OF_EACH_STATUS; turn++) {
        guint seen[STATUS_COUNT] = {0};
        FOR_EACH (const Mutant, mutant, shuffled) {
            Check check = {.mutant = mutant};
            if (!can_be_checked(mutant->verdict))
                continue;
            guint place = seen[mutant->verdict.status]++;
            if (MIN(place, FIRST_OF_EACH_STATUS) == turn && (!sample || checks->len < sample))
                g_array_append_val(checks, check);
        }
    }
    return checks;
}

static bool adopt_sources(Project *project, const Manifest *manifest, GError **error)
{
    FOR_EACH (const Source, source, manifest->sources) {
        if (!source_is_current(source, project->config->root))
            return fail(error, FAULT_USAGE,
                        "%s has changed since the last run. Run `sabot run` again", source->path);
    }
    project_adopt(project, manifest->sources);
    return true;
}

static CheckKind compare(const Check *check, Verdict latest)
{
    Verdict own = check->mutant->verdict;
    bool is_repeat = check->reference.status != STATUS_PENDING;
    if (latest.status == STATUS_FLAKY ||
        (is_repeat && side_of(latest) != side_of(check->reference)))
        return CHECK_UNSTEADY;
    if (side_of(latest) == side_of(own))
        return CHECK_AGREES;
    bool was_budget = same(own.reason, "steps") || same(own.reason, "cpu");
    return was_budget && status_is_undetected(latest.status) ? CHECK_CUT_SHORT : CHECK_DISAGREES;
}

/* Runs all checks the first time, and after that those that disagree. */
static bool run_checks(Engine *engine, const GPtrArray *checks, bool is_first, double deadline,
                       GError **error)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func((GDestroyNotify)mutant_free);
    FOR_EACH (Check, check, checks) {
        if (is_first || check->kind == CHECK_DISAGREES) {
            g_ptr_array_add(open, check);
            g_ptr_array_add(copies, mutant_copy_pending(check->mutant));
        }
    }
    if (copies->len && !engine_judge(engine, copies, deadline, error))
        return false;
    for (guint i = 0; i < open->len; i++) {
        Check *check = open->pdata[i];
        Verdict latest = ((const Mutant *)copies->pdata[i])->verdict;
        if (latest.status != STATUS_PENDING) {
            check->kind = compare(check, latest);
            check->reference = latest;
        }
    }
    return true;
}

static bool verify_part(Project *part, const Manifest *manifest, const GPtrArray *checks,
                        double deadline, GError **error)
{
    g_autoptr(Engine) engine =
        part_detect(part, error)
            ? engine_start(part, &command_runner, checks->len, manifest->tests, error)
            : NULL;
    if (!engine)
        return false;
    engine->bench.survivor_reruns = 0;
    if (!run_checks(engine, checks, true, deadline, error))
        return false;
    double end = seconds_now() + REPEAT_SECONDS;
    for (int run = 1; run < FEWEST_RUNS || (run < MOST_RUNS && seconds_now() < end); run++) {
        if (!run_checks(engine, checks, false, 0, error))
            return false;
    }
    return true;
}

GArray *verify_run(Project *project, const Manifest *manifest, guint sample, double seconds,
                   GError **error)
{
    double start = seconds_now();
    g_autoptr(GArray) drawn = draw_checks(manifest, sample);
    if (!adopt_sources(project, manifest, error))
        return NULL;
    for (guint number = 0, done = 0; number < project->parts->len; number++) {
        g_autoptr(GPtrArray) own = g_ptr_array_new();
        for (guint i = 0; i < drawn->len; i++) {
            if (g_array_index(drawn, Check, i).mutant->edits->source->part == number)
                g_ptr_array_add(own, &g_array_index(drawn, Check, i));
        }
        done += own->len;
        if (own->len && !verify_part(project->parts->pdata[number], manifest, own,
                                     seconds > 0 ? start + seconds * done / drawn->len : 0, error))
            return NULL;
    }
    g_autoptr(GArray) checks = array_of(Check);
    for (guint i = 0; i < drawn->len; i++) {
        if (g_array_index(drawn, Check, i).reference.status != STATUS_PENDING)
            g_array_append_val(checks, g_array_index(drawn, Check, i));
    }
    if (!checks->len)
        fail(error, FAULT_USAGE, "no mutant was checked: the last run has no verdict");
    return checks->len ? g_steal_pointer(&checks) : NULL;
}
