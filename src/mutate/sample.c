#include "mutate/sample.h"

typedef struct {
    guint8 ticket[32];
    Mutant *mutant;
} Draw;

static int compare_draws(gconstpointer a, gconstpointer b)
{
    return memcmp(((const Draw *)a)->ticket, ((const Draw *)b)->ticket, sizeof((Draw){0}.ticket));
}

GPtrArray *sample_shuffle(const GPtrArray *mutants, gint64 seed)
{
    g_autoptr(GArray) draws = g_array_sized_new(FALSE, FALSE, sizeof(Draw), mutants->len);
    FOR_EACH (Mutant, mutant, mutants) {
        Draw draw = {.mutant = mutant};
        gsize size = sizeof draw.ticket;
        g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT " %s", seed, mutant->id);
        g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
        g_checksum_update(hash, (const guchar *)text, -1);
        g_checksum_get_digest(hash, draw.ticket, &size);
        g_array_append_val(draws, draw);
    }
    g_array_sort(draws, compare_draws);
    GPtrArray *shuffled = g_ptr_array_sized_new(draws->len);
    for (guint i = 0; i < draws->len; i++)
        g_ptr_array_add(shuffled, g_array_index(draws, Draw, i).mutant);
    return shuffled;
}

/* Counts one more under `key`, if that leaves it within `most`. Takes `key`. */
static bool admit(GHashTable *counts, char *key, guint most)
{
    return count_up(counts, key, 1) <= most || !most;
}

static bool is_chosen(const Mutant *mutant, void *chosen)
{
    return g_hash_table_contains(chosen, mutant);
}

void sample_keep(GPtrArray *mutants, Quota quota, gint64 seed)
{
    g_autoptr(GPtrArray) shuffled = sample_shuffle(mutants, seed);
    g_autoptr(GHashTable) chosen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Mutant, mutant, shuffled) {
        guint file = mutant->edits->source->index;
        if (quota.in_all && g_hash_table_size(chosen) == quota.in_all)
            break;
        if (mutant->verdict.status == STATUS_PENDING &&
            admit(counts, g_strdup_printf("%u %s", file, mutant->op->category),
                  quota.per_file_per_category) &&
            admit(counts, g_strdup_printf("%u", file), quota.per_file))
            g_hash_table_add(chosen, mutant);
    }
    mutants_keep(mutants, is_chosen, chosen);
}

typedef struct {
    guint number, count;
    guint dealt[2]; /* ignored mutants cost nothing, and are dealt apart */
} Deal;

static bool is_dealt_here(const Mutant *mutant, void *data)
{
    Deal *deal = data;
    return deal->dealt[mutant->verdict.status == STATUS_PENDING]++ % deal->count ==
           deal->number - 1;
}

void sample_keep_shard(GPtrArray *mutants, guint number, guint count)
{
    mutants_keep(mutants, is_dealt_here, &(Deal){number, count, {0}});
}
