#include "sandbox/workspace.h"

#include "base/files.h"
#include "base/text.h"
#include "sandbox/builds.h"
#include "sandbox/system.h"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define LEAST_ROOM ((guint64)4 * MEBIBYTE)

#define SEPARATORS "\\s:;,='\"`<>|&(){}[\\]"

void workspace_setenv(Workspace *workspace, const char *name, const char *value)
{
    workspace->env = g_environ_setenv(workspace->env, name, value, TRUE);
}

/* A path may follow an option directly, as in -I/include. */
static char *replace_folder(const char *text, const char *from, const char *to)
{
    if (!strstr(text, from))
        return g_strdup(text);
    g_autofree char *escaped = g_regex_escape_string(from, -1);
    g_autofree char *pattern = g_strdup_printf(
        "(?<![^" SEPARATORS "])(?:-\\w+|file://)?\\K%s(?![^/" SEPARATORS "])", escaped);
    return text_replace(pattern, text, to);
}

char *workspace_translate(const Workspace *workspace, const char *text)
{
    return replace_folder(text, workspace->sandbox->config->root, workspace->root);
}

char *workspace_translate_back(const Workspace *workspace, const char *text)
{
    return replace_folder(text, workspace->root, workspace->sandbox->config->root);
}

static void make_environment(Workspace *workspace, guint number)
{
    workspace->env = g_get_environ();
    const char *name;
    json_t *value;
    json_object_foreach (workspace->sandbox->config->values[OPTION_ENV], name, value)
        workspace_setenv(workspace, name, json_string_value(value));
    json_object_foreach (workspace->sandbox->config->usual_env, name, value) {
        g_autoptr(GString) text = g_string_new(json_string_value(value));
        g_string_replace(text, "$SABOT_SCRATCH", workspace->scratch, 0);
        workspace->env = g_environ_setenv(workspace->env, name, text->str, FALSE);
    }
    for (char **variable = workspace->env; *variable; variable++) {
        g_autofree char *original = *variable;
        if (g_str_has_prefix(original, "HOME="))
            original = NULL;
        else
            *variable = workspace_translate(workspace, original);
    }
    /* Set in git's hooks, these would lead tests to the user's repository. */
    const char *locations[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR",
                               NULL};
    FOR_EACH_STRING (location, locations)
        workspace->env = g_environ_unsetenv(workspace->env, location);
    g_autofree char *worker = g_strdup_printf("%u", number);
    workspace_setenv(workspace, "SABOT_WORKER", worker);
    workspace_setenv(workspace, "TMPDIR", workspace->temporary);
    workspace_setenv(workspace, "PWD", workspace->current);
    workspace_setenv(workspace, "SABOT_SCRATCH", workspace->scratch);
}

static int make_containment(const Workspace *workspace)
{
    g_auto(GStrv) shared = sandbox_writable_paths(workspace->sandbox);
    g_autofree char *own = g_path_get_dirname(workspace->scratch);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)shared);
    g_strv_builder_add(builder, own);
    g_auto(GStrv) paths = g_strv_builder_end(builder);
    return system_containment(paths);
}

static bool populate(Workspace *workspace, GError **error)
{
    g_autofree char *tree = path_join(workspace->folder, "rw/tree");
    g_autofree char *empty = path_join(workspace->folder, "empty");
    g_autofree char *log = path_join(workspace->scratch, "output");
    if (!folder_make(workspace->scratch, error) || !folder_make(empty, error))
        return false;
    workspace->output = open(log, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (workspace->output < 0)
        return fail_errno(error, "cannot write %s", log);
    workspace->tree = mirror_new(workspace->sandbox->master, tree);
    workspace->empty_temporary = mirror_new(empty, workspace->temporary);
    return workspace_restore(workspace, NULL, error);
}

Workspace *workspace_new(const Sandbox *sandbox, guint number, GError **error)
{
    Workspace *workspace = g_new0(Workspace, 1);
    workspace->sandbox = sandbox;
    /* All of one length, so that one can take the place of another in a binary. */
    workspace->folder = g_strdup_printf("%s/%04u", sandbox->folder, number);
    workspace->root = path_join(workspace->folder, "rw/tree", sandbox->project_path);
    const char *folder = config_text(sandbox->config, OPTION_FOLDER);
    workspace->current = g_canonicalize_filename(folder ? folder : ".", workspace->root);
    workspace->temporary = path_join(workspace->folder, "rw/tmp");
    workspace->scratch = path_join(workspace->folder, "rw/scratch");
    workspace->edited = g_ptr_array_new();
    workspace->containment = workspace->output = -1;
    make_environment(workspace, number);
    if (!populate(workspace, error)) {
        workspace_free(workspace);
        return NULL;
    }
    if (config_flag(sandbox->config, OPTION_CONTAIN))
        workspace->containment = make_containment(workspace);
    workspace->is_contained = workspace->containment >= 0;
    return workspace;
}

void workspace_free(Workspace *workspace)
{
    g_clear_pointer(&workspace->tree, mirror_free);
    g_clear_pointer(&workspace->other_tree, mirror_free);
    g_clear_pointer(&workspace->empty_temporary, mirror_free);
    close(workspace->containment);
    close(workspace->output);
    g_ptr_array_unref(workspace->edited);
    g_strfreev(workspace->env);
    g_free(workspace->folder);
    g_free(workspace->root);
    g_free(workspace->current);
    g_free(workspace->temporary);
    g_free(workspace->scratch);
    g_free(workspace);
}

bool workspace_edit(Workspace *workspace, const Source *source, GBytes *bytes, GError **error)
{
    /* Caches compare whole seconds, so each edit gets a second of its own. */
    workspace->last_stamp = MAX(workspace->last_stamp, g_get_real_time() / G_USEC_PER_SEC) + 1;
    g_autofree char *path = path_join(workspace->sandbox->project_path, source->path);
    g_ptr_array_add(workspace->edited, (gpointer)source);
    return mirror_write(workspace->tree, path, bytes, workspace->last_stamp, error);
}

bool workspace_touch(Workspace *workspace, const GPtrArray *sources, GError **error)
{
    g_autoptr(GHashTable) edited = g_hash_table_new(NULL, NULL);
    FOR_EACH (Source, source, workspace->edited)
        g_hash_table_add(edited, source);
    FOR_EACH (const Source, source, sources) {
        if (!g_hash_table_contains(edited, source) &&
            !workspace_edit(workspace, source, source->bytes, error))
            return false;
    }
    return true;
}

void workspace_date_edits(Workspace *workspace, struct timespec time)
{
    FOR_EACH (const Source, source, workspace->edited) {
        g_autofree char *path = path_join(workspace->sandbox->project_path, source->path);
        mirror_date(workspace->tree, path, time);
    }
}

bool workspace_restore(Workspace *workspace, guint *changes, GError **error)
{
    guint ignored;
    return mirror_restore(workspace->tree, NULL, changes ? changes : &ignored, error) &&
           mirror_restore(workspace->empty_temporary, NULL, &ignored, error) &&
           workspace_undo_edits(workspace, error);
}

bool workspace_undo_edits(Workspace *workspace, GError **error)
{
    while (workspace->edited->len) {
        const Source *source =
            g_ptr_array_remove_index(workspace->edited, workspace->edited->len - 1);
        g_autofree char *path = path_join(workspace->sandbox->project_path, source->path);
        if (!mirror_write(workspace->tree, path, source->bytes, MIRROR_ORIGINAL_TIME, error))
            return false;
    }
    return true;
}

static bool set_aside(Workspace *workspace, Mirror *mirror, const char **layer, guint *changes,
                      GError **error)
{
    g_autofree char *folder =
        g_strdup_printf("%s/layer-%u", workspace->folder, ++workspace->layer_count);
    if (*layer)
        tree_remove(*layer);
    bool restored = mirror_restore(mirror, folder, changes, error);
    *layer = g_file_test(folder, G_FILE_TEST_EXISTS) ? g_intern_string(folder) : NULL;
    return restored;
}

bool workspace_set_aside(Workspace *workspace, Layer *layer, bool *is_whole, GError **error)
{
    guint changes = 0;
    bool restored =
        set_aside(workspace, workspace->empty_temporary, &layer->temporary, &changes, error) &&
        set_aside(workspace, workspace->tree, &layer->project, &changes, error);
    *is_whole = !changes;
    return restored;
}

bool workspace_use_layer(Workspace *workspace, Layer layer, GError **error)
{
    guint ignored;
    mirror_use_layer(workspace->tree, layer.project);
    mirror_use_layer(workspace->empty_temporary, layer.temporary);
    return mirror_restore(workspace->tree, NULL, &ignored, error) &&
           mirror_restore(workspace->empty_temporary, NULL, &ignored, error);
}

static void clear_output(Workspace *workspace)
{
    if (lseek(workspace->output, 0, SEEK_END) > 0 && ftruncate(workspace->output, 0) != 0)
        g_warning("cannot clear the tests' output");
}

bool workspace_start(Workspace *workspace, Process *process, char *const *command, char *const *env,
                     const int channels[2], GError **error)
{
    clear_output(workspace);
    Launch launch = {command, env, g_environ_getenv((char **)env, "PWD"), {0}};
    launch.descriptors[STDOUT_FILENO] = launch.descriptors[STDERR_FILENO] = workspace->output;
    launch.descriptors[KEEPER_FIRST_CHANNEL] = channels ? channels[0] : 0;
    launch.descriptors[KEEPER_SECOND_CHANNEL] = channels ? channels[1] : 0;
    launch.descriptors[KEEPER_CONTAINMENT] = workspace->is_contained ? workspace->containment : 0;
    launch.descriptors[KEEPER_JANITOR] = workspace->sandbox->janitor.lifeline;
    return process_start(process, launch, error);
}

bool workspace_run(Workspace *workspace, char *const *command, char *const *env, Meter *meter,
                   int *status, GError **error)
{
    Process process;
    if (!workspace_start(workspace, &process, command, env, NULL, error))
        return false;
    bool ended = meter_wait(meter, &process, -1, error);
    *status = process_finish_timed(&process, &meter->cpu_seconds);
    return ended;
}

bool workspace_check_room(const Workspace *workspace, GError **error)
{
    struct statvfs disk;
    if (statvfs(workspace->folder, &disk) != 0)
        return fail_errno(error, "cannot read %s", workspace->folder);
    /* A total of 0 stands for no limit. */
    bool is_full = (disk.f_blocks && (guint64)disk.f_bavail * disk.f_frsize < LEAST_ROOM) ||
                   (disk.f_files && !disk.f_favail);
    return !is_full || fail(error, FAULT_INTERNAL,
                            "the disk is full at %s, so a failure of the tests says nothing",
                            workspace->sandbox->folder);
}

GStrv workspace_shell_command(const Workspace *workspace, OptionId option)
{
    g_autofree char *text =
        workspace_translate(workspace, config_text(workspace->sandbox->config, option));
    return g_strdupv((char *[]){"/bin/sh", "-c", text, NULL});
}

bool workspace_establish(Workspace *workspace, OptionId option, GError **error)
{
    g_auto(GStrv) command = workspace_shell_command(workspace, option);
    g_auto(Meter) meter = meter_start((Usage){0});
    int status;
    if (!workspace_run(workspace, command, workspace->env, &meter, &status, error))
        return false;
    g_debug("built seconds=%.4f", MAX(meter.used.seconds, meter.cpu_seconds));
    if (option == OPTION_BUILD_COMMAND && meter.used.seconds > workspace->first_build.seconds)
        workspace->first_build = meter.used;
    if (status == 0)
        return workspace_keep(workspace, error);
    g_autofree char *headline = g_strdup_printf(
        "the %s `%s` fails without any mutant (exit status %d)", options[option].key,
        config_text(workspace->sandbox->config, option), status);
    return workspace_fail(workspace, headline, error);
}
