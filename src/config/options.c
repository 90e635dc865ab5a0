#include "config/options.h"

#include "base/text.h"
#include "config/toml_shim.h"
#include "mutate/language.h"
#include "source/glob.h"

const Option options[] = {
#define X(symbol, name, kind, ...) {.key = name, .type = kind, .default_value = __VA_ARGS__},
    OPTIONS(X)
#undef X
};

const Option *option_find(const char *key, GError **error)
{
    const char *keys[OPTION_COUNT + 1] = {0};
    for (const Option *option = options; option < options + OPTION_COUNT; option++) {
        bool is_table = option->type == TYPE_TABLE || option->type == TYPE_SECTIONS;
        bool is_member = is_table && g_str_has_prefix(key, option->key) &&
                         g_str_has_prefix(key + strlen(option->key), ".");
        if (is_member || (same(key, option->key) && !is_table))
            return option;
        if (same(key, option->key)) {
            fail(error, FAULT_USAGE, "'%s' is a table: write %s.NAME%s = \"value\"", key, key,
                 option->type == TYPE_TABLE ? "" : ".KEY");
            return NULL;
        }
        keys[option - options] = option->key;
    }
    const char *last_part = strrchr(key, '.');
    fail(error, FAULT_USAGE, "unknown key '%s'. Did you mean '%s'?", key,
         text_nearest(last_part ? last_part + 1 : key, keys));
    return NULL;
}

const Option *option_of_value(const char *key, GError **error)
{
    const Option *option = option_find(key, error);
    if (!option || option->type != TYPE_SECTIONS)
        return option;
    g_auto(GStrv) parts = g_strsplit(key, ".", 3);
    g_auto(GStrv) members = g_strsplit(option->choices, " ", -1);
    bool is_known =
        (option != &options[OPTION_LANG] || language_named(parts[1], error)) &&
        text_choose("key", parts[2] ? parts[2] : "", (const char *const *)members, error) >= 0;
    return is_known && parts[2] ? option_find(parts[2], error) : NULL;
}

static bool check_choice(const Option *option, const char *word, GStrv choices, GError **error)
{
    return g_strv_contains((const char *const *)choices, word) ||
           fail(error, FAULT_USAGE, "'%s' has no value '%s'. Did you mean '%s'?", option->key, word,
                text_nearest(word, (const char *const *)choices));
}

bool shard_parse(const char *text, Shard *shard)
{
    *shard = (Shard){0};
    if (!text || !*text)
        return true;
    if (!text_matches("\\A\\d{1,6}/\\d{1,6}\\z", text))
        return false;
    *shard = (Shard){g_ascii_strtoull(text, NULL, 10),
                     g_ascii_strtoull(strchr(text, '/') + 1, NULL, 10)};
    return 1 <= shard->number && shard->number <= shard->count;
}

static bool check_text(const Option *option, const json_t *value, GError **error)
{
    if (!json_is_string(value))
        return fail(error, FAULT_USAGE, "'%s' takes text in quotes", option->key);
    if (option == &options[OPTION_SHARD] && !shard_parse(json_string_value(value), &(Shard){0}))
        return fail(error, FAULT_USAGE, "'shard' takes K/N, with K from 1 to N, such as 1/4");
    g_auto(GStrv) choices = option->choices ? g_strsplit(option->choices, " ", -1) : NULL;
    return !choices || check_choice(option, json_string_value(value), choices, error);
}

static bool check_list(const Option *option, const json_t *value, GError **error)
{
    g_auto(GStrv) items = json_to_strings(value);
    if (!json_is_array(value) || g_strv_length(items) != json_array_size(value))
        return fail(error, FAULT_USAGE, "'%s' takes a list of texts, such as [\"a\", \"b\"]",
                    option->key);
    if (option->type == TYPE_GLOBS) {
        g_autoptr(GRegex) globs = glob_compile((const char *const *)items, error);
        return globs != NULL;
    }
    g_auto(GStrv) choices = option->choices ? g_strsplit(option->choices, " ", -1) : NULL;
    FOR_EACH_STRING (item, items) {
        if ((choices && !check_choice(option, item, choices, error)) ||
            (option == &options[OPTION_LANGUAGES] && !language_named(item, error)))
            return false;
    }
    return true;
}

static bool check_number(const Option *option, const json_t *value, GError **error)
{
    bool whole = option->type == TYPE_INTEGER;
    if (!(whole ? json_is_integer(value) : json_is_number(value)))
        return fail(error, FAULT_USAGE, "'%s' takes a %snumber%s", option->key,
                    whole ? "whole " : "", json_is_string(value) ? ", not text" : "");
    double number = json_number_value(value);
    return (number >= (double)option->least && number <= (double)option->most) ||
           fail(error, FAULT_USAGE, "'%s' must be from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT,
                option->key, option->least, option->most);
}

bool option_check(const Option *option, const json_t *value, GError **error)
{
    switch (option->type) {
    case TYPE_TEXT:
    case TYPE_TABLE:
    case TYPE_SECTIONS:
        return check_text(option, value, error);
    case TYPE_TIME:
        return (json_is_string(value) &&
                (!json_string_length(value) || text_seconds(json_string_value(value)) > 0)) ||
               fail(error, FAULT_USAGE, "'%s' takes a time such as \"90s\", \"10m\" or \"2h\"",
                    option->key);
    case TYPE_LIST:
    case TYPE_GLOBS:
        return check_list(option, value, error);
    case TYPE_INTEGER:
    case TYPE_NUMBER:
        return check_number(option, value, error);
    case TYPE_FLAG:
        break;
    }
    return json_is_boolean(value) ||
           fail(error, FAULT_USAGE, "'%s' takes true or false, without quotes", option->key);
}

static json_t *split_at_commas(const char *text)
{
    g_auto(GStrv) words = g_regex_split_simple("\\s*,\\s*", text, G_REGEX_RAW, 0);
    return json_from_strings(words);
}

json_t *option_parse(const Option *option, const char *text)
{
    if (option->type == TYPE_TEXT || option->type == TYPE_TABLE || option->type == TYPE_TIME)
        return json_string(text);
    g_autofree char *line = g_strconcat("value = ", text, NULL);
    g_autoptr(json_t) entries = toml_flatten(line, strlen(line));
    json_t *value = json_object_get(json_array_get(entries, 0), "value");
    if ((option->type == TYPE_LIST || option->type == TYPE_GLOBS) && !json_is_array(value))
        return option->flag ? split_at_commas(text) : json_pack("[s]", text);
    return value ? json_incref(value) : json_string(text);
}
