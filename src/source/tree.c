#include "source/tree.h"

#include "base/files.h"
#include "source/git.h"
#include "source/glob.h"

#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *root;
    const GRegex *excluded;
    GHashTable *git_ignored;
    GPtrArray *entries;
} Walk;

static void entry_free(gpointer entry)
{
    g_free(((Entry *)entry)->path);
    g_free(entry);
}

static bool is_never_copied(const char *name)
{
    static const char *const names[] = {".git", ".hg", ".svn", ".sabot", ".tox", ".nox", NULL};
    return g_strv_contains(names, name) || same(name, BYTECODE_CACHE);
}

static bool holds_dependencies(const char *folder, const char *name)
{
    return same(name, "node_modules") || path_has(folder, "pyvenv.cfg") ||
           path_has(folder, "conda-meta");
}

static void visit(Walk *walk, const char *relative, bool git_ignored);

static void add(Walk *walk, const char *parent, const char *name, bool git_ignored)
{
    g_autofree char *path = path_join(parent, name);
    g_autofree char *absolute = path_join(walk->root, path);
    struct stat status;
    if (is_never_copied(name) || glob_matches(walk->excluded, path) || lstat(absolute, &status))
        return;
    EntryKind kind = ENTRY_LINK;
    if (!S_ISLNK(status.st_mode) && access(absolute, R_OK) != 0)
        return;
    if (S_ISREG(status.st_mode))
        kind = ENTRY_FILE;
    else if (S_ISDIR(status.st_mode) && holds_dependencies(absolute, name))
        kind = ENTRY_DEPENDENCIES;
    else if (S_ISDIR(status.st_mode) && !path_has(absolute, "CACHEDIR.TAG"))
        kind = ENTRY_FOLDER;
    else if (!S_ISLNK(status.st_mode))
        return;
    Entry *entry = g_new(Entry, 1);
    git_ignored = git_ignored || g_hash_table_contains(walk->git_ignored, path);
    *entry = (Entry){g_steal_pointer(&path), kind, git_ignored};
    g_ptr_array_add(walk->entries, entry);
    if (kind == ENTRY_FOLDER)
        visit(walk, entry->path, git_ignored);
}

static void visit(Walk *walk, const char *relative, bool git_ignored)
{
    g_autofree char *folder = path_join(walk->root, relative);
    g_auto(GStrv) names = folder_list(folder);
    FOR_EACH_STRING (name, names)
        add(walk, relative, name, git_ignored);
}

GPtrArray *tree_list(const char *root, const GRegex *excluded)
{
    g_autoptr(GHashTable) ignored = git_ignored(root);
    Walk walk = {root, excluded, ignored, g_ptr_array_new_with_free_func(entry_free)};
    visit(&walk, "", false);
    return walk.entries;
}
