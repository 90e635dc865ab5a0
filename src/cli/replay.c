#include "base/files.h"
#include "cli/conclusion.h"

/* The manifest says which mutants to test. Its settings, and so its commands, are not used. */
static void drop_selection(Config *config)
{
    const OptionId choices[] = {OPTION_LANGUAGES,
                                OPTION_CATEGORIES,
                                OPTION_OPERATORS,
                                OPTION_SINCE,
                                OPTION_MAX_MUTANTS,
                                OPTION_PER_FILE,
                                OPTION_PER_FILE_PER_CATEGORY,
                                OPTION_TIME_BUDGET,
                                OPTION_SHARD};
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++) {
        const Option *option = &options[choices[i]];
        g_autoptr(json_t) usual = json_loads(option->default_value, JSON_DECODE_ANY, NULL);
        config_set(config, option->key, usual, ORIGIN_DEFAULT, NULL);
    }
}

static GStrv paths_still_there(const Manifest *manifest, const char *root)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    FOR_EACH (const Source, source, manifest->sources) {
        g_autofree char *path = path_join(root, source->path);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_strv_builder_add(paths, path);
    }
    return g_strv_builder_end(paths);
}

static bool is_among(const Mutant *mutant, void *ids)
{
    return g_hash_table_contains(ids, mutant->id);
}

static bool replay(Invocation *invocation, GError **error)
{
    if (!invocation_parse(invocation, NULL, error) || !invocation_expect(invocation, 1, 1, error))
        return false;
    Config *config = invocation->config;
    g_autoptr(Manifest) earlier = manifest_read(invocation->arguments[0], error);
    if (!earlier)
        return false;
    drop_selection(config);
    g_auto(GStrv) paths = paths_still_there(earlier, config->root);
    g_autoptr(Project) project = project_open(config, &invocation->events, error);
    if (!project || (paths[0] && !project_mutate(project, paths, NULL, error)))
        return false;
    g_autoptr(GHashTable) ids = mutants_by_id(earlier->mutants);
    mutants_keep(project->mutants, is_among, ids);
    project->may_be_empty = true;
    FOR_EACH (Project, part, project->parts)
        part->population = 0;
    project_distribute(project);
    return run_and_conclude(invocation, project, earlier, error);
}

const Command replay_command = {
    "replay", "MANIFEST",
    "Test an earlier run's mutants on today's code: which are fixed, regressed or gone", replay};
