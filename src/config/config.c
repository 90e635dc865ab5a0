#include "config/config.h"

#include "base/files.h"
#include "config/entries.h"
#include "config/root.h"
#include "source/glob.h"

static bool store(Config *config, const char *key, json_t *value, const char *origin,
                  GError **error)
{
    const Option *kind = option_of_value(key, error);
    if (!kind || !option_check(kind, value, error))
        return false;
    const Option *option = option_find(key, NULL);
    OptionId id = option - options;
    if (kind == &options[OPTION_FOLDER] && !path_stays_inside(json_string_value(value)))
        return fail(error, FAULT_USAGE, "'%s' must lie inside the project", key);
    if (option->type == TYPE_SECTIONS) {
        g_auto(GStrv) parts = g_strsplit(key, ".", 3);
        g_autoptr(json_t) section = json_pack("{s{sO}}", parts[1], parts[2], value);
        json_object_update_recursive(config->values[id], section);
    } else if (option->type == TYPE_TABLE) {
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
    const Option *option = option_of_value(key, NULL);
    g_autoptr(json_t) value = option ? option_parse(option, text) : NULL;
    return config_set(config, key, value, origin, error);
}

/* In YAML, on a command line and in other tools' files, text may stand for any value. */
static bool set_entries(Config *config, const json_t *entries, bool is_lenient, GError **error)
{
    size_t i;
    const json_t *entry;
    json_array_foreach (entries, i, entry) {
        const char *key = json_text_at(entry, "key");
        const char *origin = json_text_at(entry, "origin");
        const char *text = is_lenient ? json_text_at(entry, "value") : NULL;
        if (text ? !config_set_text(config, key, text, origin, error)
                 : !config_set(config, key, json_object_get(entry, "value"), origin, error))
            return false;
    }
    return true;
}

static bool move_root(Config *config, const char *path, const char *way, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
    g_autofree char *named = g_canonicalize_filename(way, absolute);
    char *root = path_resolve(named);
    if (!root)
        return fail(error, FAULT_USAGE, "%s: there is no folder %s", config->file, named);
    g_free(config->root);
    config->root = root;
    return true;
}

static bool read_file(Config *config, const char *path, const json_t *flags, GError **error)
{
    g_autoptr(json_t) entries = entries_read(path, config->file, error);
    if (!entries)
        return false;
    config->dialect = dialect_of(path, entries);
    size_t i;
    json_t *flag;
    json_array_foreach (flags, i, flag) {
        if (dialect_has_key(config->dialect, json_text_at(flag, "key")))
            json_array_append(entries, flag);
    }
    const char *way = config->dialect == DIALECT_BOUGH ? dialect_root(entries) : NULL;
    g_autoptr(json_t) own = dialect_translate(config->dialect, entries, error);
    return own && (!way || move_root(config, path, way, error)) &&
           set_entries(config, own, config->dialect != DIALECT_SABOT || path_is_yaml(path), error);
}

Config *config_load(const char *file, const json_t *flags, GError **error)
{
    g_autoptr(Config) config = g_new0(Config, 1);
    config->usual_env = json_object();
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
    config->file = file ? g_utf8_make_valid(file, -1) : settings_file_in(config->root);
    g_autofree char *path = file ? g_strdup(file) : path_join(config->root, config->file);
    return !config->file || read_file(config, path, flags, error) ? g_steal_pointer(&config) : NULL;
}

Config *config_for_suite(const Config *config, const char *suite)
{
    Config *copy = g_new0(Config, 1);
    copy->root = g_strdup(config->root);
    copy->usual_env = json_copy(config->usual_env);
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        copy->values[id] = json_deep_copy(config->values[id]);
        copy->origins[id] = g_strdup(config->origins[id]);
    }
    const char *key;
    json_t *value;
    json_object_foreach (suite ? json_object_get(config->values[OPTION_SUITE], suite) : NULL, key,
                         value)
        config_set(copy, key, value, config->origins[OPTION_SUITE], NULL);
    return copy;
}

void config_free(Config *config)
{
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        json_decref(config->values[id]);
        g_free(config->origins[id]);
    }
    json_decref(config->usual_env);
    g_free(config->file);
    g_free(config->root);
    g_free(config);
}

void config_reset(Config *config, OptionId id)
{
    g_autoptr(json_t) usual = json_loads(options[id].default_value, JSON_DECODE_ANY, NULL);
    config_set(config, options[id].key, usual, ORIGIN_DEFAULT, NULL);
}

void config_drop_sampling(Config *config)
{
    const OptionId ids[] = {OPTION_SINCE,       OPTION_MAX_MUTANTS,
                            OPTION_PER_FILE,    OPTION_PER_FILE_PER_CATEGORY,
                            OPTION_TIME_BUDGET, OPTION_SHARD};
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++)
        config_reset(config, ids[i]);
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

bool config_is_from_flag(const Config *config, OptionId id)
{
    return g_str_has_prefix(config->origins[id], "--");
}

char *config_path_at(const Config *config, OptionId id)
{
    const char *path = config_text(config, id);
    g_autofree char *current = path_resolve(".");
    if (path && config_is_from_flag(config, id) && path[0] != '~')
        return g_canonicalize_filename(path, current);
    return path ? config_path(config, path) : NULL;
}

json_t *config_deciding(const Config *config)
{
    json_t *settings = json_object();
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        if (options[id].decides)
            json_object_set(settings, options[id].key, config->values[id]);
    }
    return settings;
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
    g_autoptr(json_t) entries = json_array();
    entries_add_tree(entries, "", settings, origin);
    return set_entries(config, entries, false, error);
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

bool config_settle_runner(Config *config, const char *runner, const char *hindrance, GError **error)
{
    const char *wanted = config_text(config, OPTION_RUNNER);
    if (same(wanted, runner))
        return !hindrance ||
               fail(error, FAULT_USAGE, "the %s runner cannot be used: %s", runner, hindrance);
    /* Any other may be meant for another part of the project. */
    return same(wanted, "command") ||
           config_set_text(config, "runner", hindrance ? "command" : runner, ORIGIN_DETECTED,
                           error);
}
