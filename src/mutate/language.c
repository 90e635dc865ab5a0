#include "mutate/language.h"

#include "base/embedded.h"
#include "base/files.h"
#include "base/text.h"
#include "base/yaml_reader.h"
#include "source/glob.h"

#define HEADER_BYTES 1024

static GPtrArray *languages;
static GHashTable *owners, *sharers; /* by extension */

const char *language_text_at(const json_t *object, const char *key)
{
    const char *text = json_text_at(object, key);
    return same(text, "~") ? NULL : text;
}

/* Most lists grow, and shapes and words are replaced one by one. All else is replaced whole. */
static void inherit(json_t *data, json_t *own)
{
    const char *growing[] = {"tests", "not_sources", "skip", "operators", "filters", NULL};
    const char *key;
    json_t *value;
    json_object_foreach (own, key, value) {
        json_t *old = json_object_get(data, key);
        if (old && g_strv_contains(growing, key))
            json_array_extend(old, value);
        else if (old && (same(key, "shapes") || same(key, "words")))
            json_object_update(old, value);
        else
            json_object_set_new(data, key, json_copy(value));
    }
}

static json_t *read_file(const char *name)
{
    g_autofree char *path = g_strdup_printf("languages/%s.yaml", name);
    g_autoptr(GError) error = NULL;
    json_t *own = yaml_read(path, embedded_text(path), &error);
    g_assert_no_error(error);
    return own;
}

static void add_with_ancestors(json_t *data, const char *name)
{
    g_autoptr(json_t) own = read_file(name);
    g_auto(GStrv) ancestors = json_to_strings(json_object_get(own, "extends"));
    FOR_EACH_STRING (ancestor, ancestors)
        add_with_ancestors(data, ancestor);
    inherit(data, own);
}

static GRegex *read_globs(const json_t *data, const char *key)
{
    g_auto(GStrv) globs = json_to_strings(json_object_get(data, key));
    return glob_compile((const char *const *)globs, NULL);
}

static GRegex *read_regex(const json_t *data, const char *key)
{
    const char *pattern = json_text_at(data, key);
    return pattern ? g_regex_new(pattern, G_REGEX_RAW, 0, NULL) : NULL;
}

static void claim(GHashTable *claims, Language *language, const char *key)
{
    size_t i;
    const json_t *extension;
    json_array_foreach (json_object_get(language->data, key), i, extension)
        g_hash_table_insert(claims, (gpointer)json_string_value(extension), language);
}

static Language *language_load(const char *name, json_t *common)
{
    Language *language = g_new0(Language, 1);
    json_t *data = language->data = json_object();
    inherit(data, common);
    add_with_ancestors(data, name);
    const char *grammar = json_text_at(data, "grammar");
    language->name = g_intern_string(json_text_at(data, "language"));
    language->comment = json_text_at(data, "comment");
    language->grammar = syntax_grammar(grammar ? grammar : language->name);
    language->tests = read_globs(data, "tests");
    language->not_sources = read_globs(data, "not_sources");
    language->generated = read_regex(data, "generated");
    language->preamble = read_regex(data, "preamble");
    language->encodings = (Encodings){read_regex(data, "encoding_declaration"),
                                      language_text_at(data, "other_encoding")};
    claim(owners, language, "extensions");
    claim(sharers, language, "shared_extensions");
    return language;
}

const GPtrArray *languages_all(void)
{
    if (languages)
        return languages;
    languages = g_ptr_array_new();
    owners = g_hash_table_new(g_str_hash, g_str_equal);
    sharers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(json_t) common = read_file("shared/common");
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        const char *below = path_below("languages", file->path);
        g_autofree char *name = below ? g_strndup(below, strcspn(below, ".")) : NULL;
        if (name && !strchr(name, '/'))
            g_ptr_array_add(languages, language_load(name, common));
    }
    return languages;
}

const Language *language_named(const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autofree char *lower =
        g_ascii_strdown(same(name, "c#") || same(name, "C#") ? "cs" : name, -1);
    FOR_EACH (const Language, language, languages_all()) {
        bool is_dialect = json_object_get(language->data, "is_dialect");
        if (!is_dialect && (same(lower, language->name) ||
                            same(lower, json_text_at(language->data, "short_name"))))
            return language;
        g_ptr_array_add(names, (gpointer)language->name);
    }
    g_ptr_array_add(names, NULL);
    fail(error, FAULT_USAGE, "unknown language '%s'. Did you mean '%s'?", name,
         text_nearest(lower, (const char *const *)names->pdata));
    return NULL;
}

static const Language *by_extension(GHashTable **claims, const char *path)
{
    const char *dot = strrchr(path, '.');
    languages_all();
    return dot ? g_hash_table_lookup(*claims, dot + 1) : NULL;
}

const Language *language_of_file(const char *path)
{
    return by_extension(&owners, path);
}

const Language *language_sharing(const char *path)
{
    return by_extension(&sharers, path);
}

const Language *language_for(const Language *named, const char *path)
{
    const Language *usual = language_of_file(path);
    return usual && usual->name == named->name ? usual : named;
}

bool language_is_test(const Language *language, const char *path)
{
    const char *folder = json_text_at(language->data, "main_folder");
    const char *found = folder ? strstr(path, folder) : NULL;
    g_autofree char *telling = found ? g_strndup(path, found - path + strlen(folder)) : NULL;
    return glob_matches(language->tests, found ? telling : path);
}

bool language_is_source(const Language *language, const char *path)
{
    return !language_is_test(language, path) && !glob_matches(language->not_sources, path);
}

bool language_is_generated(const Source *source)
{
    return g_regex_match_full(source->language->generated, source->text,
                              MIN(source->length, HEADER_BYTES), 0, 0, NULL, NULL);
}

void language_list(const json_t *data, const char *kind, GStrvBuilder *names)
{
    size_t i;
    const json_t *item;
    json_array_foreach (json_object_get(data, kind), i, item) {
        if (json_text_at(item, "name"))
            g_strv_builder_add(names, json_text_at(item, "name"));
    }
}
