#include "cli/lookup.h"
#include "report/mutants.h"
#include "report/worth.h"

static bool find(Invocation *invocation, GError **error)
{
    if (!invocation_parse(invocation, NULL, error) || !invocation_expect(invocation, 0, 2, error))
        return false;
    g_autoptr(Project) project = lookup_language(invocation, invocation->arguments, error);
    if (!project || !lookup_require_verdicts(project, error))
        return false;
    g_autoptr(GArray) ranked = worth_best(project->mutants, invocation->config);
    g_autoptr(GPtrArray) mutants = g_ptr_array_new();
    g_autofree double *scores = g_new(double, ranked->len + 1);
    for (guint i = 0; i < ranked->len; i++) {
        g_ptr_array_add(mutants, (gpointer)g_array_index(ranked, Worth, i).mutant);
        scores[i] = g_array_index(ranked, Worth, i).score;
    }
    report_mutants(&invocation->out, mutants, scores);
    return true;
}

const Command find_command = {"find", "[LANG [FILE]]",
                              "List the undetected mutants that are most worth a test", find};
