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

void sample_keep(GPtrArray *mutants, guint count, gint64 seed)
{
    g_autoptr(GPtrArray) shuffled = sample_shuffle(mutants, seed);
    g_autoptr(GHashTable) chosen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < MIN(count, shuffled->len); i++)
        g_hash_table_add(chosen, shuffled->pdata[i]);
    gsize total;
    g_autofree Mutant **all = (Mutant **)g_ptr_array_steal(mutants, &total);
    for (gsize i = 0; i < total; i++) {
        if (g_hash_table_contains(chosen, all[i]))
            g_ptr_array_add(mutants, all[i]);
        else
            mutant_free(all[i]);
    }
}
