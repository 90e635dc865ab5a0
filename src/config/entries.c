#include "config/entries.h"

#include "base/files.h"
#include "base/yaml_reader.h"
#include "config/toml_shim.h"

void entries_add(json_t *entries, const char *key, json_t *value, const char *origin)
{
    json_array_append_new(entries,
                          json_pack("{ss so ss}", "key", key, "value", value, "origin", origin));
}

void entries_add_tree(json_t *entries, const char *key, json_t *value, const char *origin)
{
    const char *name;
    json_t *member;
    if (!json_is_object(value) && !json_is_null(value))
        entries_add(entries, key, json_incref(value), origin);
    json_object_foreach (value, name, member) {
        g_autofree char *longer = g_strconcat(key, *key ? "." : "", name, NULL);
        entries_add_tree(entries, longer, member, origin);
    }
}

static json_t *from_toml(const char *text, const char *name, GError **error)
{
    g_autoptr(json_t) entries = toml_flatten(text, strlen(text));
    if (!json_is_array(entries)) {
        fail(error, FAULT_USAGE, "%s:%d: %s", name, (int)json_integer_at(entries, "line"),
             json_text_at(entries, "error"));
        return NULL;
    }
    size_t i;
    json_t *entry;
    json_array_foreach (entries, i, entry)
        json_object_set_new(entry, "origin",
                            json_sprintf("%s:%d", name, (int)json_integer_at(entry, "line")));
    return g_steal_pointer(&entries);
}

static json_t *read_json(const char *text, const char *name, GError **error)
{
    json_error_t cause;
    json_t *tree = json_loads(text, 0, &cause);
    if (!tree)
        fail(error, FAULT_USAGE, "%s:%d: %s", name, cause.line, cause.text);
    return tree;
}

json_t *entries_read(const char *path, const char *name, GError **error)
{
    g_autofree char *text = file_read_text(path, name, MEBIBYTE, error);
    bool is_json = g_str_has_suffix(path, ".json");
    if (!text || !(is_json || path_is_yaml(path)))
        return text ? from_toml(text, name, error) : NULL;
    g_autoptr(json_t) tree = is_json ? read_json(text, name, error) : yaml_read(name, text, error);
    if (tree && !json_is_object(tree))
        fail(error, FAULT_USAGE, "%s holds no table of settings", name);
    if (!json_is_object(tree))
        return NULL;
    json_t *entries = json_array();
    entries_add_tree(entries, "", tree, name);
    return entries;
}
