#include "llm/audition.h"

#include "engine/engine.h"

void audition_clear(Audition *audition)
{
    g_clear_pointer(&audition->tests, g_hash_table_unref);
    g_clear_pointer(&audition->exposed, g_hash_table_unref);
}

static bool check_tests(const Audition *audition, const Suite *suite, GError **error)
{
    guint known = 0;
    FOR_EACH (const Test, test, suite->tests) {
        known += g_hash_table_contains(audition->tests, test->key);
        if (test->left_out && !g_hash_table_lookup(audition->tests, test->key))
            return fail(error, FAULT_BASELINE, "on the original code, the test %s is unsound: %s",
                        test->name, test->left_out);
    }
    if (suite->unnamed.is_chancy && !audition->is_chancy)
        return fail(error, FAULT_BASELINE, "on the original code, the tests now fail at times");
    return known == g_hash_table_size(audition->tests) ||
           fail(error, FAULT_BASELINE,
                "one of the earlier tests no longer runs. Is its name taken?");
}

/* Whether something looks at its text, though no one test can be named for that. */
static bool is_exposed(const Engine *engine, const Mutant *mutant)
{
    return suite_reach(engine->bench.suite, NULL, mutant).at_load ||
           (engine->switches && switches_fate_of(engine->switches, mutant) == FATE_APART);
}

/* One that compares the source's text kills every mutant, and tests nothing. */
static bool check_readers(const Audition *audition, const Engine *engine, const Mutant *mutant,
                          GError **error)
{
    Suite *suite = engine->bench.suite;
    const GArray *readers = suite_reach(suite, NULL, mutant).tests;
    FOR_EACH (const Test, test, suite->tests) {
        if (!g_hash_table_contains(audition->tests, test->key) &&
            (test->is_opaque ||
             g_array_binary_search((GArray *)readers, &test->index, compare_indexes, NULL)))
            return fail(error, FAULT_BASELINE, "the test %s reads the source", test->name);
    }
    return !is_exposed(engine, mutant) || g_hash_table_contains(audition->exposed, mutant) ||
           fail(error, FAULT_BASELINE, "the new code reads the source");
}

static bool judge_some(Engine *engine, const GPtrArray *mutants, guint first, guint end,
                       GError **error)
{
    g_autoptr(GPtrArray) some = g_ptr_array_new();
    for (guint i = first; i < end; i++) {
        mutant_clear_verdict(mutants->pdata[i]);
        g_ptr_array_add(some, mutants->pdata[i]);
    }
    return !some->len || engine_judge(engine, some, 0, error);
}

static bool convince(const Audition *audition, Engine *engine, const GPtrArray *mutants,
                     GError **error)
{
    const Mutant *mutant = mutants->pdata[0];
    if (!check_tests(audition, engine->bench.suite, error) ||
        !check_readers(audition, engine, mutant, error) ||
        !judge_some(engine, mutants, 0, 1, error) ||
        !check_tests(audition, engine->bench.suite, error))
        return false;
    Status status = mutant->verdict.status;
    return status_is_detected(status) ||
           fail(error, FAULT_BASELINE, "%s",
                status == STATUS_UNCOVERED ? "the tests pass, but none of them runs the edited code"
                : status == STATUS_SURVIVED ? "the tests pass with the mutant too"
                : status == STATUS_INVALID  ? "with the mutant it fails to build, and not as a test"
                                            : "the tests do not fail steadily with the mutant");
}

static void remember(Audition *audition, const Engine *engine, const GPtrArray *mutants)
{
    const Suite *suite = engine->bench.suite;
    audition_clear(audition);
    audition->exposed = g_hash_table_new(NULL, NULL);
    FOR_EACH (Mutant, mutant, mutants) {
        if (is_exposed(engine, mutant))
            g_hash_table_add(audition->exposed, mutant);
    }
    audition->tests = g_hash_table_new(NULL, NULL);
    audition->is_chancy = suite->unnamed.is_chancy;
    FOR_EACH (const Test, test, suite->tests)
        g_hash_table_insert(audition->tests, (gpointer)test->key, (gpointer)test->left_out);
}

bool audition_hold(Audition *audition, const Drafts *drafts, const GPtrArray *mutants,
                   bool must_convince, GError **error)
{
    Project part = *audition->part;
    part.additions = drafts->files;
    part.events = &events_unheard;
    const RunnerType *runner = runner_named(config_text(part.config, OPTION_RUNNER));
    g_autoptr(Engine) engine = engine_start(&part, runner, mutants->len, NULL, error);
    if (!engine || (must_convince && !convince(audition, engine, mutants, error)) ||
        !judge_some(engine, mutants, must_convince, mutants->len, error))
        return false;
    remember(audition, engine, mutants);
    return true;
}
