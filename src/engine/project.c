#include "engine/project.h"

#include "base/files.h"
#include "engine/parts.h"
#include "engine/scope.h"
#include "source/glob.h"
#include "source/tree.h"

/* A folder for workspaces inside the project must not be copied into them. */
static GRegex *not_copied(const Config *config)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) chosen = config_list(config, OPTION_NOT_COPIED);
    g_strv_builder_addv(builder, (const char **)chosen);
    const char *name = config_text(config, OPTION_WORKSPACE_DIR);
    g_autofree char *folder = name ? config_path(config, name) : NULL;
    const char *inside = folder ? path_below(config->root, folder) : NULL;
    g_autofree char *workspaces = inside ? path_join(inside, "sabot-??????") : NULL;
    if (workspaces)
        g_strv_builder_add(builder, workspaces);
    g_auto(GStrv) globs = g_strv_builder_end(builder);
    return glob_compile((const char *const *)globs, NULL);
}

static void keep_only_copied(const Config *config, GPtrArray *entries)
{
    g_autoptr(GRegex) copied = config_globs(config, OPTION_COPIED);
    for (guint i = entries->len; json_array_size(config->values[OPTION_COPIED]) && i-- > 0;) {
        const Entry *entry = entries->pdata[i];
        if (entry->kind == ENTRY_FILE && !glob_matches(copied, entry->path))
            g_ptr_array_remove_index(entries, i);
    }
}

Project *project_open(Config *config, Events *events, GError **error)
{
    if (!g_utf8_validate(config->root, -1, NULL)) {
        fail(error, FAULT_USAGE, "the project's path is not UTF-8. Rename its folder");
        return NULL;
    }
    g_autoptr(GRegex) excluded = not_copied(config);
    Project *project = g_new0(Project, 1);
    project->config = config;
    project->events = events;
    project->entries = tree_list(config->root, excluded);
    project->sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    project->mutants = g_ptr_array_new_with_free_func((GDestroyNotify)mutant_free);
    project->parts = g_ptr_array_new_with_free_func((GDestroyNotify)project_free);
    project->operators = g_ptr_array_new();
    keep_only_copied(config, project->entries);
    return project;
}

Project *project_new_part(Project *whole, Config *config)
{
    Project *part = g_new(Project, 1);
    *part = (Project){config,
                      whole->events,
                      g_ptr_array_ref(whole->entries),
                      g_ptr_array_new(),
                      g_ptr_array_new(),
                      .languages = g_ptr_array_new()};
    g_ptr_array_add(whole->parts, part);
    return part;
}

void project_free(Project *project)
{
    if (!project->parts)
        config_free(project->config);
    g_clear_pointer(&project->parts, g_ptr_array_unref);
    g_clear_pointer(&project->operators, g_ptr_array_unref);
    g_clear_pointer(&project->languages, g_ptr_array_unref);
    g_clear_pointer(&project->python, python_free);
    g_free(project->hindrance);
    g_free(project->plan);
    g_ptr_array_unref(project->entries);
    g_ptr_array_unref(project->mutants);
    g_ptr_array_unref(project->sources);
    g_free(project);
}

bool project_divide(Project *project, GError **error)
{
    g_autoptr(GPtrArray) choices =
        scope_choose(project->config, project->entries, NULL, (Breadth){0}, error);
    if (choices)
        parts_assign(project, choices);
    return choices != NULL;
}

void project_adopt(Project *project, GPtrArray *sources)
{
    g_ptr_array_unref(project->sources);
    project->sources = g_ptr_array_ref(sources);
    g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (const Source, source, sources) {
        Choice choice = {source->path, source->language, .is_wanted = true};
        g_ptr_array_add(choices, g_memdup2(&choice, sizeof choice));
    }
    parts_assign(project, choices);
    FOR_EACH (Source, source, sources)
        source->part = ((Choice *)choices->pdata[source->index])->part;
    project_distribute(project);
}

void project_distribute(Project *project)
{
    FOR_EACH (Project, part, project->parts) {
        g_ptr_array_set_size(part->sources, 0);
        g_ptr_array_set_size(part->mutants, 0);
        part->is_narrowed = project->is_narrowed;
    }
    FOR_EACH (Source, source, project->sources) {
        Project *part = project->parts->pdata[source->part];
        source->number = part->sources->len;
        g_ptr_array_add(part->sources, source);
    }
    FOR_EACH (Mutant, mutant, project->mutants)
        g_ptr_array_add(((Project *)project->parts->pdata[mutant->edits->source->part])->mutants,
                        mutant);
}

static bool is_among(const Mutant *mutant, void *ids)
{
    return g_hash_table_contains(ids, mutant->id);
}

void project_keep_only(Project *project, GHashTable *ids)
{
    mutants_keep(project->mutants, is_among, ids);
    project->is_narrowed = project->may_be_empty = true;
    FOR_EACH (Project, part, project->parts)
        part->population = 0;
    project_distribute(project);
}

bool project_is_whole(const Project *project)
{
    const OptionId choices[] = {OPTION_INCLUDE,    OPTION_EXCLUDE,   OPTION_LANGUAGES,
                                OPTION_CATEGORIES, OPTION_OPERATORS, OPTION_LANG};
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++) {
        if (config_is_from_flag(project->config, choices[i]))
            return false;
    }
    return !project->is_narrowed && !config_text(project->config, OPTION_TIME_BUDGET);
}

bool project_detect(Project *project, GError **error)
{
    FOR_EACH (Project, part, project->parts) {
        if (part->example && !part_detect(part, error))
            return false;
    }
    return true;
}

Config *project_settings(const Project *project)
{
    Config *only = NULL;
    FOR_EACH (const Project, part, project->parts) {
        if (part->example && (only || json_object_size(project->config->values[OPTION_SUITE])))
            return project->config;
        only = part->example ? part->config : only;
    }
    return only ? only : project->config;
}
