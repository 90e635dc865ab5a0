#include "mutate/language.h"

#include "base/embedded.h"
#include "base/text.h"
#include "base/yaml_reader.h"
#include "source/glob.h"

static GRegex *read_globs(const json_t *data, const char *key)
{
    g_auto(GStrv) globs = json_to_strings(json_object_get(data, key));
    return glob_compile((const char *const *)globs, NULL);
}

static Language *language_load(const EmbeddedFile *file)
{
    g_autoptr(GError) error = NULL;
    Language *language = g_new0(Language, 1);
    json_t *data = language->data = yaml_read(file->path, file->text, &error);
    g_assert_no_error(error);
    language->name = json_text_at(data, "language");
    language->comment = json_text_at(data, "comment");
    language->grammar = syntax_grammar(language->name);
    language->files = read_globs(data, "files");
    language->tests = read_globs(data, "tests");
    language->not_sources = read_globs(data, "not_sources");
    const char *declaration = json_text_at(data, "encoding_declaration");
    if (declaration)
        language->encoding_declaration = g_regex_new(declaration, G_REGEX_RAW, 0, NULL);
    language->rules = g_ptr_array_new();
    return language;
}

const GPtrArray *languages_all(void)
{
    static GPtrArray *languages;
    if (!languages) {
        languages = g_ptr_array_new();
        for (const EmbeddedFile *file = embedded_files; file->path; file++) {
            if (g_str_has_prefix(file->path, "languages/"))
                g_ptr_array_add(languages, language_load(file));
        }
    }
    return languages;
}

Language *language_named(const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (Language, language, languages_all()) {
        if (same(name, language->name) || same(name, json_text_at(language->data, "short_name")))
            return language;
        g_ptr_array_add(names, (gpointer)language->name);
    }
    g_ptr_array_add(names, NULL);
    fail(error, FAULT_USAGE, "unknown language '%s'. Did you mean '%s'?", name,
         text_nearest(name, (const char *const *)names->pdata));
    return NULL;
}

Language *language_of_file(const char *path)
{
    FOR_EACH (Language, language, languages_all()) {
        if (glob_matches(language->files, path))
            return language;
    }
    return NULL;
}

bool language_is_source(const Language *language, const char *path)
{
    return glob_matches(language->files, path) && !glob_matches(language->tests, path) &&
           !glob_matches(language->not_sources, path);
}

GStrv languages_operators(void)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    FOR_EACH (const Language, language, languages_all()) {
        size_t i;
        const json_t *operator_data;
        json_array_foreach (json_object_get(language->data, "operators"), i, operator_data)
            g_strv_builder_add(names, json_text_at(operator_data, "name"));
    }
    return g_strv_builder_end(names);
}

static void add_operator(Language *language, Query *query, const json_t *operator_data)
{
    size_t i;
    const json_t *data;
    json_array_foreach (json_object_get(operator_data, "rules"), i, data) {
        Rule *rule = g_new(Rule, 1);
        *rule = (Rule){
            .operator_name = g_intern_string(json_text_at(operator_data, "name")),
            .category = g_intern_string(json_text_at(operator_data, "category")),
            .replacements = json_object_get(data, "replacement"),
            .swaps = json_object_get(data, "swap"),
            .separator = json_text_at(data, "separator"),
        };
        g_ptr_array_add(language->rules, rule);
        query_add(query, json_text_at(data, "query"), rule);
    }
}

const Query *language_query(Language *language, GError **error)
{
    if (language->query)
        return language->query;
    g_autoptr(Query) query = query_new(language->grammar);
    query_add(query, json_text_at(language->data, "definitions"), NULL);
    query_add(query, json_text_at(language->data, "skip"), NULL);
    size_t i;
    const json_t *operator_data;
    json_array_foreach (json_object_get(language->data, "operators"), i, operator_data)
        add_operator(language, query, operator_data);
    if (query_compile(query, error))
        language->query = g_steal_pointer(&query);
    return language->query;
}
