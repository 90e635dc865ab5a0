#include "config/toolchain.h"

#include "base/files.h"
#include "source/glob.h"

struct Toolchains {
    char *root;
    GHashTable *known; /* by language and folder: an entry of its `toolchains`, or NULL */
};

static bool has_contents(const char *folder, json_t *patterns)
{
    const char *name;
    const json_t *pattern;
    json_object_foreach (patterns, name, pattern) {
        if (!file_matches(folder, name, json_string_value(pattern)))
            return false;
    }
    return true;
}

static const json_t *toolchain_in(const char *folder, GStrv names, const Language *language)
{
    size_t i;
    const json_t *entry;
    json_array_foreach (json_object_get(language->data, "toolchains"), i, entry) {
        g_autoptr(GRegex) file =
            glob_compile((const char *[]){json_text_at(entry, "file"), NULL}, NULL);
        FOR_EACH_STRING (name, names) {
            if (glob_matches(file, name) && has_contents(folder, json_object_get(entry, "has")))
                return entry;
        }
    }
    return NULL;
}

bool toolchain_marks(const char *folder)
{
    g_auto(GStrv) names = folder_list(folder);
    FOR_EACH (const Language, language, languages_all()) {
        if (toolchain_in(folder, names, language))
            return true;
    }
    return false;
}

Toolchains *toolchains_new(const char *root)
{
    Toolchains *toolchains = g_new(Toolchains, 1);
    *toolchains =
        (Toolchains){g_strdup(root), g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return toolchains;
}

void toolchains_free(Toolchains *toolchains)
{
    g_free(toolchains->root);
    g_hash_table_unref(toolchains->known);
    g_free(toolchains);
}

static const json_t *look_in(Toolchains *toolchains, const Language *language, const char *folder)
{
    g_autofree char *key = g_strconcat(language->name, " ", folder, NULL);
    gpointer entry;
    if (g_hash_table_lookup_extended(toolchains->known, key, NULL, &entry))
        return entry;
    g_autofree char *absolute = path_join(toolchains->root, folder);
    g_auto(GStrv) names = folder_list(absolute);
    entry = (gpointer)toolchain_in(absolute, names, language);
    g_hash_table_insert(toolchains->known, g_steal_pointer(&key), entry);
    return entry;
}

/* The outermost runs the tests of all that lies in it, unless its tool leaves inner ones alone. */
Toolchain toolchains_find(Toolchains *toolchains, const Language *language, const char *path)
{
    Toolchain found = {0};
    for (const char *end = path; end; end = strchr(end + 1, '/')) {
        g_autofree char *folder = g_strndup(path, end - path);
        const json_t *entry = look_in(toolchains, language, folder);
        if (!entry)
            continue;
        found = (Toolchain){g_intern_string(folder), json_text_at(entry, "build"),
                            json_text_at(entry, "test")};
        if (!json_object_get(entry, "nearest"))
            break;
    }
    return found;
}
