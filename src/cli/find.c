#include "cli/lookup.h"
#include "report/mutants.h"
#include "report/worth.h"

static void keep_best(GArray *ranked, const Config *config)
{
    guint most = config_integer(config, OPTION_FIND_NUMBER);
    guint most_per_file = config_integer(config, OPTION_FIND_PER_FILE);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    guint kept = 0;
    for (guint i = 0; i < ranked->len && (!most || kept < most); i++) {
        Worth worth = g_array_index(ranked, Worth, i);
        gpointer source = (gpointer)worth.mutant->edits->source;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, source)) + 1;
        g_hash_table_insert(counts, source, GUINT_TO_POINTER(count));
        if (!most_per_file || count <= most_per_file)
            g_array_index(ranked, Worth, kept++) = worth;
    }
    g_array_set_size(ranked, kept);
}

static bool find(Invocation *invocation, GError **error)
{
    if (!invocation_parse(invocation, NULL, error) || !invocation_expect(invocation, 0, 2, error))
        return false;
    g_autoptr(Project) project = lookup_language(invocation, invocation->arguments, error);
    if (!project)
        return false;
    Tally tally = tally_mutants(project->mutants);
    if (tally.total && tally.of[STATUS_PENDING] + tally.of[STATUS_IGNORED] == tally.total)
        return fail(error, FAULT_USAGE, "this code has no verdicts yet. Run `sabot run` first");
    g_autoptr(GArray) ranked = worth_rank(project->mutants, invocation->config);
    keep_best(ranked, invocation->config);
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
