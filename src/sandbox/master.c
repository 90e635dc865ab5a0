#include "sandbox/master.h"

#include "base/files.h"
#include "base/text.h"
#include "sandbox/copy.h"
#include "source/git.h"
#include "source/tree.h"

typedef struct {
    const char *root; /* the user's project */
    const char *copy;
} Copying;

/* From the folder that holds `path` to `target`, both relative to the project's root. */
static char *relative_target(const char *path, const char *target)
{
    GString *relative = g_string_new(NULL);
    for (const char *at = path; (at = strchr(at, '/')); at++)
        g_string_append(relative, "../");
    g_string_append(relative, *target ? target : ".");
    return g_string_free(relative, FALSE);
}

static bool copy_link(const Copying *copying, const char *path, GError **error)
{
    g_autofree char *original = path_join(copying->root, path);
    g_autofree char *link = path_join(copying->copy, path);
    g_autofree char *destination = path_resolve(original);
    if (!destination)
        return copy_entry(original, link, error);
    const char *inside = path_below(copying->root, destination);
    g_autofree char *target = inside ? relative_target(path, inside) : g_strdup(destination);
    return link_make(target, link, error);
}

/* A real folder of links, one per package: tools keep their caches in it. */
static bool link_packages(const Copying *copying, const char *path, GError **error)
{
    g_autofree char *original = path_join(copying->root, path);
    g_autofree char *folder = path_join(copying->copy, path);
    g_auto(GStrv) names = folder_list(original);
    bool linked = folder_make(folder, error);
    FOR_EACH_STRING (name, names) {
        g_autofree char *child = path_join(path, name);
        g_autofree char *package = path_join(original, name);
        g_autofree char *link = path_join(folder, name);
        if (!linked || same(name, ".cache") || g_str_has_prefix(name, ".vite"))
            continue;
        if (g_file_test(package, G_FILE_TEST_IS_SYMLINK))
            linked = copy_link(copying, child, error);
        else if (name[0] == '@')
            linked = link_packages(copying, child, error);
        else
            linked = link_make(package, link, error);
    }
    return linked;
}

static bool copy_project_entry(const Copying *copying, const Entry *entry, GError **error)
{
    g_autofree char *original = path_join(copying->root, entry->path);
    g_autofree char *copy = path_join(copying->copy, entry->path);
    if (entry->kind == ENTRY_LINK)
        return copy_link(copying, entry->path, error);
    if (entry->kind == ENTRY_DEPENDENCIES)
        return g_str_has_suffix(original, "/node_modules")
                   ? link_packages(copying, entry->path, error)
                   : link_make(original, copy, error);
    /* An editor's temporary file may be gone by now. */
    return !path_has(copying->root, entry->path) || copy_entry(original, copy, error);
}

static bool copy_git_parts(const char *from, const char *to, const char *const *names,
                           GError **error)
{
    FOR_EACH_STRING (name, names) {
        g_autofree char *original = path_join(from, name);
        g_autofree char *copy = path_join(to, name);
        if (path_has(from, name) && !copy_tree(original, copy, error))
            return false;
    }
    return true;
}

/* A repository of its own that borrows the user's objects: tests read the same history, and
 * whatever they commit stays in the workspace. */
static bool copy_repository(const GitRepository *repository, const char *top, GError **error)
{
    const char *private_parts[] = {"HEAD", "index", NULL};
    const char *common_parts[] = {"config",  "refs", "packed-refs", "reftable",
                                  "shallow", "info", NULL};
    g_autofree char *git = path_join(top, ".git");
    g_autofree char *alternates = path_join(git, "objects/info/alternates");
    g_autofree char *objects = g_strconcat(repository->common, "/objects\n", NULL);
    if (!file_write(alternates, objects, error) ||
        !copy_git_parts(repository->private, git, private_parts, error) ||
        !copy_git_parts(repository->common, git, common_parts, error))
        return false;
    /* A submodule's settings name its work tree, and a linked work tree's may say "bare". */
    g_autofree char *settings_path = path_join(git, "config");
    g_autofree char *settings = NULL;
    if (!g_file_get_contents(settings_path, &settings, NULL, error))
        return false;
    g_autofree char *local = text_replace("(?m)^\\s*(worktree|bare)\\s*=.*$", settings, "");
    return g_file_set_contents_full(settings_path, local, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666,
                                    error);
}

/* Tests of one part of a repository may read the parts beside it. */
static bool link_neighbours(const char *from, const char *to, const char *way, GError **error)
{
    if (!*way)
        return true;
    g_autofree char *next = g_strndup(way, strcspn(way, "/"));
    g_auto(GStrv) names = folder_list(from);
    FOR_EACH_STRING (name, names) {
        g_autofree char *original = path_join(from, name);
        g_autofree char *link = path_join(to, name);
        bool done = same(name, next) ? link_neighbours(original, link, path_below(next, way), error)
                                     : same(name, ".git") || link_make(original, link, error);
        if (!done)
            return false;
    }
    return true;
}

char *master_make(const Config *config, const GPtrArray *entries, const char *master,
                  GError **error)
{
    g_autoptr(GitRepository) repository = git_find(config->root);
    const char *way = repository ? path_below(repository->top, config->root) : NULL;
    g_autofree char *name = g_path_get_basename(way ? repository->top : config->root);
    g_autofree char *project_path = path_join(name, way ? way : "");
    g_autofree char *top = path_join(master, name);
    g_autofree char *copy = path_join(master, project_path);
    if (!folder_make(copy, error))
        return NULL;
    if (way && !(copy_repository(repository, top, error) &&
                 link_neighbours(repository->top, top, way, error)))
        return NULL;
    Copying copying = {config->root, copy};
    bool installs_its_own = config_text(config, OPTION_SETUP_COMMAND) != NULL;
    FOR_EACH (const Entry, entry, entries) {
        if (!(entry->kind == ENTRY_DEPENDENCIES && installs_its_own) &&
            !copy_project_entry(&copying, entry, error))
            return NULL;
    }
    return g_steal_pointer(&project_path);
}
