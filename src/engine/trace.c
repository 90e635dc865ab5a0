#include "engine/trace.h"

static Footprint footprint_new(void)
{
    return (Footprint){g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
}

static void footprint_clear(Footprint *footprint)
{
    g_clear_pointer(&footprint->sites, g_hash_table_unref);
    g_clear_pointer(&footprint->names, g_hash_table_unref);
}

Trace trace_new(void)
{
    return (Trace){.all = footprint_new(), .strays = footprint_new()};
}

void trace_clear(Trace *trace)
{
    footprint_clear(&trace->all);
    footprint_clear(&trace->strays);
}

/* False if they are not all known. A test that starts a process is heard again after any edit. */
static bool add_strays(GHashTable *strays, Suite *suite, const Outcome *outcome)
{
    const char *key;
    const json_t *sites;
    json_object_foreach (outcome->items, key, sites) {
        const Test *test = suite_find(suite, g_intern_string(key));
        if (json_is_null(sites) && !test->spawns)
            return false;
        for (size_t i = 0; i < json_array_size(sites); i++) {
            gsize site = json_integer_value(json_array_get(sites, i));
            if (!suite_test_runs(suite, test, site))
                g_hash_table_add(strays, GSIZE_TO_POINTER(site));
        }
    }
    for (guint i = 0; outcome->ran && i < outcome->ran->len; i++)
        g_hash_table_add(strays, GSIZE_TO_POINTER(g_array_index(outcome->ran, gsize, i)));
    return outcome->items && outcome->ran;
}

void trace_add(Trace *trace, Suite *suite, const Trial *trial, const Outcome *outcome)
{
    if (trial->is_itemized)
        trace->has_strays =
            outcome->result == RESULT_PASSED && add_strays(trace->strays.sites, suite, outcome);
    /* A new test would be part of the whole suite too. */
    trace->is_unknown |= !outcome->ran || !trial->tests || trial->is_itemized;
    if (trace->is_unknown)
        return;
    for (guint i = 0; i < outcome->ran->len; i++)
        g_hash_table_add(trace->all.sites, GSIZE_TO_POINTER(g_array_index(outcome->ran, gsize, i)));
    /* A group loads the files of the tests after the one that fails. */
    bool ends_at_failure = !suite_has_groups(suite) && !trial->goes_on;
    const Test *last = ends_at_failure ? suite_find(suite, outcome->key) : NULL;
    const Test *test = NULL;
    for (guint i = 0; i < trial->tests->len && (!test || test != last); i++) {
        test = suite_test_at(suite, trial->tests, i);
        trace->is_unknown |= test->spawns;
        if (test->home)
            g_hash_table_add(trace->all.names, (gpointer)test->home);
    }
}
