#include "engine/steps.h"

#include "base/files.h"
#include "engine/engine.h"
#include "engine/parts.h"
#include "sandbox/master.h"
#include "sandbox/system.h"
#include "source/glob.h"
#include "source/tree.h"

#include <unistd.h>

#define HASH_LENGTH 6
/* Beside a workspace: where in it the project lies. */
#define ROOT_NOTE ".root"

/* Not under ~/.cache, to which the tests of any mutant may write. */
static char *home_of(const Config *config)
{
    const char *chosen = config_text(config, OPTION_WORKSPACE_DIR);
    g_autofree char *parent =
        chosen ? config_path(config, chosen) : path_join(g_get_user_state_dir(), "sabot");
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, config->root, -1);
    return chosen ? g_strdup_printf("%s/sabot-%.*s", parent, HASH_LENGTH, hash)
                  : g_strdup_printf("%s/%s", parent, hash);
}

GStrv steps_tend(const Project *project, GError **error)
{
    g_autofree char *home = home_of(project->config);
    guint wanted = config_integer(project->config, OPTION_WORKERS);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    tree_remove(home);
    for (guint number = 1; number <= (wanted ? wanted : system_available_cores()); number++) {
        g_autofree char *name = g_strdup_printf("%u", number);
        g_autofree char *folder = path_join(home, name);
        g_autofree char *note = g_strconcat(folder, ROOT_NOTE, NULL);
        g_autofree char *way = master_make(project->config, project->entries, folder, error);
        if (!way || !file_write(note, way, error))
            return NULL;
        g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

char *steps_root(const Project *project, const char *name, GError **error)
{
    g_autofree char *home = home_of(project->config);
    g_autofree char *note = g_strconcat(home, "/", name, ROOT_NOTE, NULL);
    g_autofree char *way = NULL;
    if (!strchr(name, '/') && g_file_get_contents(note, &way, NULL, NULL)) {
        g_autofree char *root = path_join(home, name, way);
        if (path_has_folder(root, "."))
            return path_resolve(root);
    }
    fail(error, FAULT_USAGE, "there is no workspace '%s'. `sabot step tend-workspaces` makes them",
         name);
    return NULL;
}

static bool run_in(const Config *config, const char *root, const char *name, OptionId option,
                   GError **error)
{
    const char *command = config_text(config, option);
    g_autofree char *folder = path_join(root, config_text(config, OPTION_FOLDER));
    g_auto(GStrv) env = g_environ_setenv(g_get_environ(), "SABOT_WORKER", name, TRUE);
    const char *variable;
    const json_t *value;
    json_object_foreach (config->values[OPTION_ENV], variable, value)
        env = g_environ_setenv(env, variable, json_string_value(value), TRUE);
    Launch launch = {(char *[]){"/bin/sh", "-c", (char *)command, NULL},
                     env,
                     folder,
                     {0, STDERR_FILENO, STDERR_FILENO}};
    Process process;
    g_auto(Meter) meter = meter_start((Usage){0});
    if (!process_start(&process, launch, error))
        return false;
    bool ended = meter_wait(&meter, &process, -1, error);
    int status = process_finish(&process);
    return ended &&
           (status == 0 || fail(error, FAULT_BASELINE, "the %s `%s` fails (exit status %d)",
                                options[option].key, command, status));
}

bool steps_run(const Project *project, const char *name, OptionId option, GError **error)
{
    g_autofree char *root = steps_root(project, name, error);
    FOR_EACH (const Project, part, project->parts) {
        if (root && part->sources->len && config_text(part->config, option) &&
            !run_in(part->config, root, name, option, error))
            return false;
    }
    return root != NULL;
}

static bool holds(const char *path, GBytes *bytes)
{
    char *data;
    gsize size;
    if (!g_file_get_contents(path, &data, &size, NULL))
        return false;
    g_autoptr(GBytes) found = g_bytes_new_take(data, size);
    return g_bytes_equal(found, bytes);
}

/* Sets `was_on` to whether the edits were there before. */
static bool set_edits(const char *root, const Mutant *mutant, bool is_on, bool *was_on,
                      GError **error)
{
    for (guint i = 0; i < mutant->edit_count; i++) {
        const Source *source = mutant->edits[i].source;
        if (!mutant_edit_opens_file(mutant, i))
            continue;
        g_autofree char *path = path_join(root, source->path);
        g_autoptr(GBytes) edited = mutant_apply(mutant, source);
        GBytes *wanted = is_on ? edited : source->bytes;
        *was_on = holds(path, edited);
        if (!*was_on && !holds(path, source->bytes))
            return fail(error, FAULT_USAGE,
                        "%s differs in the workspace: it has another mutant, or the project has "
                        "changed. Take that mutant back, or run `sabot step tend-workspaces`",
                        source->path);
        if (*was_on != is_on && !g_file_set_contents(path, g_bytes_get_data(wanted, NULL),
                                                     (gssize)g_bytes_get_size(wanted), error))
            return false;
    }
    return true;
}

bool steps_apply(const Project *project, const char *name, const Mutant *mutant, bool is_on,
                 GError **error)
{
    g_autofree char *root = steps_root(project, name, error);
    return root && set_edits(root, mutant, is_on, &(bool){false}, error);
}

/* A mutant may wreck what it runs in, so it runs in a copy of the workspace, like any other. */
static bool judge_in(Project *part, const char *root, Mutant *mutant, GError **error)
{
    Config *config = part->config;
    if (!part_detect(part, error))
        return false;
    const char *done[] = {"setup_command", "reset_command", "workspace_dir", NULL};
    bool was_set_up = config_text(config, OPTION_SETUP_COMMAND) != NULL;
    FOR_EACH_STRING (key, done)
        config_set_text(config, key, "", ORIGIN_DETECTED, NULL);
    g_free(config->root);
    config->root = g_strdup(root);
    g_autoptr(GRegex) nothing = glob_compile(NULL, NULL);
    g_ptr_array_unref(part->entries);
    part->entries = tree_list(root, nothing);
    part->is_narrowed = true;
    if (was_set_up && part->python) {
        python_free(part->python);
        part->python = NULL;
    }
    g_autoptr(Engine) engine =
        part_detect(part, error)
            ? engine_start(part, runner_named(config_text(config, OPTION_RUNNER)), 1, NULL, error)
            : NULL;
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, mutant);
    mutant_clear_verdict(mutant);
    return engine && engine_judge(engine, alone, 0, error);
}

bool steps_test(Project *project, const char *name, Mutant *mutant, GError **error)
{
    g_autofree char *root = steps_root(project, name, error);
    bool was_on = false;
    if (!root || !set_edits(root, mutant, false, &was_on, error))
        return false;
    bool judged = judge_in(project->parts->pdata[mutant->edits->source->part], root, mutant, error);
    return set_edits(root, mutant, was_on, &(bool){false}, judged ? error : NULL) && judged;
}
