#include "config/root.h"

#include "base/files.h"
#include "config/config.h"
#include "config/toolchain.h"
#include "source/glob.h"

static bool has_settings(const char *folder)
{
    g_autofree char *name = settings_file_in(folder);
    return name != NULL;
}

static bool has_project_file(const char *folder)
{
    return has_settings(folder) || toolchain_marks(folder);
}

/* A few modules with their tests are a project, even inside another one. A package is not. */
static bool has_own_tests(const char *folder)
{
    g_autofree char *own_name = g_path_get_basename(folder);
    if (path_has(folder, "__init__.py") || same(own_name, "src"))
        return false;
    g_auto(GStrv) names = folder_list(folder);
    bool has_tests = false;
    bool has_more = false;
    FOR_EACH (const Language, language, languages_all()) {
        if (glob_matches(language->tests, own_name))
            return false;
        FOR_EACH_STRING (name, names) {
            bool is_test = glob_matches(language->tests, name);
            has_tests |= is_test;
            has_more |= !is_test && name[0] != '.' && name[0] != '_';
        }
    }
    return has_tests && has_more;
}

static char *enclosing(const char *start, bool (*is_marked)(const char *folder))
{
    g_autofree char *folder = g_strdup(start);
    while (!is_marked(folder)) {
        if (path_has(folder, ".git") || same(folder, "/"))
            return NULL;
        g_autofree char *child = folder;
        folder = g_path_get_dirname(child);
        if (same(folder, g_get_home_dir()))
            return NULL;
    }
    return g_steal_pointer(&folder);
}

static char *project_of_file(const char *config_file)
{
    g_autofree char *folder = g_path_get_dirname(config_file);
    g_autofree char *resolved = path_resolve(folder);
    if (!resolved)
        return NULL;
    return has_own_tests(resolved) ? g_steal_pointer(&resolved)
                                   : enclosing(resolved, has_project_file);
}

char *root_find(const char *current, const char *config_file)
{
    /* Settings may span several projects, each with its own build files. */
    char *root = config_file ? NULL : enclosing(current, has_settings);
    if (root)
        return root;
    if (has_project_file(current) || has_own_tests(current))
        return g_strdup(current);
    root = enclosing(current, has_project_file);
    if (!root && config_file)
        root = project_of_file(config_file);
    return root ? root : g_strdup(current);
}
