#include "engine/scope.h"

#include "base/files.h"
#include "mutate/language.h"
#include "source/glob.h"
#include "source/tree.h"

/* A path from the command line, or a glob from `include`. */
typedef struct {
    char *text; /* as the user wrote it */
    char *path; /* relative to the root */
    GRegex *glob;
    guint lines[2];
    bool has_matched;
} Selector;

static void selector_free(gpointer data)
{
    Selector *selector = data;
    g_free(selector->text);
    g_free(selector->path);
    g_clear_pointer(&selector->glob, g_regex_unref);
    g_free(selector);
}

static void choice_free(gpointer choice)
{
    g_clear_pointer(&((Choice *)choice)->lines, g_array_unref);
    g_free(choice);
}

/* The path without its `:FROM-TO`, if it has one. */
static char *take_lines(const char *text, guint lines[2])
{
    g_autoptr(GRegex) range =
        g_regex_new("^(.+):(\\d{1,9})(?:-(\\d{1,9}))?$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_file_test(text, G_FILE_TEST_EXISTS) || !g_regex_match(range, text, 0, &match))
        return g_strdup(text);
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    lines[0] = g_ascii_strtoull(parts[2], NULL, 10);
    lines[1] = parts[3] ? g_ascii_strtoull(parts[3], NULL, 10) : lines[0];
    return g_strdup(parts[1]);
}

static Selector *add_selector(GPtrArray *selectors, const char *text)
{
    Selector *selector = g_new0(Selector, 1);
    *selector = (Selector){.text = g_strdup(text), .lines = {1, G_MAXUINT}};
    g_ptr_array_add(selectors, selector);
    return selector;
}

static bool compile_glob(Selector *selector, GError **error)
{
    selector->glob = glob_compile((const char *[]){selector->path, NULL}, error);
    return selector->glob != NULL;
}

static bool add_path(GPtrArray *selectors, const Config *config, const char *text, GError **error)
{
    Selector *selector = add_selector(selectors, text);
    g_autofree char *name = take_lines(text, selector->lines);
    g_autofree char *real = path_resolve(name);
    g_autofree char *current = path_resolve(".");
    g_autofree char *absolute = real ? g_strdup(real) : g_canonicalize_filename(name, current);
    selector->path = g_strdup(path_below(config->root, absolute));
    if (!real && !strpbrk(name, "*?[{"))
        return fail(error, FAULT_USAGE, "there is no file or folder '%s'", name);
    if (!selector->path)
        return fail(error, FAULT_USAGE, "'%s' lies outside the project %s. Run sabot from its own",
                    name, config->root);
    if (selector->lines[0] == 0 || selector->lines[0] > selector->lines[1])
        return fail(error, FAULT_USAGE, "'%s' has no lines: write FROM-TO, counting from 1", text);
    return real || compile_glob(selector, error);
}

static bool add_includes(GPtrArray *selectors, const Config *config, GError **error)
{
    g_auto(GStrv) globs = config_list(config, OPTION_INCLUDE);
    FOR_EACH_STRING (glob, globs) {
        Selector *selector = add_selector(selectors, glob);
        selector->path = g_strdup(g_str_has_prefix(glob, "./") ? glob + 2 : glob);
        if (!compile_glob(selector, error))
            return false;
    }
    return true;
}

/* A folder of scripts holds sources once the user names it. Tests do only by their own names. */
static bool selects(const Selector *selector, const Entry *entry, const Language *language)
{
    if (selector->glob)
        return glob_matches(selector->glob, entry->path) &&
               !glob_matches(language->tests, entry->path);
    const char *below = *selector->path ? path_below(selector->path, entry->path) : entry->path;
    return below && !entry->git_ignored && language_is_source(language, below);
}

static Choice *choose(const Entry *entry, GPtrArray *selectors, const GRegex *excluded)
{
    const Language *language = entry->kind == ENTRY_FILE ? language_of_file(entry->path) : NULL;
    if (!language || !g_utf8_validate(entry->path, -1, NULL))
        return NULL;
    bool is_excluded = glob_matches(excluded, entry->path);
    Choice choice = {entry->path, false, NULL};
    FOR_EACH (Selector, selector, selectors) {
        bool is_named = same(selector->path, entry->path);
        if (!is_named && (is_excluded || !selects(selector, entry, language)))
            continue;
        selector->has_matched = true;
        choice.is_named |= is_named;
        if (!choice.lines)
            choice.lines = g_array_new(FALSE, FALSE, sizeof(guint));
        g_array_append_vals(choice.lines, selector->lines, 2);
    }
    return choice.lines ? g_memdup2(&choice, sizeof choice) : NULL;
}

static bool check_matched(const Config *config, const Selector *selector, bool is_setting,
                          GError **error)
{
    if (selector->has_matched)
        return true;
    if (is_setting)
        return fail(error, FAULT_USAGE,
                    "%s: '%s' in `include` matches no file to mutate. Globs start from %s, and "
                    "`**/` stands for any folders",
                    config->origins[OPTION_INCLUDE], selector->text, config->root);
    if (*selector->text)
        return fail(
            error, FAULT_USAGE,
            "'%s' has no file to mutate. `sabot show files python` lists those that there are",
            selector->text);
    return fail(error, FAULT_USAGE,
                "found no source file to mutate in %s. Run sabot in the project's folder, or name "
                "the files: `sabot run PATH`",
                config->root);
}

GPtrArray *scope_choose(const Config *config, const GPtrArray *entries, char *const *paths,
                        GError **error)
{
    g_autoptr(GPtrArray) selectors = g_ptr_array_new_with_free_func(selector_free);
    FOR_EACH_STRING (path, paths) {
        if (!add_path(selectors, config, path, error))
            return NULL;
    }
    bool are_settings = !selectors->len;
    if (are_settings && !add_includes(selectors, config, error))
        return NULL;
    if (!selectors->len) {
        add_selector(selectors, "")->path = g_strdup("");
        are_settings = false;
    }
    g_autoptr(GRegex) excluded = config_globs(config, OPTION_EXCLUDE);
    g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func(choice_free);
    FOR_EACH (const Entry, entry, entries) {
        Choice *choice = choose(entry, selectors, excluded);
        if (choice)
            g_ptr_array_add(choices, choice);
    }
    FOR_EACH (const Selector, selector, selectors) {
        if (!check_matched(config, selector, are_settings, error))
            return NULL;
    }
    return g_steal_pointer(&choices);
}

bool choice_has_line(const Choice *choice, guint line)
{
    for (guint i = 0; i < choice->lines->len; i += 2) {
        if (g_array_index(choice->lines, guint, i) <= line &&
            line <= g_array_index(choice->lines, guint, i + 1))
            return true;
    }
    return false;
}
