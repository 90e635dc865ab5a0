#include "report/worth.h"

#include "base/parallel.h"
#include "mutate/language.h"
#include "sandbox/system.h"
#include "source/git.h"

/* In the order of FACTORS. */
typedef enum {
    FACTOR_DEPTH,
    FACTOR_ENCLOSING,
    FACTOR_SIBLINGS,
    FACTOR_DIVERSITY,
    FACTOR_SEVERITY,
    FACTOR_AUTHORS,
    FACTOR_CHURN,
    FACTOR_RECENCY,
    FACTOR_COUNT,
} Factor;

typedef struct {
    const Mutant *mutant;
    double of[FACTOR_COUNT];
} Measures;

/* The undetected mutants of one file, in its order. */
typedef struct {
    const Source *source;
    Measures *first, *end;
} Group;

static void measure_depth(Group group)
{
    const TSLanguage *grammar = group.source->language->grammar;
    g_autoptr(TSTree) tree = grammar ? syntax_parse(group.source, grammar) : NULL;
    for (Measures *each = group.first; tree && each < group.end; each++) {
        const Edit *edit = each->mutant->edits;
        TSNode node = ts_tree_root_node(tree);
        TSNode site = ts_node_descendant_for_byte_range(node, edit->start, edit->end);
        for (; !ts_node_is_null(node) && !ts_node_eq(node, site); each->of[FACTOR_DEPTH]++)
            node = ts_node_child_with_descendant(node, site);
    }
}

static void measure_enclosing(Group group)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (Measures *each = group.first; each < group.end; each++) {
        const Edit *edit = each->mutant->edits;
        for (guint i = open->len; i-- > 0;) {
            Measures *other = open->pdata[i];
            const Edit *earlier = other->mutant->edits;
            each->of[FACTOR_ENCLOSING] += earlier->end >= edit->end;
            other->of[FACTOR_ENCLOSING] +=
                earlier->start == edit->start && earlier->end <= edit->end;
            if (earlier->end < edit->start)
                g_ptr_array_remove_index_fast(open, i);
        }
        g_ptr_array_add(open, each);
    }
}

static void measure_siblings(Group group)
{
    g_autoptr(GHashTable) mutants = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) operators = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) pairs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const Measures *each = group.first; each < group.end; each++) {
        const Mutant *mutant = each->mutant;
        count_up(mutants, mutant->definition, 1);
        count_up(
            operators, mutant->definition,
            g_hash_table_add(pairs, g_strconcat(mutant->op->name, " ", mutant->definition, NULL)));
    }
    for (Measures *each = group.first; each < group.end; each++) {
        each->of[FACTOR_SIBLINGS] = count_up(mutants, each->mutant->definition, 0);
        each->of[FACTOR_DIVERSITY] = count_up(operators, each->mutant->definition, 0);
        each->of[FACTOR_SEVERITY] = each->mutant->op->severity;
    }
}

static void measure_history(Group group, const char *root, GHashTable *histories, bool wants_blame)
{
    const GitHistory *history = g_hash_table_lookup(histories, group.source->path);
    g_autoptr(GArray) times =
        history && wants_blame ? git_line_times(root, group.source->path) : NULL;
    for (Measures *each = group.first; each < group.end; each++) {
        guint line = source_line_of(group.source, each->mutant->edits->start);
        each->of[FACTOR_AUTHORS] = history ? g_hash_table_size(history->authors) : 0;
        each->of[FACTOR_CHURN] = history ? history->commits : 0;
        /* What git does not know is newer than all that it does. */
        each->of[FACTOR_RECENCY] = times && line <= times->len
                                       ? (double)g_array_index(times, gint64, line - 1)
                                       : G_MAXINT64;
    }
}

typedef struct {
    GArray *groups;
    const char *root;
    const bool *is_used;
    GHashTable *histories;
} Measuring;

static void measure_group(void *data, guint index)
{
    const Measuring *measuring = data;
    Group group = g_array_index(measuring->groups, Group, index);
    if (measuring->is_used[FACTOR_DEPTH])
        measure_depth(group);
    measure_enclosing(group);
    measure_siblings(group);
    if (measuring->histories)
        measure_history(group, measuring->root, measuring->histories,
                        measuring->is_used[FACTOR_RECENCY]);
}

static void measure(Measures *all, guint count, const char *root, const bool *is_used)
{
    bool wants_git = is_used[FACTOR_AUTHORS] || is_used[FACTOR_CHURN] || is_used[FACTOR_RECENCY];
    g_autoptr(GHashTable) histories = wants_git && count ? git_histories(root) : NULL;
    g_autoptr(GArray) groups = array_of(Group);
    for (Group group = {NULL, all, all}; group.end < all + count; group.first = group.end) {
        group.source = group.first->mutant->edits->source;
        while (group.end < all + count && group.end->mutant->edits->source == group.source)
            group.end++;
        g_array_append_val(groups, group);
    }
    parallel_for(groups->len, system_available_cores(), measure_group,
                 &(Measuring){groups, root, is_used, histories});
    double now = (double)g_get_real_time() / G_USEC_PER_SEC;
    for (guint i = 0; i < count; i++)
        all[i].of[FACTOR_RECENCY] = MIN(all[i].of[FACTOR_RECENCY], now);
}

static int compare_worth(gconstpointer first, gconstpointer second)
{
    const Worth *a = first;
    const Worth *b = second;
    int order = COMPARE(a->mutant->opinion.is_equivalent, b->mutant->opinion.is_equivalent);
    return order ? order : COMPARE(b->score, a->score);
}

static void add_factor(GArray *ranked, const Measures *all, Factor factor, double weight)
{
    double least = G_MAXDOUBLE;
    double most = 0;
    for (guint i = 0; i < ranked->len; i++) {
        least = MIN(least, all[i].of[factor]);
        most = MAX(most, all[i].of[factor]);
    }
    for (guint i = 0; i < ranked->len && most > least; i++)
        g_array_index(ranked, Worth, i).score +=
            weight * (all[i].of[factor] - least) / (most - least);
}

GArray *worth_rank(const GPtrArray *mutants, const Config *config)
{
    g_auto(GStrv) names = g_strsplit(FACTORS, " ", -1);
    g_auto(GStrv) chosen = config_list(config, OPTION_FIND_FACTORS);
    bool is_used[FACTOR_COUNT];
    guint used = 0;
    for (Factor factor = 0; factor < FACTOR_COUNT; factor++)
        used += is_used[factor] =
            !chosen[0] || g_strv_contains((const char *const *)chosen, names[factor]);
    GArray *ranked = array_of(Worth);
    g_autoptr(GArray) all = array_of(Measures);
    FOR_EACH (const Mutant, mutant, mutants) {
        if (!status_is_undetected(mutant->verdict.status))
            continue;
        g_array_append_vals(ranked, &(Worth){mutant, 0}, 1);
        g_array_append_vals(all, &(Measures){.mutant = mutant}, 1);
    }
    if (all->len)
        measure((Measures *)all->data, all->len, config->root, is_used);
    for (Factor factor = 0; factor < FACTOR_COUNT; factor++) {
        if (is_used[factor])
            add_factor(ranked, (Measures *)all->data, factor, 1.0 / used);
    }
    g_array_sort(ranked, compare_worth);
    return ranked;
}

GArray *worth_best(const GPtrArray *mutants, const Config *config)
{
    GArray *ranked = worth_rank(mutants, config);
    guint most = config_integer(config, OPTION_FIND_NUMBER);
    guint most_per_file = config_integer(config, OPTION_FIND_PER_FILE);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    guint kept = 0;
    for (guint i = 0; i < ranked->len && (!most || kept < most); i++) {
        Worth worth = g_array_index(ranked, Worth, i);
        guint count = count_up(counts, worth.mutant->edits->source, 1);
        if (!most_per_file || count <= most_per_file)
            g_array_index(ranked, Worth, kept++) = worth;
    }
    return g_array_set_size(ranked, kept);
}
