#include "config/packages.h"

#include "base/files.h"
#include "base/yaml_reader.h"
#include "source/glob.h"

#define SIZE_LIMIT (16 * MEBIBYTE)
#define DEEPEST_MEMBER 4

static char *read_text(const char *folder, const char *name)
{
    g_autofree char *path = path_join(folder, name);
    return file_read_text(path, name, SIZE_LIMIT, NULL);
}

json_t *package_read(const char *folder)
{
    g_autofree char *text = read_text(folder, "package.json");
    return text ? json_loads(text, 0, NULL) : NULL;
}

static GStrv member_globs(const char *folder)
{
    g_autofree char *text = read_text(folder, "pnpm-workspace.yaml");
    g_autoptr(json_t) file = text ? yaml_read("", text, NULL) : package_read(folder);
    const json_t *list = text ? file : json_object_get(file, "workspaces");
    return json_to_strings(json_is_object(list) ? json_object_get(list, "packages") : list);
}

typedef struct {
    const char *root;
    GRegex *wanted, *unwanted;
    GStrvBuilder *found;
} Search;

static void search_in(const Search *search, const char *path, guint depth)
{
    g_autofree char *folder = path_join(search->root, path);
    if (depth && path_has(folder, "package.json") && glob_matches(search->wanted, path) &&
        !glob_matches(search->unwanted, path)) {
        g_strv_builder_add(search->found, folder);
        return;
    }
    g_auto(GStrv) names = depth < DEEPEST_MEMBER ? folder_list(folder) : NULL;
    FOR_EACH_STRING (name, names) {
        g_autofree char *child = path_join(path, name);
        if (name[0] != '.' && !same(name, "node_modules") && path_has_folder(folder, name))
            search_in(search, child, depth + 1);
    }
}

GStrv package_members(const char *folder)
{
    g_auto(GStrv) globs = member_globs(folder);
    g_autoptr(GStrvBuilder) plain = g_strv_builder_new();
    g_autoptr(GStrvBuilder) negated = g_strv_builder_new();
    FOR_EACH_STRING (glob, globs)
        g_strv_builder_add(glob[0] == '!' ? negated : plain, glob + (glob[0] == '!'));
    g_auto(GStrv) included = g_strv_builder_end(plain);
    g_auto(GStrv) excluded = g_strv_builder_end(negated);
    g_autoptr(GRegex) wanted = glob_compile((const char *const *)included, NULL);
    g_autoptr(GRegex) unwanted = glob_compile((const char *const *)excluded, NULL);
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    if (wanted && unwanted)
        search_in(&(Search){folder, wanted, unwanted, found}, "", 0);
    return g_strv_builder_end(found);
}
