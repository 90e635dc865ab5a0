#include "store/apply.h"
#include "cli/lookup.h"
#include "report/mutants.h"

static bool undo(Invocation *invocation, GError **error)
{
    const char *prefix = invocation->arguments[0];
    g_auto(GStrv) paths = apply_undo(invocation->config->root, prefix ? prefix : "", error);
    if (paths && invocation->out.format == FORMAT_JSON)
        output_json(&invocation->out, json_pack("{so}", "restored", json_from_strings(paths)));
    FOR_EACH_STRING (path, invocation->out.format == FORMAT_JSON ? NULL : paths) {
        g_autofree char *shown =
            invocation->out.format == FORMAT_MARKDOWN ? markdown_code(path) : g_strdup(path);
        output_print(&invocation->out, COLOR_NONE, "Restored %s\n", shown);
    }
    return paths != NULL;
}

static bool apply(Invocation *invocation, GError **error)
{
    gboolean is_undo = FALSE;
    const GOptionEntry own[] = {
        {"undo", 0, 0, G_OPTION_ARG_NONE, &is_undo, "Take the edit back", NULL},
        {0},
    };
    if (!invocation_parse(invocation, own, error) ||
        !invocation_expect(invocation, !is_undo, 1, error))
        return false;
    if (is_undo)
        return undo(invocation, error);
    const char *root = invocation->config->root;
    const char *prefix = invocation->arguments[0];
    g_auto(Lookup) lookup = {0};
    if (!apply_check_unapplied(root, prefix, error) ||
        !lookup_mutant(invocation->config, &invocation->events, prefix, &lookup, error) ||
        !apply_mutant(root, lookup.mutant, error))
        return false;
    if (invocation->out.format == FORMAT_JSON)
        output_json(&invocation->out, mutant_to_json(lookup.mutant));
    else
        report_mutant(&invocation->out, lookup.mutant, DIFF_FULL);
    fflush(stdout);
    fprintf(stderr, "Applied. To take it back: sabot apply --undo %.*s\n", SHORT_ID_LENGTH,
            lookup.mutant->id);
    return true;
}

const Command apply_command = {"apply", "ID",
                               "Make one mutant's edit in your own files, or undo it", apply};
