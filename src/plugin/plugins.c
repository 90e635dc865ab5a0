#include "plugin/plugins.h"

#include "base/embedded.h"
#include "base/files.h"
#include "base/text.h"
#include "base/yaml_reader.h"
#include "plugin/proposer.h"

#define ENTRY_POINTS "[sabot.operators]"

typedef struct {
    RuleFile file;
    const char *language; /* interned; NULL for any */
} OwnRules;

struct Plugins {
    GPtrArray *rules;
    GPtrArray *proposers;
};

static void own_rules_free(gpointer data)
{
    OwnRules *own = data;
    g_free(own->file.origin);
    json_decref(own->file.data);
    g_free(own);
}

/* Takes `data`. */
static void add_rules(Plugins *plugins, const char *origin, json_t *data, const Language *language)
{
    OwnRules *own = g_new(OwnRules, 1);
    *own = (OwnRules){{g_strdup(origin), data}, language ? language->name : NULL};
    g_ptr_array_add(plugins->rules, own);
}

static bool check_languages(const json_t *items, GError **error)
{
    size_t i;
    const json_t *item;
    json_array_foreach (items, i, item) {
        const json_t *value = json_object_get(item, "language");
        g_auto(GStrv) names = json_to_strings(value);
        if (json_is_string(value) && !language_named(json_string_value(value), error))
            return false;
        FOR_EACH_STRING (name, names) {
            if (!language_named(name, error))
                return false;
        }
    }
    return true;
}

static bool check_file(json_t *data, const Language **language, GError **error)
{
    const char *keys[] = {"language", "operators", "filters", "skip", NULL};
    const char *key;
    const json_t *value;
    json_object_foreach (data, key, value) {
        if (text_choose("key", key, keys, error) < 0)
            return false;
        if (same(key, "language") ? !json_is_string(value) : !json_is_array(value))
            return fail(error, FAULT_USAGE, "'%s' takes %s", key,
                        same(key, "language") ? "one name" : "a list");
        if (!check_languages(value, error))
            return false;
    }
    const char *name = json_text_at(data, "language");
    *language = name ? language_named(name, error) : NULL;
    return !name || *language;
}

static bool add_yaml(Plugins *plugins, const Config *config, const char *name, GError **error)
{
    g_autofree char *path = config_path(config, name);
    g_autofree char *text = file_read_text(path, name, MEBIBYTE, error);
    g_autoptr(json_t) read = text ? yaml_read(name, text, error) : NULL;
    if (!read)
        return false;
    /* A file may also be just a list of operators, or one. */
    g_autoptr(json_t) data = json_is_array(read) ? json_pack("{sO}", "operators", read)
                             : json_object_get(read, "name")
                                 ? json_pack("{s[O]}", "operators", read)
                                 : json_incref(read);
    const Language *language = NULL;
    if (!json_is_object(data))
        return fail(error, FAULT_USAGE, "%s holds no operators or filters", name);
    if (!check_file(data, &language, error)) {
        g_prefix_error(error, "%s: ", name);
        return false;
    }
    add_rules(plugins, name, g_steal_pointer(&data), language);
    return true;
}

static void add_skips(Plugins *plugins, const char *origin, const json_t *queries,
                      const Language *language)
{
    size_t i;
    json_t *query;
    json_array_foreach (queries, i, query)
        add_rules(plugins, origin,
                  json_pack("{s[{ss sO}]}", "filters", "name", "skip-query", "query", query),
                  language);
}

static bool offers_operators(const Python *python)
{
    g_auto(GStrv) folders = json_to_strings(json_object_get(python->facts, "site_folders"));
    FOR_EACH_STRING (folder, folders) {
        g_auto(GStrv) names = folder_list(folder);
        FOR_EACH_STRING (name, names) {
            g_autofree char *path = path_join(folder, name, "entry_points.txt");
            g_autofree char *text = NULL;
            if (g_str_has_suffix(name, "-info") && g_file_get_contents(path, &text, NULL, NULL) &&
                strstr(text, ENTRY_POINTS))
                return true;
        }
    }
    return false;
}

static void add_program(Plugins *plugins, const char *name, const char *command,
                        const Config *config, Events *events)
{
    Proposer *proposer = proposer_start(name, command, config->root, events);
    if (proposer)
        g_ptr_array_add(plugins->proposers, proposer);
}

Plugins *plugins_load(const Config *config, const Python *python, Events *events, GError **error)
{
    g_autoptr(Plugins) plugins = g_new(Plugins, 1);
    *plugins = (Plugins){g_ptr_array_new_with_free_func(own_rules_free),
                         g_ptr_array_new_with_free_func((GDestroyNotify)proposer_free)};
    add_skips(plugins, config->origins[OPTION_SKIP], config->values[OPTION_SKIP], NULL);
    const char *name;
    const json_t *table;
    json_object_foreach (config->values[OPTION_LANG], name, table) {
        g_autofree char *origin = g_strdup_printf("lang.%s.skip", name);
        add_skips(plugins, origin, json_object_get(table, "skip"), language_named(name, NULL));
    }
    g_auto(GStrv) commands = programs_list(config, OPTION_PLUGINS, PLUGIN_FOLDER);
    FOR_EACH_STRING (command, commands) {
        if (!path_is_yaml(command))
            add_program(plugins, command, command, config, events);
        else if (!add_yaml(plugins, config, command, error))
            return NULL;
    }
    if (python && offers_operators(python)) {
        char *script = (char *)embedded_text("agents/python/entry_points.py");
        g_autofree char *command =
            text_command((char *[]){python->executable, "-B", "-c", script, NULL});
        add_program(plugins, "for the entry points " ENTRY_POINTS, command, config, events);
    }
    return g_steal_pointer(&plugins);
}

void plugins_free(Plugins *plugins)
{
    g_ptr_array_unref(plugins->rules);
    g_ptr_array_unref(plugins->proposers);
    g_free(plugins);
}

GPtrArray *plugins_rule_files(const Plugins *plugins, const Language *language)
{
    GPtrArray *files = g_ptr_array_new();
    FOR_EACH (OwnRules, own, plugins->rules) {
        if (!own->language || own->language == language->name)
            g_ptr_array_add(files, &own->file);
    }
    return files;
}

GArray *plugins_propose(Plugins *plugins, const Source *source)
{
    GArray *proposals = array_of(Proposal);
    FOR_EACH (Proposer, proposer, plugins->proposers)
        proposer_ask(proposer, source, proposals);
    return proposals;
}

void plugins_list_operators(const Plugins *plugins, GPtrArray *operators)
{
    FOR_EACH (const Proposer, proposer, plugins->proposers)
        proposer_list_operators(proposer, operators);
}

GStrv plugins_names(const Plugins *plugins, const char *kind)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(GPtrArray) operators = g_ptr_array_new();
    FOR_EACH (const Language, language, languages_all())
        language_list(language->data, kind, names);
    FOR_EACH (const OwnRules, own, plugins->rules)
        language_list(own->file.data, kind, names);
    g_auto(GStrv) categories = g_strsplit(CATEGORIES, " ", -1);
    if (same(kind, "operators")) {
        plugins_list_operators(plugins, operators);
        FOR_EACH_STRING (category, categories)
            g_ptr_array_add(operators, (gpointer)operator_of_model(category));
    }
    FOR_EACH (const Operator, op, operators)
        g_strv_builder_add(names, op->name);
    return g_strv_builder_end(names);
}
