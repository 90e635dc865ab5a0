#include "engine/matrix.h"

/* Sets `trial` to the reaching tests that are not in `heard`, and `tests` to what it
 * borrows. False if none is left. */
static bool choose_rest(Suite *suite, const GArray *reach, GHashTable *heard, Trial *trial,
                        GArray *tests)
{
    bool needs_company = suite->unnamed.needs_company;
    for (guint i = 0; i < reach->len; i++) {
        const Test *test = suite_test_at(suite, reach, i);
        if (test->left_out || g_hash_table_contains(heard, test))
            continue;
        needs_company |= test->needs_company;
        g_array_append_val(tests, test->index);
    }
    trial->tests = needs_company ? NULL : tests;
    return tests->len > 0;
}

static bool can_all_be_heard(const Suite *suite, const GArray *reach)
{
    for (guint i = 0; i < reach->len; i++) {
        if (suite_test_at(suite, reach, i)->needs_reference)
            return false;
    }
    return true;
}

static void add_killer(GPtrArray *names, GHashTable *killers, const Test *test)
{
    if (test->key && g_hash_table_add(killers, (gpointer)test))
        g_ptr_array_add(names, (gpointer)test->name);
}

typedef enum {
    HEARD_ALL,
    HEARD_SOME, /* one test has ended the process, and the others need another */
    HEARD_NONE,
} Hearing;

static Hearing hear(Suite *suite, const Outcome *outcome, GPtrArray *names, GHashTable *killers)
{
    for (guint i = 0; outcome->failures && i < outcome->failures->len; i++)
        add_killer(names, killers, suite_find(suite, outcome->failures->pdata[i]));
    const Test *last = suite_find(suite, outcome->key);
    if (outcome->result == RESULT_LOST)
        return HEARD_NONE;
    if (outcome->result == RESULT_PASSED || !last->key)
        return outcome->result == RESULT_CUT ? HEARD_NONE : HEARD_ALL;
    bool is_new = !g_hash_table_contains(killers, last);
    add_killer(names, killers, last);
    return is_new ? HEARD_SOME : HEARD_NONE;
}

bool matrix_complete(const Bench *bench, Worker *worker, Trial trial, Ruling *ruling,
                     GError **error)
{
    Suite *suite = bench->suite;
    if (!status_is_detected(ruling->verdict.status) || ruling->killers || !ruling->reach ||
        !can_all_be_heard(suite, ruling->reach))
        return true;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GHashTable) killers = g_hash_table_new(NULL, NULL);
    Hearing hearing = HEARD_SOME;
    trial.goes_on = true;
    for (bool is_first = true; hearing == HEARD_SOME; is_first = false) {
        g_autoptr(GArray) tests = array_of(guint);
        g_autoptr(GList) heard = g_hash_table_get_keys(killers);
        g_auto(GStrv) left_out = suite_left_out(suite, heard);
        g_auto(Outcome) outcome = {0};
        trial.left_out = left_out;
        if (!choose_rest(suite, ruling->reach, killers, &trial, tests))
            break;
        Trial plain = trial;
        plain.goes_on = false;
        ControlResult control = CONTROL_PASSED;
        if ((is_first && !court_control(bench->court, worker, worker->fast, plain, ASK_OFTEN,
                                        &control, error)) ||
            !court_run(bench->court, worker, worker->fast, trial, false, &outcome, error))
            return false;
        hearing = control == CONTROL_PASSED ? hear(suite, &outcome, names, killers) : HEARD_NONE;
    }
    /* A manifest has the first killer first. */
    gpointer first = (gpointer)ruling->verdict.killed_by;
    g_ptr_array_remove(names, first);
    if (first)
        g_ptr_array_insert(names, 0, first);
    if (hearing != HEARD_NONE)
        ruling->killers = g_steal_pointer(&names);
    return true;
}
