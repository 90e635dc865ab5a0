#include "base/files.h"
#include "cli/conclusion.h"

/* The manifest says which mutants to test. Its settings, and so its commands, are not used. */
static void drop_selection(Config *config)
{
    config_reset(config, OPTION_LANGUAGES);
    config_reset(config, OPTION_CATEGORIES);
    config_reset(config, OPTION_OPERATORS);
    config_drop_sampling(config);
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
    if (project)
        project->replayed = earlier->mutants;
    if (!project || (paths[0] && !project_mutate(project, paths, NULL, error)))
        return false;
    g_autoptr(GHashTable) ids = mutants_by_id(earlier->mutants);
    project_keep_only(project, ids);
    return run_and_conclude(invocation, project, earlier, error);
}

const Command replay_command = {
    "replay", "MANIFEST",
    "Test an earlier run's mutants on today's code: which are fixed, regressed or gone", replay};
