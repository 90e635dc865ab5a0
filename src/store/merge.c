/* Joins the manifests of a run's shards. */
#include "store/manifest.h"

static bool have_same_sources(const Manifest *a, const Manifest *b)
{
    bool are_same = a->sources->len == b->sources->len;
    for (guint i = 0; are_same && i < a->sources->len; i++)
        are_same =
            same(((Source *)a->sources->pdata[i])->hash, ((Source *)b->sources->pdata[i])->hash);
    return are_same;
}

static bool check_shards(const GPtrArray *shards, char *const *names, GError **error)
{
    const Manifest *first = shards->pdata[0];
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < shards->len; i++) {
        const Manifest *each = shards->pdata[i];
        Shard shard = each->shard;
        const char *twin = g_hash_table_lookup(seen, GUINT_TO_POINTER(shard.number));
        if (!shard.number || shard.number > shard.count)
            return fail(error, FAULT_USAGE, "%s is no shard: its run had no --shard", names[i]);
        if (shard.count != first->shard.count)
            return fail(error, FAULT_USAGE, "%s is one of %u shards, and %s one of %u", names[0],
                        first->shard.count, names[i], shard.count);
        if (!same(each->plan, first->plan) || !have_same_sources(each, first))
            return fail(error, FAULT_USAGE,
                        "%s and %s are not of one run: their sources, mutants or settings differ",
                        names[0], names[i]);
        if (twin)
            return fail(error, FAULT_USAGE, "%s and %s are both shard %u/%u", twin, names[i],
                        shard.number, shard.count);
        if (tally_mutants(each->mutants).of[STATUS_PENDING])
            return fail(error, FAULT_USAGE,
                        "%s is of a run that did not finish. Run shard %u/%u again", names[i],
                        shard.number, shard.count);
        g_hash_table_insert(seen, GUINT_TO_POINTER(shard.number), names[i]);
    }
    guint missing = 1;
    while (g_hash_table_contains(seen, GUINT_TO_POINTER(missing)))
        missing++;
    return missing > first->shard.count ||
           fail(error, FAULT_USAGE, "shard %u/%u is missing: only %u of them were given", missing,
                first->shard.count, shards->len);
}

/* Returns the index in the whole of each of the shard's tests. `places` has one more, by key. */
static GArray *add_tests(Manifest *whole, GHashTable *places, const Manifest *shard)
{
    GArray *indexes = array_of(guint);
    for (guint i = 0; i < shard->tests->len; i++) {
        const ListedTest *test = &g_array_index(shard->tests, ListedTest, i);
        if (!g_hash_table_contains(places, test->key))
            g_hash_table_insert(places, (gpointer)test->key,
                                GUINT_TO_POINTER(g_array_append_vals(whole->tests, test, 1)->len));
        guint index = GPOINTER_TO_UINT(g_hash_table_lookup(places, test->key)) - 1;
        ListedTest *known = &g_array_index(whole->tests, ListedTest, index);
        known->left_out = known->left_out ? known->left_out : test->left_out;
        known->is_exclusive |= test->is_exclusive;
        g_array_append_val(indexes, index);
    }
    return indexes;
}

static void add_mutants(Manifest *whole, Manifest *shard, const GArray *indexes)
{
    g_autoptr(GHashTable) moved = g_hash_table_new(NULL, NULL);
    FOR_EACH (Mutant, mutant, shard->mutants) {
        for (Edit *edit = mutant->edits; edit < mutant->edits + mutant->edit_count; edit++)
            edit->source = whole->sources->pdata[edit->source->index];
        bool is_new = mutant->reach && g_hash_table_add(moved, mutant->reach);
        for (guint i = 0; is_new && i < mutant->reach->len; i++) {
            guint *index = &g_array_index(mutant->reach, guint, i);
            *index = g_array_index(indexes, guint, *index);
        }
        g_ptr_array_add(whole->mutants, mutant);
    }
    g_free(g_ptr_array_steal(shard->mutants, NULL));
}

/* The same whatever the order of the shards. */
static int compare_fully(gconstpointer a, gconstpointer b)
{
    int order = mutants_compare(a, b);
    return order ? order : strcmp((*(Mutant *const *)a)->id, (*(Mutant *const *)b)->id);
}

Manifest *manifests_merge(const GPtrArray *shards, char *const *names, GError **error)
{
    if (!check_shards(shards, names, error))
        return NULL;
    const Manifest *first = shards->pdata[0];
    g_autoptr(GPtrArray) mutants = g_ptr_array_new_with_free_func((GDestroyNotify)mutant_free);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    Manifest *whole = manifest_new(first->sources, mutants);
    whole->settings = json_deep_copy(first->settings);
    whole->seed = first->seed;
    whole->folder = g_strdup(first->folder);
    json_object_del(whole->settings, options[OPTION_SHARD].key);
    FOR_EACH (Manifest, shard, shards) {
        g_autoptr(GArray) indexes = add_tests(whole, places, shard);
        add_mutants(whole, shard, indexes);
        whole->seconds = MAX(whole->seconds, shard->seconds);
    }
    g_ptr_array_sort(mutants, compare_fully);
    return whole;
}
