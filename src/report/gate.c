#include "report/gate.h"

#include "base/files.h"
#include "report/summary.h"

bool gate_load(Gate *gate, const Config *config, GError **error)
{
    g_autofree char *path = config_path_at(config, OPTION_BASELINE);
    *gate =
        (Gate){config_number(config, OPTION_FAIL_UNDER), path ? manifest_read(path, error) : NULL};
    if (path && !gate->baseline)
        g_prefix_error(error, "the baseline: ");
    return !path || gate->baseline;
}

void gate_clear(Gate *gate)
{
    g_clear_pointer(&gate->baseline, manifest_free);
}

static GHashTable *paths_in(const Manifest *manifest)
{
    GHashTable *paths = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const Source, source, manifest->sources)
        g_hash_table_add(paths, source->path);
    return paths;
}

/* Like an id, but the same for equal edits in one definition, whose order may change, and in a file
 * that has been renamed. */
static char *likeness_of(const Mutant *mutant, bool has_path)
{
    const Edit *edit = mutant->edits;
    g_autofree char *text =
        g_strdup_printf("%s\n%s\n%s\n%.*s\n%s", has_path ? edit->source->path : "",
                        mutant->definition, mutant->op->name, (int)(edit->end - edit->start),
                        edit->source->text + edit->start, edit->replacement);
    g_auto(GStrv) parts = g_strsplit(text, "\r", -1);
    return g_strjoinv("", parts);
}

/* Takes `key`. Returns the count as it was. */
static int add_to(GHashTable *counts, char *key, int step)
{
    int count = GPOINTER_TO_INT(g_hash_table_lookup(counts, key));
    g_hash_table_insert(counts, key, GINT_TO_POINTER(count + step));
    return count;
}

/* The baseline's undetected mutants that are not still undetected under the same id, by likeness.
 */
static GHashTable *count_spare(const Gate *gate, const Review *review)
{
    GHashTable *spare = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) now = mutants_by_id(review->ranked);
    g_autoptr(GHashTable) paths = paths_in(review->manifest);
    FOR_EACH (const Mutant, mutant, gate->baseline->mutants) {
        const char *path = mutant->edits->source->path;
        bool is_there = g_hash_table_contains(paths, path) || path_has(review->config->root, path);
        if (status_is_undetected(mutant->verdict.status) && !g_hash_table_contains(now, mutant->id))
            add_to(spare, likeness_of(mutant, is_there), 1);
    }
    return spare;
}

guint gate_rank_new(const Gate *gate, Review *review)
{
    if (!gate->baseline)
        return 0;
    g_autoptr(GHashTable) before = mutants_by_id(gate->baseline->mutants);
    g_autoptr(GHashTable) paths = paths_in(gate->baseline);
    g_autoptr(GHashTable) spare = count_spare(gate, review);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    GPtrArray *ranked = g_ptr_array_new();
    FOR_EACH (Mutant, mutant, review->ranked) {
        const Mutant *earlier = g_hash_table_lookup(before, mutant->id);
        bool was_there = g_hash_table_contains(paths, mutant->edits->source->path);
        bool is_known = (earlier && status_is_undetected(earlier->verdict.status)) ||
                        add_to(spare, likeness_of(mutant, was_there), -1) > 0;
        g_ptr_array_add(is_known ? known : ranked, mutant);
    }
    guint count = ranked->len;
    g_ptr_array_extend(ranked, known, NULL, NULL);
    g_ptr_array_unref(review->ranked);
    review->ranked = ranked;
    return count;
}

bool gate_check(const Gate *gate, const Review *review, guint new_count, GError **error)
{
    const Tally *tally = &review->tally;
    const Manifest *manifest = review->manifest;
    guint open = tally->of[STATUS_ERROR] + tally->of[STATUS_PENDING];
    double score = tally_score(tally);
    g_autofree char *shown = tally_percentage(tally);
    /* A change, or one shard of many, may have nothing that counts. */
    bool may_be_empty =
        !tally->of[STATUS_FLAKY] &&
        (manifest->shard.count || json_string_length(json_object_get(manifest->settings, "since")));
    if ((gate->fail_under > 0 || gate->baseline) && open)
        return fail(error, FAULT_GATE, "the gate cannot pass: %u mutant%s no verdict", open,
                    open == 1 ? " has" : "s have");
    if (gate->fail_under > 0 && score < gate->fail_under && !(score < 0 && may_be_empty))
        return fail(error, FAULT_GATE, "the score is %s, and must be at least %g%%", shown,
                    100 * gate->fail_under);
    g_autofree char *first = new_count ? mutant_location(review->ranked->pdata[0]) : NULL;
    return !new_count ||
           fail(error, FAULT_GATE, "%u undetected mutant%s not in the baseline; the first is at %s",
                new_count, new_count == 1 ? " is" : "s are", first);
}
