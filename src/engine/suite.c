#include "engine/suite.h"

#define BUDGET_FACTOR 100
#define LEAST_STEPS 1000000
#define LEAST_CPU_SECONDS 2.0

typedef struct {
    GArray *tests;
    GSList *groups; /* that run it outside their tests */
    bool at_load;
    guint64 imbalance; /* 0 if the same tests run it in both orders */
} Site;

static void site_free(gpointer site)
{
    g_array_unref(((Site *)site)->tests);
    g_slist_free(((Site *)site)->groups);
    g_free(site);
}

static void group_free(gpointer group)
{
    g_array_unref(((Group *)group)->tests);
    g_free(group);
}

static guint hash_indexes(gconstpointer data)
{
    const GArray *indexes = data;
    guint hash = 0;
    for (guint i = 0; i < indexes->len; i++)
        hash = hash * 31 + g_array_index(indexes, guint, i) + 1;
    return hash;
}

static gboolean are_same_indexes(gconstpointer first, gconstpointer second)
{
    const GArray *a = first;
    const GArray *b = second;
    return a->len == b->len && (!a->len || memcmp(a->data, b->data, a->len * sizeof(guint)) == 0);
}

Suite *suite_new(void)
{
    Suite *suite = g_new0(Suite, 1);
    suite->tests = g_ptr_array_new_with_free_func(g_free);
    suite->all = array_of(guint);
    suite->opaque = array_of(guint);
    suite->left_out = array_of(guint);
    suite->tests_by_key = g_hash_table_new(NULL, NULL);
    suite->groups = g_hash_table_new_full(NULL, NULL, NULL, group_free);
    suite->sites = g_hash_table_new_full(NULL, NULL, NULL, site_free);
    suite->shared_reaches =
        g_hash_table_new_full(hash_indexes, are_same_indexes, (GDestroyNotify)g_array_unref, NULL);
    suite->plan.tests = array_of(PlannedTest);
    g_mutex_init(&suite->lock);
    return suite;
}

void suite_free(Suite *suite)
{
    g_ptr_array_unref(suite->tests);
    g_array_unref(suite->all);
    g_array_unref(suite->opaque);
    g_array_unref(suite->left_out);
    g_list_free(suite->reference_only);
    g_clear_pointer(&suite->titles, g_ptr_array_unref);
    g_hash_table_unref(suite->tests_by_key);
    g_hash_table_unref(suite->groups);
    g_hash_table_unref(suite->sites);
    g_hash_table_unref(suite->shared_reaches);
    g_array_unref(suite->plan.tests);
    json_decref(suite->plan.preload);
    g_mutex_clear(&suite->lock);
    g_free(suite);
}

Test *suite_find(Suite *suite, const char *key)
{
    Test *test = g_hash_table_lookup(suite->tests_by_key, key);
    return test ? test : &suite->unnamed;
}

/* NULL for a record of no group. */
static Group *group_of(Suite *suite, const Record *record)
{
    Group *group = g_hash_table_lookup(suite->groups, record->group);
    if (!group && record->group) {
        group = g_new(Group, 1);
        *group = (Group){array_of(guint), G_MAXDOUBLE};
        g_hash_table_insert(suite->groups, (gpointer)record->group, group);
    }
    return group;
}

void suite_add_tests(Suite *suite, const Outcome *survey)
{
    for (guint i = 0; survey->records && i < survey->records->len; i++) {
        const Record *record = survey->records->pdata[i];
        Group *group = group_of(suite, record);
        if (group && !record->key)
            group->load_seconds = MIN(group->load_seconds, record->seconds);
        if (!record->key || g_hash_table_contains(suite->tests_by_key, record->key))
            continue;
        Test *test = g_new0(Test, 1);
        test->key = record->key;
        test->name = record->name;
        test->home = record->home;
        test->index = suite->tests->len;
        test->seconds = record->seconds;
        test->group = group;
        if (group)
            g_array_append_val(group->tests, test->index);
        g_ptr_array_add(suite->tests, test);
        g_array_append_val(suite->all, test->index);
        g_hash_table_insert(suite->tests_by_key, (gpointer)test->key, test);
    }
}

static void learn_traits(Test *test, const Record *record)
{
    if (record->key) {
        /* The first test to run also pays for pytest's and the project's lazy set-up. */
        test->seconds = MIN(test->seconds, record->seconds);
        test->effort.steps = MAX(test->effort.steps, record->effort.steps);
        test->effort.cpu = MAX(test->effort.cpu, record->effort.cpu);
        test->is_plain = record->is_plain;
        test->spawns |= record->spawns;
        test->is_chancy |= record->is_random;
    } else {
        test->effort.steps += record->effort.steps;
        test->effort.cpu += record->effort.cpu;
    }
    test->shares |= record->shares;
    test->is_exclusive |= record->shares;
}

static void learn_site(Suite *suite, gsize number, const Test *test, Group *group, bool is_forward)
{
    Site *site = g_hash_table_lookup(suite->sites, GSIZE_TO_POINTER(number));
    if (!site) {
        site = g_new0(Site, 1);
        site->tests = array_of(guint);
        g_hash_table_insert(suite->sites, GSIZE_TO_POINTER(number), site);
    }
    if (!test->key) {
        site->at_load |= !group;
        if (group && is_forward)
            site->groups = g_slist_prepend(site->groups, group);
        return;
    }
    /* What a test with random inputs runs differs from run to run, whatever the order. */
    if (is_forward)
        g_array_append_val(site->tests, test->index);
    else if (test->is_chancy && !suite_test_runs(suite, test, number))
        g_array_sort(g_array_append_val(site->tests, test->index), compare_indexes);
    guint64 mark = (test->index + 1ULL) * 0x9e3779b97f4a7c15ULL;
    if (!test->is_chancy)
        site->imbalance += (mark ^ mark >> 29) * (is_forward ? 1 : -1);
}

static int compare_sizes(gconstpointer a, gconstpointer b)
{
    return COMPARE(*(const gsize *)a, *(const gsize *)b);
}

static void learn_sites(Suite *suite, const Outcome *survey, bool is_forward)
{
    for (guint i = 0; survey->records && i < survey->records->len; i++) {
        const Record *record = survey->records->pdata[i];
        const Test *test = suite_find(suite, record->key);
        g_array_sort(record->sites, compare_sizes);
        const gsize *sites = (const gsize *)record->sites->data;
        for (guint j = 0; j < record->sites->len && !test->left_out; j++) {
            if (j == 0 || sites[j] != sites[j - 1])
                learn_site(suite, sites[j], test, group_of(suite, record), is_forward);
        }
    }
}

static Effort budget_for(Effort effort)
{
    return (Effort){MAX(LEAST_STEPS, BUDGET_FACTOR * effort.steps),
                    MAX(LEAST_CPU_SECONDS, BUDGET_FACTOR * effort.cpu)};
}

void suite_learn(Suite *suite, const Outcome *forward, const Outcome *backward)
{
    const Outcome *surveys[] = {forward, backward};
    for (size_t pass = 0; pass < G_N_ELEMENTS(surveys); pass++) {
        const GPtrArray *records = surveys[pass]->records;
        for (guint i = 0; records && i < records->len; i++) {
            const Record *record = records->pdata[i];
            Test *test = suite_find(suite, record->key);
            learn_traits(test, record);
            test->is_untidy |= !record->is_tidy || surveys[pass]->state;
        }
    }
    learn_sites(suite, forward, true);
    learn_sites(suite, backward, false);
    suite->plan.preload = json_incref(forward->preload);
    suite->titles = forward->titles ? g_ptr_array_ref(forward->titles) : NULL;
    suite->plan.has_order = suite->unnamed.needs_company;
    suite->plan.load_budget = budget_for(suite->unnamed.effort);
    FOR_EACH (Test, test, suite->tests) {
        PlannedTest planned = {test->key, budget_for(test->effort), test->is_plain};
        suite->plan.has_order |= test->needs_company;
        if (test->is_opaque) {
            planned.budget = (Effort){G_MAXINT64, 0};
            g_array_append_val(suite->opaque, test->index);
        }
        if (test->needs_reference)
            suite->reference_only = g_list_prepend(suite->reference_only, test);
        g_array_append_val(suite->plan.tests, planned);
    }
}

GArray *suite_list(const Suite *suite)
{
    GArray *roster = array_of(ListedTest);
    FOR_EACH (const Test, test, suite->tests) {
        ListedTest listed = {test->key, test->name, test->left_out, test->is_exclusive};
        g_array_append_val(roster, listed);
    }
    for (guint i = 0; suite->titles && i < suite->titles->len; i++) {
        ListedTest listed = {.key = suite->titles->pdata[i], .name = suite->titles->pdata[i]};
        g_array_append_val(roster, listed);
    }
    return roster;
}

void suite_adopt(Suite *suite, const GArray *roster)
{
    for (guint i = 0; i < roster->len; i++) {
        const ListedTest *listed = &g_array_index(roster, ListedTest, i);
        Test *test = suite_find(suite, listed->key);
        if (test->key && listed->left_out)
            suite_leave_out(suite, test, listed->left_out);
        /* A command that names no tests runs them all. */
        if ((test->key || !suite->tests->len) && listed->is_exclusive)
            test->is_exclusive = true;
    }
}

double suite_seconds_of(const Suite *suite, const GArray *tests)
{
    double seconds = 0;
    for (guint i = 0; i < tests->len; i++)
        seconds += suite_test_at(suite, tests, i)->seconds;
    return seconds;
}

bool suite_has_groups(const Suite *suite)
{
    return g_hash_table_size(suite->groups) > 0;
}

GArray *suite_company_of(const Suite *suite, const GArray *tests)
{
    GArray *company = array_of(guint);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < tests->len; i++) {
        const Group *group = suite_test_at(suite, tests, i)->group;
        if (g_hash_table_add(seen, (gpointer)group))
            g_array_append_vals(company, group->tests->data, group->tests->len);
    }
    return company;
}

void suite_leave_out(Suite *suite, Test *test, const char *why)
{
    HOLD(&suite->lock);
    if (!atomic_exchange(&test->left_out, why))
        g_array_append_val(suite->left_out, test->index);
}

GStrv suite_left_out(Suite *suite, const GList *more)
{
    HOLD(&suite->lock);
    g_autoptr(GArray) indexes = g_array_copy(suite->left_out);
    for (const GList *each = more; each; each = each->next) {
        const Test *test = each->data;
        if (!test->left_out)
            g_array_append_val(indexes, test->index);
    }
    g_array_sort(indexes, compare_indexes);
    g_autoptr(GStrvBuilder) keys = g_strv_builder_new();
    for (guint i = 0; i < indexes->len; i++)
        g_strv_builder_add(keys, suite_test_at(suite, indexes, i)->key);
    return g_strv_builder_end(keys);
}

GArray *suite_first_callers(const Suite *suite, const GArray *sites)
{
    for (guint i = 0; sites && i < sites->len; i++) {
        const Site *site =
            g_hash_table_lookup(suite->sites, GSIZE_TO_POINTER(g_array_index(sites, gsize, i)));
        if (site && site->tests->len)
            return site->tests;
    }
    return NULL;
}

bool suite_test_runs(const Suite *suite, const Test *test, gsize site)
{
    const Site *known = g_hash_table_lookup(suite->sites, GSIZE_TO_POINTER(site));
    return known && test->key &&
           g_array_binary_search(known->tests, &test->index, compare_indexes, NULL);
}

static void mark_reached(const GArray *tests, bool *is_reached)
{
    for (guint i = 0; i < tests->len; i++)
        is_reached[g_array_index(tests, guint, i)] = true;
}

static void add_site(const Suite *suite, gsize number, Reach *reach, bool *is_reached)
{
    const Site *site = g_hash_table_lookup(suite->sites, GSIZE_TO_POINTER(number));
    if (!site)
        return;
    reach->at_load |= site->at_load;
    reach->by_groups |= site->groups != NULL;
    reach->is_unsteady |= site->imbalance != 0;
    mark_reached(site->tests, is_reached);
    for (const GSList *each = site->groups; each; each = each->next)
        mark_reached(((const Group *)each->data)->tests, is_reached);
}

Reach suite_reach(Suite *suite, const GArray *sites, const Mutant *mutant)
{
    Reach reach = {0};
    g_autofree bool *is_reached = g_new0(bool, suite->tests->len + 1);
    for (guint i = 0; sites && i < sites->len; i++)
        add_site(suite, g_array_index(sites, gsize, i), &reach, is_reached);
    for (guint i = 0; mutant && i < mutant->edit_count; i++)
        add_site(suite, SITE_OF_READING(mutant->edits[i].source), &reach, is_reached);
    if (sites && mutant)
        mark_reached(suite->opaque, is_reached);
    g_autoptr(GArray) tests = array_of(guint);
    const bool *end = is_reached + suite->tests->len;
    for (const bool *at = is_reached; (at = memchr(at, true, end - at)); at++)
        g_array_append_vals(tests, &(guint){at - is_reached}, 1);
    HOLD(&suite->lock);
    reach.tests = g_hash_table_lookup(suite->shared_reaches, tests);
    if (!reach.tests)
        g_hash_table_add(suite->shared_reaches, reach.tests = g_array_ref(tests));
    return reach;
}
