#include "cli/lookup.h"
#include "report/mutants.h"
#include "store/notes.h"

static bool mark(Invocation *invocation, GError **error)
{
    g_autofree char *given = NULL;
    gboolean is_undo = FALSE;
    const GOptionEntry own[] = {
        {"reason", 0, 0, G_OPTION_ARG_FILENAME, &given, "Why; by default, what a model has said",
         "TEXT"},
        {"undo", 0, 0, G_OPTION_ARG_NONE, &is_undo, "Let it count again", NULL},
        {0},
    };
    g_auto(Lookup) lookup = {0};
    if (!invocation_parse(invocation, own, error) || !invocation_expect(invocation, 1, 1, error) ||
        !lookup_mutant(invocation->config, &invocation->events, invocation->arguments[0], &lookup,
                       error))
        return false;
    Opinion opinion = lookup.mutant->opinion;
    g_autofree char *reason =
        is_undo ? NULL
        : given ? g_strdup(given)
        : opinion.is_equivalent
            ? g_strdup_printf("%s (said by %s)", opinion.reasoning, opinion.model)
            : NULL;
    if (!reason && !is_undo)
        return fail(error, FAULT_USAGE, "say why it is equivalent, with --reason");
    if (!notes_accept(invocation->config->root, lookup.mutant, reason, error))
        return false;
    if (invocation->out.format == FORMAT_JSON)
        output_json(&invocation->out,
                    json_pack("{ss ss?}", "id", lookup.mutant->id, "accepted", reason));
    else
        output_print(&invocation->out, COLOR_NONE, "%.*s %s\n", SHORT_ID_LENGTH, lookup.mutant->id,
                     is_undo ? "counts again" : "no longer counts in the score");
    return true;
}

const Command accept_command = {"accept", "ID",
                                "Mark a survivor as equivalent, so that it leaves the score", mark};
