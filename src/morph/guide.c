#include "morph/guide.h"

#include "base/embedded.h"
#include "base/files.h"
#include "base/yaml_reader.h"
#include "source/tree.h"

static const char *text_of_file(const char *name)
{
    g_autofree char *path = g_strdup_printf("languages/morph/%s.yaml", name);
    return embedded_text(path);
}

static const char *grammar_of(const Language *language)
{
    const char *own = json_text_at(language->data, "grammar");
    return own ? own : language->name;
}

bool guide_exists(const Language *language)
{
    return text_of_file(grammar_of(language)) != NULL;
}

static void add_rule(Guide *guide, const json_t *rule)
{
    g_autoptr(GError) error = NULL;
    const char *pattern = json_text_at(rule, "find");
    Finder *finder = pattern ? finder_new(pattern, &error) : NULL;
    g_assert_no_error(error);
    if (finder)
        g_ptr_array_add(guide->finders, finder);
    query_add(guide->query, json_text_at(rule, "query"), finder);
}

static void add_file(Guide *guide, const char *name)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) own = yaml_read(name, text_of_file(name), &error);
    g_assert_no_error(error);
    g_auto(GStrv) others = json_to_strings(json_object_get(own, "with"));
    FOR_EACH_STRING (other, others)
        add_file(guide, other);
    size_t i;
    const json_t *rule;
    json_array_foreach (json_object_get(own, "rules"), i, rule)
        add_rule(guide, rule);
    json_object_update(guide->data, own);
}

static GRegex *regex_at(const Guide *guide, const char *key)
{
    const char *pattern = json_text_at(guide->data, key);
    g_autoptr(GError) error = NULL;
    GRegex *regex =
        pattern ? g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, &error) : NULL;
    g_assert_no_error(error);
    return regex;
}

Guide *guide_new(const Language *language)
{
    Guide *guide = g_new(Guide, 1);
    *guide = (Guide){language,
                     json_object(),
                     query_new(language->grammar),
                     g_ptr_array_new_with_free_func((GDestroyNotify)finder_free),
                     .keywords = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .escapes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    add_file(guide, grammar_of(language));
    g_autoptr(GError) error = NULL;
    query_compile(guide->query, language->name, &error);
    g_assert_no_error(error);
    guide->unrenamed = regex_at(guide, "unrenamed");
    guide->unsure_condition = regex_at(guide, "unsure_condition");
    guide->unsure_sequel = regex_at(guide, "unsure_sequel");
    guide->directive = regex_at(guide, "directive");
    return guide;
}

void guide_free(Guide *guide)
{
    json_decref(guide->data);
    query_free(guide->query);
    g_ptr_array_unref(guide->finders);
    g_regex_unref(guide->unrenamed);
    g_clear_pointer(&guide->unsure_condition, g_regex_unref);
    g_clear_pointer(&guide->unsure_sequel, g_regex_unref);
    g_clear_pointer(&guide->directive, g_regex_unref);
    g_hash_table_unref(guide->keywords);
    g_hash_table_unref(guide->escapes);
    g_free(guide);
}

static void collect(const GRegex *regex, const char *text, GHashTable *names)
{
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_hash_table_add(names, g_match_info_fetch(match, 1));
}

/* By their text, so that a doctest counts, and a file that does not parse. */
void guide_read_calls(Guide *guide, const char *root, const GPtrArray *entries)
{
    g_autoptr(GRegex) keywords = regex_at(guide, "keywords");
    g_autoptr(GRegex) escapes = regex_at(guide, "escapes");
    FOR_EACH (const Entry, entry, entries) {
        g_autofree char *path = path_join(root, entry->path);
        g_autofree char *text = NULL;
        if (!keywords || language_of_file(entry->path) != guide->language ||
            !g_file_get_contents(path, &text, NULL, NULL))
            continue;
        collect(keywords, text, guide->keywords);
        if (escapes)
            collect(escapes, text, guide->escapes);
    }
}

typedef struct {
    void (*visit)(Match *match, void *data);
    void *data;
} Visitor;

static void on_match(Match *match, void *data)
{
    const Visitor *visitor = data;
    Span site;
    if (!match->tag) {
        visitor->visit(match, visitor->data);
        return;
    }
    match_span(match, "site", &site);
    match->count = 0;
    for (guint from = site.start; finder_next(match->tag, site, &from, match, &(Span){0});
         match->count = 0)
        visitor->visit(match, visitor->data);
}

void guide_run(const Guide *guide, const Source *source, TSNode root,
               void (*visit)(Match *match, void *data), void *data)
{
    query_run(guide->query, source, root, on_match, &(Visitor){visit, data});
}

const char *guide_usual_build(const Guide *guide, const char *folder)
{
    size_t i;
    const json_t *entry;
    json_array_foreach (json_object_get(guide->data, "builds"), i, entry) {
        const char *file = json_text_at(entry, "file");
        const char *pattern = json_text_at(entry, "has");
        if (!file || file_matches(folder, file, pattern ? pattern : ""))
            return json_text_at(entry, "build");
    }
    return NULL;
}
