#include "store/manifest.h"

#include "base/files.h"
#include "mutate/language.h"
#include "store/folder.h"

Manifest *manifest_new(GPtrArray *sources, GPtrArray *mutants)
{
    Manifest *manifest = g_new0(Manifest, 1);
    manifest->sources = g_ptr_array_ref(sources);
    manifest->mutants = g_ptr_array_ref(mutants);
    manifest->tests = array_of(ListedTest);
    return manifest;
}

void manifest_free(Manifest *manifest)
{
    g_ptr_array_unref(manifest->mutants);
    g_ptr_array_unref(manifest->sources);
    g_array_unref(manifest->tests);
    json_decref(manifest->settings);
    g_free(manifest->folder);
    g_free(manifest->basis);
    g_free(manifest->plan);
    g_free(manifest);
}

static json_t *edit_to_json(const Edit *edit)
{
    const Source *source = edit->source;
    return json_pack("{ss si si ss# ss}", "file", source->path, "start",
                     source_to_disk_offset(source, edit->start), "end",
                     source_to_disk_offset(source, edit->end), "original",
                     source->text + edit->start, (int)(edit->end - edit->start), "replacement",
                     edit->replacement);
}

json_t *opinion_to_json(Opinion opinion)
{
    return opinion.model ? json_pack("{ss sb ss}", "model", opinion.model, "equivalent",
                                     opinion.is_equivalent, "reasoning", opinion.reasoning)
                         : NULL;
}

json_t *mutant_to_json(const Mutant *mutant)
{
    const Source *source = mutant->edits->source;
    const Verdict *verdict = &mutant->verdict;
    Position at = source_position(source, mutant->edits->start);
    json_t *edits = json_array();
    for (guint i = 0; i < mutant->edit_count; i++)
        json_array_append_new(edits, edit_to_json(&mutant->edits[i]));
    g_autoptr(GPtrArray) names = mutant_killers(mutant);
    json_t *killers = json_array();
    FOR_EACH (const char, name, names)
        json_array_append_new(killers, json_string(name));
    return json_pack(
        "{ss ss ss si si ss ss ss ss so ss ss? ss? sb so so* so*}", "id", mutant->id, "language",
        source->language->name, "file", source->path, "line", at.line, "column", at.column,
        "definition", mutant->definition, "operator", mutant->op->name, "category",
        mutant->op->category, "severity", severity_names[mutant->op->severity], "edits", edits,
        "status", status_names[verdict->status], "reason", verdict->reason, "runner",
        verdict->runner, "reused", mutant->is_reused, "killed_by", killers, "all_killers",
        mutant->killers ? json_true() : NULL, "opinion", opinion_to_json(mutant->opinion));
}

json_t *manifest_test_to_json(const ListedTest *test)
{
    return json_pack("{ss ss ss? sb}", "name", test->name, "key", test->key, "left_out",
                     test->left_out, "exclusive", test->is_exclusive);
}

json_t *manifest_summary(const Manifest *manifest)
{
    Tally tally = tally_mutants(manifest->mutants);
    const Estimate *estimate = &manifest->estimate;
    double score = tally_score(&tally);
    json_t *summary = json_pack("{so si}", "score", score < 0 ? json_null() : json_real(score),
                                "total", tally.total);
    for (Status status = 0; status < STATUS_COUNT; status++)
        json_object_set_new(summary, status_names[status], json_integer(tally.of[status]));
    if (estimate->population)
        json_object_set_new(summary, "estimate",
                            json_pack("{si sf sf sf}", "population", estimate->population, "score",
                                      estimate->score, "low", estimate->low, "high",
                                      estimate->high));
    return summary;
}

/* Takes `value`. */
static void print_value(FILE *out, const char *before, json_t *value)
{
    g_autoptr(json_t) taken = value;
    g_autofree char *text = json_dumps(taken, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    fprintf(out, "%s%s", before, text);
}

static void print_item(FILE *out, guint index, json_t *item)
{
    print_value(out, index ? ",\n    " : "\n    ", item);
}

/* Many mutants are reached by the same tests, and such a list stands once. */
static void print_mutants(const Manifest *manifest, FILE *out)
{
    g_autoptr(GPtrArray) reaches = g_ptr_array_new();
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    fputs(",\n  \"mutants\": [", out);
    for (guint i = 0; i < manifest->mutants->len; i++) {
        const Mutant *mutant = manifest->mutants->pdata[i];
        if (mutant->reach && !g_hash_table_contains(places, mutant->reach)) {
            g_hash_table_insert(places, mutant->reach, GUINT_TO_POINTER(reaches->len));
            g_ptr_array_add(reaches, mutant->reach);
        }
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, mutant->reach));
        json_t *item = mutant_to_json(mutant);
        json_object_set_new(item, "reach", mutant->reach ? json_integer(place) : json_null());
        print_item(out, i, item);
    }
    fputs("],\n  \"reaches\": [", out);
    for (guint i = 0; i < reaches->len; i++)
        print_item(out, i, json_from_numbers(reaches->pdata[i]));
}

void manifest_print(const Manifest *manifest, FILE *out)
{
    g_autofree char *settings = json_dumps(manifest->settings, JSON_SORT_KEYS);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, settings, -1);
    print_value(out, "{\n  \"format\": ", json_integer(MANIFEST_FORMAT));
    print_value(out, ",\n  \"summary\": ", manifest_summary(manifest));
    print_value(out, ",\n  \"version\": ", json_string(SABOT_VERSION));
    print_value(out,
                ",\n  \"seconds\": ", json_real((double)(gint64)(manifest->seconds * 1000) / 1000));
    print_value(out, ",\n  \"seed\": ", json_integer(manifest->seed));
    print_value(out, ",\n  \"settings\": ", json_incref(manifest->settings));
    print_value(out, ",\n  \"settings_hash\": ", json_string(hash));
    print_value(out, ",\n  \"folder\": ", json_string(manifest->folder ? manifest->folder : ""));
    print_value(out, ",\n  \"basis\": ", json_pack("s?", manifest->basis));
    print_value(out, ",\n  \"shard\": ",
                manifest->shard.count
                    ? json_pack("{si si ss?}", "number", manifest->shard.number, "count",
                                manifest->shard.count, "plan", manifest->plan)
                    : json_null());
    print_mutants(manifest, out);
    fputs("],\n  \"tests\": [", out);
    for (guint i = 0; i < manifest->tests->len; i++)
        print_item(out, i, manifest_test_to_json(&g_array_index(manifest->tests, ListedTest, i)));
    fputs("],\n  \"files\": [", out);
    FOR_EACH (const Source, source, manifest->sources) {
        print_item(out, source->index,
                   json_pack("{ss ss ss ss? sb ss}", "path", source->path, "language",
                             source->language->name, "hash", source->hash, "encoding",
                             source->encoding, "bom", source->has_bom, "text", source->text));
    }
    fputs("]\n}\n", out);
}

static void print_to(FILE *out, const void *manifest)
{
    manifest_print(manifest, out);
}

bool manifest_write(const Manifest *manifest, const char *path, GError **error)
{
    return file_replace(path, print_to, manifest, error);
}

bool manifest_amend(const Manifest *manifest, const char *root, GError **error)
{
    g_autoptr(Manifest) last = manifest_load(root, NULL);
    if (!last)
        return manifest_save(manifest, root, error);
    g_autoptr(GHashTable) by_id = mutants_by_id(last->mutants);
    FOR_EACH (const Mutant, mutant, manifest->mutants) {
        Mutant *earlier = g_hash_table_lookup(by_id, mutant->id);
        if (!earlier || mutant->verdict.status == STATUS_PENDING ||
            !same(earlier->edits->source->hash, mutant->edits->source->hash))
            continue;
        earlier->verdict = mutant->verdict;
        earlier->is_reused = mutant->is_reused;
        g_clear_pointer(&earlier->killers, g_ptr_array_unref);
    }
    /* Its verdicts no longer all rest on one state of the project. */
    g_clear_pointer(&last->basis, g_free);
    return manifest_save(last, root, error);
}

bool manifest_save(const Manifest *manifest, const char *root, GError **error)
{
    g_autofree char *path = store_path_for_writing(root, MANIFEST_NAME, error);
    return path && manifest_write(manifest, path, error);
}
