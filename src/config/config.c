#include "config/config.h"

#include "base/files.h"
#include "config/root.h"
#include "config/toml_shim.h"
#include "source/glob.h"

#include <sys/stat.h>

#define CONFIG_SIZE_LIMIT MEBIBYTE

static bool store(Config *config, const char *key, json_t *value, const char *origin,
                  GError **error)
{
    const Option *option = option_find(key, error);
    if (!option || !option_check(option, value, error))
        return false;
    OptionId id = option - options;
    if (option->type == TYPE_TABLE) {
        const char *member = key + strlen(option->key) + 1;
        if (!*member || strchr(member, '='))
            return fail(error, FAULT_USAGE, "'%s' cannot name a variable", member);
        json_object_set(config->values[id], member, value);
    } else {
        json_decref(config->values[id]);
        config->values[id] = json_incref(value);
    }
    g_free(config->origins[id]);
    config->origins[id] = g_strdup(origin);
    return true;
}

bool config_set(Config *config, const char *key, json_t *value, const char *origin, GError **error)
{
    bool stored = store(config, key, value, origin, error);
    if (!stored)
        g_prefix_error(error, "%s: ", origin);
    return stored;
}

bool config_set_text(Config *config, const char *key, const char *text, const char *origin,
                     GError **error)
{
    const Option *option = option_find(key, NULL);
    g_autoptr(json_t) value = option ? option_parse(option, text) : NULL;
    return config_set(config, key, value, origin, error);
}

static bool read_file(Config *config, const char *path, const char *name, GError **error)
{
    struct stat status;
    if (stat(path, &status) == 0 && status.st_size > CONFIG_SIZE_LIMIT)
        return fail(error, FAULT_USAGE, "%s is over the limit of 1 MiB for settings", name);
    g_autofree char *text = NULL;
    gsize length;
    g_autoptr(GError) cause = NULL;
    if (!g_file_get_contents(path, &text, &length, &cause))
        return fail(error, FAULT_USAGE, "%s", cause->message);
    if (!g_utf8_validate_len(text, length, NULL))
        return fail(error, FAULT_USAGE, "%s is not UTF-8 text, which TOML must be", name);
    g_autoptr(json_t) entries = toml_flatten(text, length);
    if (!json_is_array(entries))
        return fail(error, FAULT_USAGE, "%s:%d: %s", name, (int)json_integer_at(entries, "line"),
                    json_text_at(entries, "error"));
    size_t i;
    const json_t *entry;
    json_array_foreach (entries, i, entry) {
        g_autofree char *origin =
            g_strdup_printf("%s:%d", name, (int)json_integer_at(entry, "line"));
        if (!config_set(config, json_text_at(entry, "key"), json_object_get(entry, "value"), origin,
                        error))
            return false;
    }
    return true;
}

Config *config_load(const char *file, GError **error)
{
    g_autoptr(Config) config = g_new0(Config, 1);
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        config->values[id] = json_loads(options[id].default_value, JSON_DECODE_ANY, NULL);
        config->origins[id] = g_strdup(ORIGIN_DEFAULT);
    }
    g_autofree char *current = path_resolve(".");
    if (!current) {
        fail_errno(error, "cannot find the current folder");
        return NULL;
    }
    config->root = root_find(current, file);
    g_autofree char *usual = path_join(config->root, CONFIG_NAME);
    if (!file && !path_has(config->root, CONFIG_NAME))
        return g_steal_pointer(&config);
    bool read = read_file(config, file ? file : usual, file ? file : CONFIG_NAME, error);
    return read ? g_steal_pointer(&config) : NULL;
}

void config_free(Config *config)
{
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        json_decref(config->values[id]);
        g_free(config->origins[id]);
    }
    g_free(config->root);
    g_free(config);
}

const char *config_text(const Config *config, OptionId id)
{
    const char *text = json_string_value(config->values[id]);
    return *text ? text : NULL;
}

gint64 config_integer(const Config *config, OptionId id)
{
    return json_integer_value(config->values[id]);
}

double config_number(const Config *config, OptionId id)
{
    return json_number_value(config->values[id]);
}

bool config_flag(const Config *config, OptionId id)
{
    return json_is_true(config->values[id]);
}

GStrv config_list(const Config *config, OptionId id)
{
    return json_to_strings(config->values[id]);
}

GRegex *config_globs(const Config *config, OptionId id)
{
    g_auto(GStrv) globs = config_list(config, id);
    return glob_compile((const char *const *)globs, NULL);
}

char *config_path(const Config *config, const char *path)
{
    const char *in_home = path_below("~", path);
    return g_canonicalize_filename(in_home ? in_home : path,
                                   in_home ? g_get_home_dir() : config->root);
}

json_t *config_to_json(const Config *config)
{
    json_t *settings = json_object();
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        /* Variables may hold secrets, and manifests get shared. */
        if (id != OPTION_ENV && !same(config->origins[id], ORIGIN_DEFAULT) &&
            !same(config->origins[id], ORIGIN_DETECTED))
            json_object_set(settings, options[id].key, config->values[id]);
    }
    return settings;
}

bool config_from_json(Config *config, json_t *settings, const char *origin, GError **error)
{
    const char *key;
    json_t *value;
    json_object_foreach (settings, key, value) {
        if (!config_set(config, key, value, origin, error))
            return false;
    }
    return true;
}

/* But for tables, JSON's way of writing these values is also TOML's. */
static void append_value(GString *out, json_t *value)
{
    if (!json_is_object(value)) {
        g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
        g_string_append(out, text);
        return;
    }
    const char *key;
    const char *separator = "";
    json_t *member;
    g_string_append_c(out, '{');
    json_object_foreach (value, key, member) {
        g_autoptr(json_t) name = json_string(key);
        g_string_append(out, separator);
        append_value(out, name);
        g_string_append(out, " = ");
        append_value(out, member);
        separator = ", ";
    }
    g_string_append_c(out, '}');
}

char *config_to_toml(const Config *config, OptionId id)
{
    GString *out = g_string_new(options[id].key);
    g_string_append(out, " = ");
    append_value(out, config->values[id]);
    return g_string_free(out, FALSE);
}
