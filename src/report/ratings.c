#include "report/ratings.h"

#include "base/text.h"

/* The mutants that the same tests reach. */
typedef struct {
    guint count;
    bool hides_killers;
} Crowd;

GHashTable *ratings_index_names(const Manifest *manifest)
{
    GHashTable *places = g_hash_table_new(NULL, NULL);
    for (guint i = manifest->tests->len; i-- > 0;)
        g_hash_table_insert(places, (gpointer)g_array_index(manifest->tests, ListedTest, i).name,
                            GUINT_TO_POINTER(i + 1));
    return places;
}

static void count_mutant(const Mutant *mutant, GHashTable *crowds, GHashTable *kills)
{
    Status status = mutant->verdict.status;
    if (status == STATUS_INVALID || status == STATUS_IGNORED)
        return;
    Crowd *crowd = g_hash_table_lookup(crowds, mutant->reach);
    if (!crowd)
        g_hash_table_insert(crowds, mutant->reach, crowd = g_new0(Crowd, 1));
    crowd->count++;
    crowd->hides_killers |= !status_is_undetected(status) && !mutant->killers;
    g_autoptr(GPtrArray) killers = mutant_killers(mutant);
    FOR_EACH (char, name, killers)
        count_up(kills, name, 1);
}

GArray *ratings_of(const Manifest *manifest)
{
    g_autoptr(GHashTable) crowds = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) kills = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Mutant, mutant, manifest->mutants)
        count_mutant(mutant, crowds, kills);
    GArray *ratings = array_of(Rating);
    for (guint i = 0; i < manifest->tests->len; i++) {
        const ListedTest *test = &g_array_index(manifest->tests, ListedTest, i);
        Rating rating = {.kills = GPOINTER_TO_UINT(g_hash_table_lookup(kills, test->name))};
        rating.kills_nothing = !rating.kills && !test->left_out;
        g_array_append_val(ratings, rating);
    }
    GHashTableIter each;
    const GArray *reach;
    const Crowd *crowd;
    g_hash_table_iter_init(&each, crowds);
    while (g_hash_table_iter_next(&each, (gpointer *)&reach, (gpointer *)&crowd)) {
        /* Without coverage, any test may reach it. */
        for (guint i = 0; i < (reach ? reach : ratings)->len; i++) {
            Rating *rating =
                &g_array_index(ratings, Rating, reach ? g_array_index(reach, guint, i) : i);
            rating->reached += crowd->count;
            rating->kills_nothing = rating->kills_nothing && !crowd->hides_killers;
        }
    }
    for (guint i = 0; i < ratings->len; i++)
        g_array_index(ratings, Rating, i).kills_nothing &=
            g_array_index(ratings, Rating, i).reached > 0;
    return ratings;
}

static char *remark_on(const ListedTest *test, const Rating *rating)
{
    if (test->left_out)
        return g_strconcat("left out: ", test->left_out, NULL);
    return g_strdup(rating->kills_nothing ? "kills nothing"
                    : !rating->reached    ? "reaches no mutant"
                                          : "");
}

static void print_tallies(const Output *out, const Manifest *manifest, bool is_by_file)
{
    g_autoptr(GTree) tallies =
        g_tree_new_full((GCompareDataFunc)(void (*)(void))strcmp, NULL, NULL, g_free);
    FOR_EACH (const Mutant, mutant, manifest->mutants) {
        const char *name = is_by_file ? mutant->edits->source->path : mutant->op->name;
        if (!g_tree_lookup(tallies, name))
            g_tree_insert(tallies, (gpointer)name, g_new0(Tally, 1));
        tally_add(g_tree_lookup(tallies, name), mutant->verdict.status);
    }
    g_autoptr(GPtrArray) rows = table_new();
    for (GTreeNode *node = g_tree_node_first(tallies); node; node = g_tree_node_next(node)) {
        g_autofree char *detected = g_strdup_printf("%u", tally_detected(g_tree_node_value(node)));
        g_autofree char *missed = g_strdup_printf("%u", tally_undetected(g_tree_node_value(node)));
        table_add(rows, detected, missed, g_tree_node_key(node), NULL);
    }
    output_heading(out, is_by_file ? "Kills by file" : "Kills by operator");
    output_table(out,
                 (const char *[]){"detected", "undetected", is_by_file ? "file" : "operator", NULL},
                 rows);
}

void report_ratings(const Output *out, const Manifest *manifest)
{
    g_autoptr(GArray) ratings = ratings_of(manifest);
    g_autoptr(GPtrArray) rows = table_new();
    g_autoptr(json_t) items = json_array();
    for (guint i = 0; i < ratings->len; i++) {
        const ListedTest *test = &g_array_index(manifest->tests, ListedTest, i);
        const Rating *rating = &g_array_index(ratings, Rating, i);
        g_autofree char *name = text_one_line(test->name, -1, G_MAXINT);
        g_autofree char *kills = g_strdup_printf("%u", rating->kills);
        g_autofree char *reached = g_strdup_printf("%u", rating->reached);
        g_autofree char *remark = remark_on(test, rating);
        json_t *item = manifest_test_to_json(test);
        json_object_update_new(item,
                               json_pack("{si si sb}", "kills", rating->kills, "reached",
                                         rating->reached, "kills_nothing", rating->kills_nothing));
        json_array_append_new(items, item);
        table_add(rows, kills, reached, name, remark, NULL);
        if (out->format == FORMAT_TERSE)
            output_print(out, COLOR_NONE, "%s  killed %s of %s%s%s\n", name, kills, reached,
                         *remark ? "  " : "", remark);
    }
    if (out->format == FORMAT_JSON)
        output_json(out, json_incref(items));
    if (out->format == FORMAT_JSON || out->format == FORMAT_TERSE)
        return;
    output_table(out, (const char *[]){"kills", "reached", "test", "remark", NULL}, rows);
    print_tallies(out, manifest, false);
    print_tallies(out, manifest, true);
}
