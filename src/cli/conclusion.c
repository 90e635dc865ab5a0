#include "cli/conclusion.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "engine/run.h"
#include "report/replayed.h"
#include "report/reporter.h"
#include "report/summary.h"

void name_reports(Invocation *invocation, const GPtrArray *paths)
{
    g_autofree char *current = path_resolve(".");
    fflush(invocation->out.file);
    for (guint i = 0; i < paths->len; i++) {
        const char *below = path_below(current, paths->pdata[i]);
        output_print(&invocation->progress.out, COLOR_NONE, "%sReport: %s\n", i ? "" : "\n",
                     below ? below : (char *)paths->pdata[i]);
    }
}

bool conclude(Invocation *invocation, const Manifest *manifest, const Manifest *earlier,
              const Gate *gate, GError **error)
{
    const Output *out = &invocation->out;
    g_auto(Review) review = review_new(manifest, invocation->config);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    guint new_count = gate_rank_new(gate, &review);
    if (earlier)
        report_replay(out, earlier, manifest);
    else
        report_summary(out, &review);
    bool is_written = reports_write(&review, invocation_log(invocation), paths, error);
    name_reports(invocation, paths);
    return is_written && gate_check(gate, &review, new_count, error);
}

static bool require_verdicts(const Manifest *manifest, GError **error)
{
    FOR_EACH (const Mutant, mutant, manifest->mutants) {
        if (mutant->verdict.status == STATUS_ERROR)
            return fail(error, FAULT_INTERNAL, "no verdict for %u of the mutants: %s",
                        tally_mutants(manifest->mutants).of[STATUS_ERROR], mutant->verdict.reason);
    }
    return true;
}

bool run_and_conclude(Invocation *invocation, Project *project, const Manifest *earlier,
                      GError **error)
{
    g_auto(Gate) gate = {0};
    g_autoptr(Manifest) manifest = NULL;
    if (!gate_load(&gate, invocation->config, error) || !interrupt_catch_signals(error))
        return false;
    bool finished = run_project(project, &manifest, error);
    progress_end(&invocation->progress);
    if (!manifest)
        return false;
    finished = finished && require_verdicts(manifest, error);
    return conclude(invocation, manifest, earlier, &gate, finished ? error : NULL) && finished;
}
