#include "sandbox/sandbox.h"

#include "base/embedded.h"
#include "base/files.h"
#include "sandbox/master.h"

#include <sys/statvfs.h>
#include <unistd.h>

/* Not /tmp, which tests may write to and which is often held in memory. */
static char *parent_folder(const Config *config)
{
    const char *chosen = config_text(config, OPTION_WORKSPACE_DIR);
    if (chosen)
        return config_path(config, chosen);
    const char *candidates[] = {g_getenv("TMPDIR") ? g_get_tmp_dir() : "", "/var/tmp", NULL};
    FOR_EACH_STRING (candidate, candidates) {
        g_autofree char *folder = path_resolve(candidate);
        if (folder && access(folder, W_OK) == 0 && !path_below(config->root, folder))
            return g_steal_pointer(&folder);
    }
    return g_strdup("/tmp");
}

static bool make_folder(Sandbox *sandbox, GError **error)
{
    g_autofree char *parent = parent_folder(sandbox->config);
    g_autofree char *folder = path_join(parent, "sabot-XXXXXX");
    if (!folder_make(parent, error))
        return false;
    if (!g_mkdtemp(folder))
        return fail_errno(error, "cannot make a folder for workspaces in %s", parent);
    sandbox->folder = path_resolve(folder);
    return helper_start(&sandbox->janitor, (char *[]){JANITOR_NAME, sandbox->folder, NULL}, error);
}

static bool unpack_agents(const Sandbox *sandbox, GError **error)
{
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (!path_below("agents", file->path))
            continue;
        g_autofree char *path = path_join(sandbox->folder, file->path);
        g_autofree char *folder = g_path_get_dirname(path);
        int mode = g_str_has_prefix(file->text, "#!") ? 0700 : 0666;
        if (!folder_make(folder, error) ||
            !file_put(path, file->text, (gssize)file->size, mode, error))
            return false;
    }
    return true;
}

/* Only a folder that exists can be opened to contained commands. */
static void make_tools_caches(const Config *config)
{
    const char *caches[][2] = {{"mvn", "~/.m2/repository"},
                               {"gradle", "~/.gradle"},
                               {"cargo ", "~/.cargo/registry"},
                               {"go build", "~/go/pkg"}};
    const char *build = config_text(config, OPTION_BUILD_COMMAND);
    for (size_t i = 0; build && i < G_N_ELEMENTS(caches); i++) {
        g_autofree char *folder = config_path(config, caches[i][1]);
        if (strstr(build, caches[i][0]))
            folder_make(folder, NULL);
    }
}

Sandbox *sandbox_new(const Config *config, const GPtrArray *entries, GError **error)
{
    g_autoptr(Sandbox) sandbox = g_new0(Sandbox, 1);
    sandbox->config = config;
    make_tools_caches(config);
    if (!make_folder(sandbox, error) || !unpack_agents(sandbox, error))
        return NULL;
    sandbox->master = path_join(sandbox->folder, "master");
    sandbox->project_path = master_make(config, entries, sandbox->master, error);
    return sandbox->project_path ? g_steal_pointer(&sandbox) : NULL;
}

void sandbox_free(Sandbox *sandbox)
{
    helper_finish(&sandbox->janitor);
    g_free(sandbox->folder);
    g_free(sandbox->master);
    g_free(sandbox->project_path);
    g_free(sandbox);
}

gint64 sandbox_room(const Sandbox *sandbox)
{
    struct statvfs disk;
    return statvfs(sandbox->folder, &disk) == 0 ? (gint64)(disk.f_bavail * disk.f_frsize) : 0;
}

GStrv sandbox_writable_paths(const Sandbox *sandbox)
{
    const Config *config = sandbox->config;
    const char *usual[] = {"/dev",         "/dev/shm",         "/tmp",     g_get_user_cache_dir(),
                           "~/.npm",       "~/.m2/repository", "~/go/pkg", "~/.cargo/registry",
                           "~/.cargo/git", "~/.gradle",        NULL};
    g_autofree char *home = path_resolve(g_get_home_dir());
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    FOR_EACH_STRING (name, usual) {
        g_autofree char *path = config_path(config, name);
        g_autofree char *real = path_resolve(path);
        if (real && !path_below(real, config->root) && !path_below(config->root, real) &&
            !(home && path_below(real, home)))
            g_strv_builder_add(paths, real);
    }
    /* For a project under /dev/shm, which keeps /dev closed. */
    g_strv_builder_add_many(paths, "/dev/null", "/dev/zero", "/dev/tty", "/dev/ptmx", "/dev/pts",
                            NULL);
    g_auto(GStrv) chosen = config_list(config, OPTION_WRITABLE);
    FOR_EACH_STRING (name, chosen) {
        g_autofree char *path = config_path(config, name);
        g_strv_builder_add(paths, path);
    }
    return g_strv_builder_end(paths);
}
