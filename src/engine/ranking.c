#include "engine/ranking.h"

#include <math.h>

#define KILLS_KEPT 12
#define NEAR_LINES 2
/* What any test costs, beside its own work. */
#define OVERHEAD_SECONDS 0.002

typedef struct {
    guint test, line;
} Kill;

struct Ranking {
    const Suite *suite;
    GMutex lock;
    GHashTable *kills; /* by definition: the latest Kills */
};

Ranking *ranking_new(const Suite *suite)
{
    Ranking *ranking = g_new0(Ranking, 1);
    ranking->suite = suite;
    ranking->kills =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    g_mutex_init(&ranking->lock);
    return ranking;
}

void ranking_free(Ranking *ranking)
{
    g_hash_table_unref(ranking->kills);
    g_mutex_clear(&ranking->lock);
    g_free(ranking);
}

static guint line_of(const Mutant *mutant)
{
    return source_line_of(mutant->edits->source, mutant->edits->start);
}

/* The caller holds the lock. */
static GArray *kills_near(Ranking *ranking, const Mutant *mutant)
{
    g_autofree char *key =
        g_strdup_printf("%u %s", mutant->edits->source->index, mutant->definition);
    GArray *kills = g_hash_table_lookup(ranking->kills, key);
    if (!kills) {
        kills = array_of(Kill);
        g_hash_table_insert(ranking->kills, g_steal_pointer(&key), kills);
    }
    return kills;
}

void ranking_note_kill(Ranking *ranking, const Mutant *mutant, const Test *killer)
{
    HOLD(&ranking->lock);
    GArray *kills = kills_near(ranking, mutant);
    Kill kill = {killer->index, line_of(mutant)};
    if (kills->len == KILLS_KEPT)
        g_array_remove_index(kills, 0);
    g_array_append_val(kills, kill);
}

void ranking_add_killers(Ranking *ranking, const Mutant *mutant, GArray *tests)
{
    HOLD(&ranking->lock);
    const GArray *kills = kills_near(ranking, mutant);
    for (guint i = 0; i < kills->len; i++) {
        guint killer = g_array_index(kills, Kill, i).test;
        guint at = 0;
        while (at < tests->len && g_array_index(tests, guint, at) != killer)
            at++;
        /* Statements at the top level have little to do with each other. */
        gint64 distance = (gint64)g_array_index(kills, Kill, i).line - line_of(mutant);
        if (at == tests->len && (*mutant->definition || ABS(distance) <= NEAR_LINES))
            g_array_append_val(tests, killer);
    }
}

typedef struct {
    double cost; /* seconds for each kill that may be expected */
    guint test;
} Rank;

static int compare_ranks(gconstpointer first, gconstpointer second)
{
    const Rank *a = first;
    const Rank *b = second;
    return a->cost != b->cost ? COMPARE(a->cost, b->cost) : COMPARE(a->test, b->test);
}

static double promise(const GArray *kills, const Test *test, guint line)
{
    double weight = 1;
    for (guint i = 0; i < kills->len; i++) {
        const Kill *kill = &g_array_index(kills, Kill, i);
        if (kill->test == test->index)
            weight += (kill->line == line ? 64 : 8) * (1.0 + i / (double)kills->len);
    }
    return weight;
}

void ranking_sort(Ranking *ranking, const Mutant *mutant, const Test *first, GArray *tests)
{
    g_autoptr(GArray) ranks = g_array_sized_new(FALSE, FALSE, sizeof(Rank), tests->len);
    guint line = line_of(mutant);
    g_mutex_lock(&ranking->lock);
    const GArray *kills = kills_near(ranking, mutant);
    for (guint i = 0; i < tests->len; i++) {
        const Test *test = suite_test_at(ranking->suite, tests, i);
        /* In coarse steps, so that tests which share a fixture mostly stay together. */
        double seconds = exp2(floor(log2(1 + test->seconds / OVERHEAD_SECONDS)));
        Rank rank = {test == first ? 0 : seconds / promise(kills, test, line), test->index};
        g_array_append_val(ranks, rank);
    }
    g_mutex_unlock(&ranking->lock);
    g_array_sort(ranks, compare_ranks);
    for (guint i = 0; i < tests->len; i++)
        g_array_index(tests, guint, i) = g_array_index(ranks, Rank, i).test;
}
