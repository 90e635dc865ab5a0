#include "store/manifest.h"

#include "base/files.h"
#include "base/large_json.h"
#include "mutate/language.h"
#include "store/folder.h"

#define SIZE_LIMIT (1024 * MEBIBYTE)

typedef struct {
    const char *path, *text;
    Manifest *manifest;
    GHashTable *sources_by_path;
    GPtrArray *reaches;
} Reader;

static const char *interned_at(const json_t *object, const char *key)
{
    return g_intern_string(json_text_at(object, key));
}

Opinion opinion_from_json(const json_t *object)
{
    Opinion opinion = {interned_at(object, "model"), interned_at(object, "reasoning"),
                       json_flag_at(object, "equivalent")};
    return opinion.model && opinion.reasoning ? opinion : (Opinion){0};
}

static bool read_source(Reader *reader, const json_t *file)
{
    const char *path = json_text_at(file, "path");
    const char *text = json_text_at(file, "text");
    const char *language = json_text_at(file, "language");
    if (!path || !text || !language || !path_stays_inside(path))
        return false;
    Source *source = source_from_text(path, text, json_text_at(file, "encoding"),
                                      json_flag_at(file, "bom"), NULL);
    if (!source)
        return false;
    const Language *named = language_named(language, NULL);
    source->language = named ? language_for(named, path) : NULL;
    source->index = reader->manifest->sources->len;
    g_ptr_array_add(reader->manifest->sources, source);
    return source->language && g_hash_table_insert(reader->sources_by_path, source->path, source);
}

static bool read_test(Reader *reader, const json_t *item)
{
    ListedTest test = {interned_at(item, "key"), interned_at(item, "name"),
                       interned_at(item, "left_out"), json_flag_at(item, "exclusive")};
    g_array_append_val(reader->manifest->tests, test);
    return test.key && test.name;
}

static bool read_reach(Reader *reader, const json_t *indexes)
{
    GArray *reach = array_of(guint);
    g_ptr_array_add(reader->reaches, reach);
    for (size_t i = 0; i < json_array_size(indexes); i++) {
        guint index = json_integer_value(json_array_get(indexes, i));
        if (index >= reader->manifest->tests->len)
            return false;
        g_array_append_val(reach, index);
    }
    return true;
}

static bool read_edit(const Reader *reader, const json_t *item, Edit *edit, const Edit *previous)
{
    const char *file = json_text_at(item, "file");
    edit->source = file ? g_hash_table_lookup(reader->sources_by_path, file) : NULL;
    edit->replacement = g_strdup(json_text_at(item, "replacement"));
    return edit->source && edit->replacement &&
           source_from_disk_offset(edit->source, json_integer_at(item, "start"), &edit->start) &&
           source_from_disk_offset(edit->source, json_integer_at(item, "end"), &edit->end) &&
           edit->start <= edit->end &&
           (!previous || previous->source->index < edit->source->index ||
            (previous->source == edit->source && previous->end <= edit->start));
}

static bool read_mutant(Reader *reader, const json_t *item)
{
    const json_t *edits = json_object_get(item, "edits");
    const json_t *reach = json_object_get(item, "reach");
    const char *id = json_text_at(item, "id");
    Mutant *mutant = mutant_new(json_array_size(edits));
    g_ptr_array_add(reader->manifest->mutants, mutant);
    for (guint i = 0; i < mutant->edit_count; i++) {
        if (!read_edit(reader, json_array_get(edits, i), &mutant->edits[i],
                       i ? &mutant->edits[i - 1] : NULL))
            return false;
    }
    g_strlcpy(mutant->id, id ? id : "", sizeof mutant->id);
    mutant->definition = interned_at(item, "definition");
    const char *name = json_text_at(item, "operator");
    const char *category = json_text_at(item, "category");
    if (name && category)
        mutant->op = operator_intern(name, category, json_text_at(item, "severity"), NULL);
    mutant->verdict = (Verdict){
        status_from_name(json_text_at(item, "status")), interned_at(item, "reason"),
        interned_at(item, "runner"),
        g_intern_string(json_string_value(json_array_get(json_object_get(item, "killed_by"), 0)))};
    mutant->opinion = opinion_from_json(json_object_get(item, "opinion"));
    mutant->is_reused = json_flag_at(item, "reused");
    if (json_flag_at(item, "all_killers"))
        mutant->killers = json_to_interned(json_object_get(item, "killed_by"));
    if (json_is_integer(reach) && (guint64)json_integer_value(reach) < reader->reaches->len)
        mutant->reach = g_array_ref(reader->reaches->pdata[json_integer_value(reach)]);
    return mutant->edit_count && strspn(mutant->id, "0123456789abcdef") == ID_LENGTH &&
           mutant->definition && mutant->op && mutant->verdict.status < STATUS_COUNT;
}

static bool read_each(Reader *reader, const json_t *document, const char *key,
                      bool (*read)(Reader *, const json_t *), GError **error)
{
    const json_t *items = json_object_get(document, key);
    bool is_sound = json_is_array(items);
    for (size_t i = 0; is_sound && i < json_array_size(items); i++) {
        g_autoptr(json_t) item = large_json_item(reader->text, json_array_get(items, i));
        is_sound = item && read(reader, item);
    }
    return is_sound || fail(error, FAULT_USAGE, "%s is damaged in \"%s\". Run `sabot run` again",
                            reader->path, key);
}

static json_t *load_document(const char *path, const char *text, GError **error)
{
    json_error_t cause;
    g_autoptr(json_t) document = large_json_outline(text, &cause);
    if (!document)
        fail(error, FAULT_USAGE, "%s:%d: %s. It is no whole manifest", path, cause.line,
             cause.text);
    else if (json_integer_at(document, "format") != MANIFEST_FORMAT)
        fail(error, FAULT_USAGE, "%s is no manifest of format %d, which this sabot reads", path,
             MANIFEST_FORMAT);
    else
        return g_steal_pointer(&document);
    return NULL;
}

static void read_facts(Manifest *manifest, const json_t *document)
{
    json_t *settings = json_object_get(document, "settings");
    const json_t *shard = json_object_get(document, "shard");
    const json_t *estimate = json_object_get(json_object_get(document, "summary"), "estimate");
    manifest->settings = json_is_object(settings) ? json_incref(settings) : json_object();
    manifest->seed = json_integer_at(document, "seed");
    manifest->seconds = json_number_at(document, "seconds");
    manifest->folder = g_strdup(json_text_at(document, "folder"));
    manifest->basis = g_strdup(json_text_at(document, "basis"));
    manifest->plan = g_strdup(json_text_at(shard, "plan"));
    manifest->shard = (Shard){json_integer_at(shard, "number"), json_integer_at(shard, "count")};
    manifest->estimate =
        (Estimate){json_integer_at(estimate, "population"), json_number_at(estimate, "score"),
                   json_number_at(estimate, "low"), json_number_at(estimate, "high")};
}

Manifest *manifest_load(const char *root, GError **error)
{
    g_autofree char *path = path_join(root, STORE_FOLDER, MANIFEST_NAME);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return manifest_read(path, error);
    fail(error, FAULT_USAGE, "there is no run yet in %s. Run `sabot run` first", root);
    return NULL;
}

Manifest *manifest_read(const char *path, GError **error)
{
    g_autofree char *text = file_read_text(path, path, SIZE_LIMIT, error);
    g_autoptr(json_t) document = text ? load_document(path, text, error) : NULL;
    if (!document)
        return NULL;
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    g_autoptr(GPtrArray) mutants = g_ptr_array_new_with_free_func((GDestroyNotify)mutant_free);
    g_autoptr(GPtrArray) reaches = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) sources_by_path = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(Manifest) manifest = manifest_new(sources, mutants);
    read_facts(manifest, document);
    Reader reader = {path, text, manifest, sources_by_path, reaches};
    bool is_sound = read_each(&reader, document, "files", read_source, error) &&
                    read_each(&reader, document, "tests", read_test, error) &&
                    read_each(&reader, document, "reaches", read_reach, error) &&
                    read_each(&reader, document, "mutants", read_mutant, error);
    /* Those who read them count on this order, which a script may not have kept. */
    if (is_sound)
        g_ptr_array_sort(mutants, mutants_compare);
    return is_sound ? g_steal_pointer(&manifest) : NULL;
}
