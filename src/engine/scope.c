#include "engine/scope.h"

#include "base/files.h"
#include "source/glob.h"
#include "source/tree.h"

/* A path from the command line, or a glob from `include`. */
typedef struct {
    char *text; /* as the user wrote it */
    char *path; /* relative to the root */
    GRegex *glob;
    guint lines[2];
    const Language *language; /* for a glob from `lang.ID.include` */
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
    g_clear_pointer(&((Choice *)choice)->changed, g_array_unref);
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

static bool add_globs(GPtrArray *selectors, const json_t *globs, const Language *language,
                      GError **error)
{
    g_auto(GStrv) texts = json_to_strings(globs);
    FOR_EACH_STRING (glob, texts) {
        Selector *selector = add_selector(selectors, glob);
        selector->path = g_strdup(g_str_has_prefix(glob, "./") ? glob + 2 : glob);
        selector->language = language;
        if (!compile_glob(selector, error))
            return false;
    }
    return true;
}

typedef struct {
    GPtrArray *selectors;
    GPtrArray *own; /* the selectors of languages that have globs of their own */
    GRegex *excluded;
    GHashTable *excluded_in; /* by the name of a language */
    GHashTable *wanted;      /* the names of languages; empty for all */
    GHashTable *present;     /* the names of those that the project has files of */
    bool takes_tests;
} Scope;

static void scope_clear(Scope *scope)
{
    g_ptr_array_unref(scope->selectors);
    g_ptr_array_unref(scope->own);
    g_regex_unref(scope->excluded);
    g_hash_table_unref(scope->excluded_in);
    g_hash_table_unref(scope->wanted);
    g_hash_table_unref(scope->present);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scope, scope_clear)

static bool read_languages(Scope *scope, const Config *config, GError **error)
{
    const char *id;
    const json_t *table;
    json_object_foreach (config->values[OPTION_LANG], id, table) {
        const Language *language = language_named(id, NULL);
        g_auto(GStrv) excluded = json_to_strings(json_object_get(table, "exclude"));
        g_hash_table_insert(scope->excluded_in, (gpointer)language->name,
                            glob_compile((const char *const *)excluded, NULL));
        if (!add_globs(scope->own, json_object_get(table, "include"), language, error))
            return false;
    }
    g_auto(GStrv) names = config_list(config, OPTION_LANGUAGES);
    FOR_EACH_STRING (name, names)
        g_hash_table_add(scope->wanted, (gpointer)language_named(name, NULL)->name);
    return true;
}

/* A language's own globs may claim a file of any name. Sets `claim` to the one that does. */
static const Language *language_of(const Scope *scope, const char *path, Selector **claim)
{
    const Language *usual = language_of_file(path);
    const Language *sharer = language_sharing(path);
    FOR_EACH (Selector, selector, scope->own) {
        /* A glob for all that is in a folder is not meant to take in the files of other languages.
         */
        bool may_claim =
            !selector->language->grammar || selector->language == sharer ||
            (usual ? usual->name == selector->language->name
                   : !g_str_has_suffix(selector->path, "*") && strchr(selector->path, '.'));
        if (may_claim && glob_matches(selector->glob, path))
            return language_for((*claim = selector)->language, path);
    }
    return sharer && g_hash_table_contains(scope->present, sharer->name) ? sharer : usual;
}

static bool has_own_globs(const Scope *scope, const Language *language)
{
    FOR_EACH (const Selector, selector, scope->own) {
        if (selector->language->name == language->name)
            return true;
    }
    return false;
}

/* A folder of scripts holds sources once the user names it. Tests do only by their own names. */
static bool selects(const Scope *scope, const Selector *selector, const Entry *entry,
                    const Language *language, bool is_claimed)
{
    bool is_test = language_is_test(language, entry->path);
    if (selector->glob)
        return glob_matches(selector->glob, entry->path) &&
               (!is_test || (scope->takes_tests && !entry->git_ignored));
    const char *below = *selector->path ? path_below(selector->path, entry->path) : entry->path;
    return below && !entry->git_ignored &&
           ((is_test && scope->takes_tests) ||
            (is_claimed ? !is_test : language_is_source(language, below)));
}

static Choice *choose(const Scope *scope, const Entry *entry)
{
    Selector *claim = NULL;
    const Language *language =
        entry->kind == ENTRY_FILE ? language_of(scope, entry->path, &claim) : NULL;
    if (claim)
        claim->has_matched = true;
    if (!language || !g_utf8_validate(entry->path, -1, NULL))
        return NULL;
    bool is_listed = g_hash_table_contains(scope->wanted, language->name);
    const GRegex *excluded = g_hash_table_lookup(scope->excluded_in, language->name);
    bool is_excluded = glob_matches(scope->excluded, entry->path) ||
                       (excluded && glob_matches(excluded, entry->path)) ||
                       (!claim && has_own_globs(scope, language)) ||
                       (!is_listed && g_hash_table_size(scope->wanted));
    Choice choice = {entry->path, language, .is_wanted = claim || is_listed};
    FOR_EACH (Selector, selector, scope->selectors) {
        bool is_named = same(selector->path, entry->path);
        if (!is_named && (is_excluded || !selects(scope, selector, entry, language, claim)))
            continue;
        selector->has_matched = true;
        choice.is_named |= is_named;
        choice.is_wanted |= is_named;
        if (!choice.lines)
            choice.lines = array_of(guint);
        g_array_append_vals(choice.lines, selector->lines, 2);
    }
    return choice.lines ? g_memdup2(&choice, sizeof choice) : NULL;
}

static bool check_matched(const Config *config, const GPtrArray *selectors, OptionId setting,
                          GError **error)
{
    FOR_EACH (const Selector, selector, selectors) {
        if (selector->has_matched)
            continue;
        if (setting != OPTION_COUNT)
            return fail(error, FAULT_USAGE,
                        "%s: '%s' in `include` matches no file to mutate. Globs start from %s, and "
                        "`**/` stands for any folders",
                        config->origins[setting], selector->text, config->root);
        if (*selector->text)
            return fail(error, FAULT_USAGE,
                        "'%s' has no file to mutate. `sabot show files LANGUAGE` lists those that "
                        "there are",
                        selector->text);
        return fail(error, FAULT_USAGE,
                    "found no source file to mutate in %s. Run sabot in the project's folder, or "
                    "name the files: `sabot run PATH`",
                    config->root);
    }
    return true;
}

/* Sets `setting` to the option that the selectors come from, if they do. */
static bool add_selectors(Scope *scope, const Config *config, char *const *paths, OptionId *setting,
                          GError **error)
{
    FOR_EACH_STRING (path, paths) {
        if (!add_path(scope->selectors, config, path, error))
            return false;
    }
    if (scope->selectors->len)
        return true;
    if (!add_globs(scope->selectors, config->values[OPTION_INCLUDE], NULL, error))
        return false;
    if (scope->selectors->len)
        *setting = OPTION_INCLUDE;
    else
        add_selector(scope->selectors, "")->path = g_strdup("");
    return true;
}

GPtrArray *scope_choose(const Config *config, const GPtrArray *entries, char *const *paths,
                        Breadth breadth, GError **error)
{
    g_auto(Scope) scope = {g_ptr_array_new_with_free_func(selector_free),
                           g_ptr_array_new_with_free_func(selector_free),
                           config_globs(config, OPTION_EXCLUDE),
                           g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_regex_unref),
                           g_hash_table_new(NULL, NULL),
                           g_hash_table_new(NULL, NULL),
                           breadth.takes_tests};
    OptionId setting = OPTION_COUNT;
    if (!read_languages(&scope, config, error) ||
        !add_selectors(&scope, config, paths, &setting, error))
        return NULL;
    FOR_EACH (const Entry, entry, entries) {
        const Language *language = language_of_file(entry->path);
        if (language && !g_hash_table_contains(scope.present, language->name) &&
            language_is_source(language, entry->path))
            g_hash_table_add(scope.present, (gpointer)language->name);
    }
    g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func(choice_free);
    FOR_EACH (const Entry, entry, entries) {
        Choice *choice = choose(&scope, entry);
        if (choice && (!breadth.only || breadth.only->name == choice->language->name))
            g_ptr_array_add(choices, choice);
        else if (choice)
            choice_free(choice);
    }
    /* bough's files list globs for every extension, which a project need not all have. */
    bool is_sound = (config->dialect == DIALECT_BOUGH ||
                     check_matched(config, scope.own, OPTION_LANG, error)) &&
                    check_matched(config, scope.selectors, setting, error);
    return is_sound ? g_steal_pointer(&choices) : NULL;
}

void scope_narrow(GPtrArray *choices, GHashTable *lines)
{
    for (guint i = choices->len; i-- > 0;) {
        Choice *choice = choices->pdata[i];
        GArray *changed = g_hash_table_lookup(lines, choice->path);
        if (changed && changed->len)
            choice->changed = g_array_ref(changed);
        else
            g_ptr_array_remove_index(choices, i);
    }
}

static bool is_within(const GArray *ranges, guint line)
{
    for (guint i = 0; i < ranges->len; i += 2) {
        if (g_array_index(ranges, guint, i) <= line && line <= g_array_index(ranges, guint, i + 1))
            return true;
    }
    return false;
}

bool choice_has_line(const Choice *choice, guint line)
{
    return is_within(choice->lines, line) && (!choice->changed || is_within(choice->changed, line));
}
