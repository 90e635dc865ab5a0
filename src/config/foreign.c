#include "config/foreign.h"

#include "base/files.h"
#include "base/text.h"
#include "config/config.h"
#include "config/entries.h"

/* A regular expression for a key, and sabot's key for it; NULL for one that is read apart. */
typedef struct {
    const char *from, *to;
} Renaming;

static const Renaming bough_keys[] = {
    {"include", "copied"},
    {"exclude", "not_copied"},
    {"workers|threads|env\\..+|find\\.(number|number_per_file|factors)", "\\0"},
    {"lang\\.\\w+\\.(include|exclude)", "\\0"},
    {"(lang\\.\\w+\\.skip)\\.query", "\\1"},
    {"base_root_dir|(init|reset|test)\\.(cmd|env\\..+)", NULL},
    {"((init|reset|test)\\.)?(pwd|timeout\\.(absolute|relative))", NULL},
    {0},
};

static const Renaming ruinator_keys[] = {
    {"ruinator\\.(test_command|timeout_seconds|seed|survivor_reruns)", "\\1"},
    {"ruinator\\.scope\\.(include|exclude)", "\\1"},
    {"ruinator\\.scope\\.coverage_file", "coverage_files"},
    {"ruinator\\.selection\\.(categories|languages|max_mutants|per_file_per_category)", "\\1"},
    {"ruinator\\.(llm\\.provider)", "\\1"},
    {0},
};

/* For the nearest spelling. */
static const char *const usual_bough_keys[] = {"base_root_dir",
                                               "include",
                                               "exclude",
                                               "workers",
                                               "threads",
                                               "init.cmd",
                                               "reset.cmd",
                                               "test.cmd",
                                               "pwd",
                                               "timeout.absolute",
                                               "timeout.relative",
                                               "lang.ID.include",
                                               "lang.ID.exclude",
                                               "lang.ID.skip.query",
                                               "find.number",
                                               "find.number_per_file",
                                               "find.factors",
                                               NULL};
static const char *const usual_ruinator_keys[] = {"ruinator.test_command",
                                                  "ruinator.timeout_seconds",
                                                  "ruinator.seed",
                                                  "ruinator.survivor_reruns",
                                                  "ruinator.scope.include",
                                                  "ruinator.scope.exclude",
                                                  "ruinator.scope.coverage_file",
                                                  "ruinator.selection.categories",
                                                  "ruinator.selection.languages",
                                                  "ruinator.selection.max_mutants",
                                                  "ruinator.selection.per_file_per_category",
                                                  "ruinator.llm.provider",
                                                  NULL};

char *settings_file_in(const char *folder)
{
    const char *stems[] = {"bough.config.", ".bough.", ".config/bough.", NULL};
    const char *extensions[] = {"toml", "yaml", "yml", "json", NULL};
    if (path_has(folder, CONFIG_NAME))
        return g_strdup(CONFIG_NAME);
    FOR_EACH_STRING (stem, stems) {
        FOR_EACH_STRING (extension, extensions) {
            g_autofree char *name = g_strconcat(stem, extension, NULL);
            if (path_has(folder, name))
                return g_steal_pointer(&name);
        }
    }
    return path_has(folder, "ruinator.toml") ? g_strdup("ruinator.toml") : NULL;
}

/* The last entry with that key. */
static const json_t *entry_at(const json_t *entries, const char *key)
{
    for (size_t i = json_array_size(entries); i-- > 0;) {
        if (same(json_text_at(json_array_get(entries, i), "key"), key))
            return json_array_get(entries, i);
    }
    return NULL;
}

Dialect dialect_of(const char *path, const json_t *entries)
{
    g_autofree char *name = g_path_get_basename(path);
    const char *first = json_text_at(json_array_get(entries, 0), "key");
    if (same(name, "ruinator.toml") || (first && g_str_has_prefix(first, "ruinator.")))
        return DIALECT_RUINATOR;
    bool is_bough = text_matches("^\\.?bough\\.", name) || entry_at(entries, "test.cmd");
    return is_bough && !same(name, CONFIG_NAME) ? DIALECT_BOUGH : DIALECT_SABOT;
}

/* False for a key that the tool does not have. */
static bool rename_key(Dialect dialect, const char *key, char **renamed)
{
    for (const Renaming *each = dialect == DIALECT_BOUGH ? bough_keys : ruinator_keys;
         dialect != DIALECT_SABOT && each->from; each++) {
        g_autofree char *whole = g_strdup_printf("^(?:%s)\\z", each->from);
        g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
        if (!g_regex_match(regex, key, 0, NULL))
            continue;
        *renamed = each->to ? g_regex_replace(regex, key, -1, 0, each->to, 0, NULL) : NULL;
        return true;
    }
    return false;
}

bool dialect_has_key(Dialect dialect, const char *key)
{
    g_autofree char *renamed = NULL;
    return rename_key(dialect, key, &renamed);
}

const char *dialect_root(const json_t *entries)
{
    return json_text_at(entry_at(entries, "base_root_dir"), "value");
}

static const json_t *phase_entry(const json_t *entries, const char *phase, const char *key,
                                 bool may_be_general)
{
    g_autofree char *own = g_strconcat(phase, ".", key, NULL);
    const json_t *entry = entry_at(entries, own);
    return entry || !may_be_general ? entry : entry_at(entries, key);
}

static char *quoted_value(const json_t *entry)
{
    const json_t *value = json_object_get(entry, "value");
    g_autofree char *text = json_is_string(value) ? g_strdup(json_string_value(value))
                                                  : json_dumps(value, JSON_ENCODE_ANY);
    return text_command((char *[]){text, NULL});
}

/* What is set for one phase alone becomes part of its command. */
static void translate_phase(const json_t *entries, const char *phase, const char *key, json_t *out)
{
    const json_t *command = phase_entry(entries, phase, "cmd", false);
    const json_t *folder = phase_entry(entries, phase, "pwd", true);
    const json_t *limit = phase_entry(entries, phase, "timeout.absolute", false);
    const char *words = json_text_at(command, "value");
    if (!words)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *path = folder ? quoted_value(folder) : NULL;
    if (path && !same(path, "."))
        g_string_append_printf(text, "cd %s && ", path);
    g_autofree char *prefix = g_strconcat(phase, ".env.", NULL);
    size_t i;
    const json_t *entry;
    json_array_foreach (entries, i, entry) {
        const char *name = json_text_at(entry, "key");
        if (!g_str_has_prefix(name, prefix))
            continue;
        g_autofree char *variable = text_command((char *[]){(char *)name + strlen(prefix), NULL});
        g_autofree char *value = quoted_value(entry);
        if (same(json_text_at(entry, "value"), ""))
            g_string_append_printf(text, "unset %s && ", variable);
        else
            g_string_append_printf(text, "export %s=%s && ", variable, value);
    }
    g_autofree char *seconds = limit && !same(phase, "test") ? quoted_value(limit) : NULL;
    g_autofree char *quoted = g_shell_quote(words);
    if (seconds)
        g_string_append_printf(text, "timeout %s sh -c %s", seconds, quoted);
    else
        g_string_append(text, words);
    entries_add(out, key, json_string(text->str), json_text_at(command, "origin"));
}

static void copy_entry(const json_t *entry, const char *key, json_t *out)
{
    if (entry)
        entries_add(out, key, json_incref(json_object_get(entry, "value")),
                    json_text_at(entry, "origin"));
}

static void translate_bough(const json_t *entries, json_t *out)
{
    translate_phase(entries, "init", "setup_command", out);
    translate_phase(entries, "reset", "reset_command", out);
    translate_phase(entries, "test", "test_command", out);
    copy_entry(phase_entry(entries, "test", "timeout.absolute", true), "timeout_seconds", out);
    copy_entry(phase_entry(entries, "test", "timeout.relative", true), "timeout_factor", out);
    /* bough mutates only the languages that have a table. */
    json_t *languages = NULL;
    size_t i;
    const json_t *entry;
    json_array_foreach (entries, i, entry) {
        g_auto(GStrv) parts = g_strsplit(json_text_at(entry, "key"), ".", -1);
        if (!same(parts[0], "lang") || !same(parts[2], "include"))
            continue;
        if (!languages)
            entries_add(out, "languages", languages = json_array(), json_text_at(entry, "origin"));
        json_array_append_new(languages, json_string(parts[1]));
    }
}

json_t *dialect_translate(Dialect dialect, const json_t *entries, GError **error)
{
    if (dialect == DIALECT_SABOT)
        return json_incref((json_t *)entries);
    g_autoptr(json_t) out = json_array();
    if (dialect == DIALECT_RUINATOR)
        entries_add(out, "survivor_reruns", json_integer(3), "ruinator's default");
    if (dialect == DIALECT_BOUGH) {
        g_autoptr(json_t) find =
            json_pack("{si si s[ss]}", "number", 1, "number_per_file", 1, "factors",
                      "EncompasingMissedMutationsCount", "TSNodeDepth");
        entries_add_tree(out, "find", find, "bough's default");
    }
    size_t i;
    const json_t *entry;
    json_array_foreach (entries, i, entry) {
        const char *key = json_text_at(entry, "key");
        g_autofree char *renamed = NULL;
        if (!rename_key(dialect, key, &renamed)) {
            fail(error, FAULT_USAGE, "%s: unknown key '%s'. Did you mean '%s'?",
                 json_text_at(entry, "origin"), key,
                 text_nearest(key,
                              dialect == DIALECT_BOUGH ? usual_bough_keys : usual_ruinator_keys));
            return NULL;
        }
        if (renamed)
            copy_entry(entry, renamed, out);
    }
    if (dialect == DIALECT_BOUGH)
        translate_bough(entries, out);
    return g_steal_pointer(&out);
}
