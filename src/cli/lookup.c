#include "cli/lookup.h"

#include "report/worth.h"

Project *lookup_language(Invocation *invocation, char *const *arguments, GError **error)
{
    const Language *language = arguments[0] ? language_named(arguments[0], error) : NULL;
    if (arguments[0] && !language)
        return NULL;
    return lookup_project(invocation->config, &invocation->events, language ? arguments + 1 : NULL,
                          language, error);
}

bool lookup_require_verdicts(const Project *project, GError **error)
{
    Tally tally = tally_mutants(project->mutants);
    return !tally.total || tally.of[STATUS_PENDING] + tally.of[STATUS_IGNORED] < tally.total ||
           fail(error, FAULT_USAGE, "this code has no verdicts yet. Run `sabot run` first");
}

static bool add_survivor(const Project *project, const char *id, GPtrArray *mutants, GError **error)
{
    Mutant *mutant = mutants_find(project->mutants, id, error);
    if (mutant && !status_is_undetected(mutant->verdict.status))
        return fail(error, FAULT_USAGE, "%s is no survivor: it is %s", id,
                    status_names[mutant->verdict.status]);
    if (mutant && !g_ptr_array_find(mutants, mutant, NULL))
        g_ptr_array_add(mutants, mutant);
    return mutant != NULL;
}

GPtrArray *lookup_survivors(Invocation *invocation, Project **project, GError **error)
{
    *project = lookup_project(invocation->config, &invocation->events, NULL, NULL, error);
    if (!*project || !lookup_require_verdicts(*project, error))
        return NULL;
    g_autoptr(GPtrArray) mutants = g_ptr_array_new();
    FOR_EACH_STRING (id, invocation->arguments) {
        if (!add_survivor(*project, id, mutants, error))
            return NULL;
    }
    g_autoptr(GArray) best =
        mutants->len ? NULL : worth_best((*project)->mutants, invocation->config);
    for (guint i = 0; best && i < best->len; i++)
        g_ptr_array_add(mutants, (gpointer)g_array_index(best, Worth, i).mutant);
    return g_steal_pointer(&mutants);
}
