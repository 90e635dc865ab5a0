#include "engine/lookup.h"

#include "base/files.h"
#include "store/database.h"

void lookup_clear(Lookup *lookup)
{
    g_clear_pointer(&lookup->manifest, manifest_free);
    g_clear_pointer(&lookup->project, project_free);
}

Project *lookup_project(Config *config, Events *events, char *const *paths,
                        const Language *language, GError **error)
{
    const char *root = config->root;
    g_autoptr(Project) project = project_open(config, events, error);
    if (!project || !project_mutate(project, paths, language, error))
        return NULL;
    if (!database_exists(root))
        return g_steal_pointer(&project);
    g_autoptr(Database) database = database_open(root, error);
    bool loaded = database && database_load_verdicts(database, project->mutants, error);
    return loaded ? g_steal_pointer(&project) : NULL;
}

bool lookup_mutant(Config *config, Events *events, const char *prefix, Lookup *lookup,
                   GError **error)
{
    const char *root = config->root;
    if (!*prefix)
        return fail(error, FAULT_USAGE, "an id cannot be empty");
    lookup->manifest = manifest_load(root, NULL);
    const Mutant *old =
        lookup->manifest ? mutants_find(lookup->manifest->mutants, prefix, NULL) : NULL;
    if (old && source_is_current(old->edits->source, root)) {
        lookup->mutant = old;
        return true;
    }
    g_autofree char *file = old ? path_join(root, old->edits->source->path) : NULL;
    lookup->project = lookup_project(config, events, (char *[]){file, NULL}, NULL, error);
    if (!lookup->project)
        return false;
    lookup->mutant =
        mutants_find(lookup->project->mutants, old ? old->id : prefix, old ? NULL : error);
    if (old && !lookup->mutant)
        fail(error, FAULT_USAGE, "%s has changed, and no longer has the code of mutant %s",
             old->edits->source->path, prefix);
    return lookup->mutant != NULL;
}
