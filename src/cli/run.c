#include "engine/run.h"
#include "base/interrupt.h"
#include "cli/cli.h"
#include "report/summary.h"

static bool require_verdicts(const Manifest *manifest, GError **error)
{
    FOR_EACH (const Mutant, mutant, manifest->mutants) {
        if (mutant->verdict.status == STATUS_ERROR)
            return fail(error, FAULT_INTERNAL, "no verdict for %u of the mutants: %s",
                        tally_mutants(manifest->mutants).of[STATUS_ERROR], mutant->verdict.reason);
    }
    return true;
}

static bool run(Invocation *invocation, GError **error)
{
    if (!invocation_parse(invocation, NULL, error))
        return false;
    g_autoptr(Project) project = project_open(invocation->config, &invocation->events, error);
    if (!project || !project_mutate(project, invocation->arguments, NULL, error) ||
        !interrupt_catch_signals(error))
        return false;
    g_autoptr(Manifest) manifest = NULL;
    bool finished = run_project(project, &manifest, error);
    progress_end(&invocation->progress);
    if (!manifest)
        return false;
    report_summary(&invocation->out, manifest, invocation->config);
    return finished && require_verdicts(manifest, error);
}

const Command run_command = {"run", "[PATH[:FROM-TO]...]",
                             "Test the project's mutants, or those in some files or lines", run};
