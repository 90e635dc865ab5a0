#include "engine/trace.h"

Trace trace_new(void)
{
    return (Trace){false, g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
}

void trace_clear(Trace *trace)
{
    g_clear_pointer(&trace->sites, g_hash_table_unref);
    g_clear_pointer(&trace->homes, g_hash_table_unref);
}

void trace_add(Trace *trace, Suite *suite, const Trial *trial, const Outcome *outcome)
{
    /* A new test would be part of the whole suite too. */
    trace->is_unknown |= !outcome->ran || !trial->tests;
    if (trace->is_unknown)
        return;
    for (guint i = 0; i < outcome->ran->len; i++)
        g_hash_table_add(trace->sites, GSIZE_TO_POINTER(g_array_index(outcome->ran, gsize, i)));
    /* A group loads the files of the tests after the one that fails. */
    bool ends_at_failure = !suite_has_groups(suite) && !trial->goes_on;
    const Test *last = ends_at_failure ? suite_find(suite, outcome->key) : NULL;
    const Test *test = NULL;
    for (guint i = 0; i < trial->tests->len && (!test || test != last); i++) {
        test = suite->tests->pdata[g_array_index(trial->tests, guint, i)];
        trace->is_unknown |= test->spawns;
        if (test->home)
            g_hash_table_add(trace->homes, (gpointer)test->home);
    }
}
