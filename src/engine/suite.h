/* What is known of the tests: which code each of them runs, and how far each can be trusted. */
#pragma once

#include "runner/runner.h"

#include <stdatomic.h>

#define LEFT_OUT_FLAKY "flaky"
#define LEFT_OUT_BRITTLE "fails on a harmless edit"

/* Tests that share a process, and that no others share. */
typedef struct {
    GArray *tests; /* their indexes, in order */
    double load_seconds;
} Group;

typedef struct {
    const char *key, *name; /* interned */
    const char *home;       /* see Record */
    const Group *group;     /* NULL if the runner knows none */
    guint index;
    double seconds;
    Effort effort;
    bool spawns, shares, is_plain;
    bool is_untidy;       /* it may leave something behind, in memory or on disk */
    bool is_opaque;       /* it fails in a survey, so it may run any code */
    bool needs_reference; /* it is opaque, and fails under the fast runner even with no probes */
    /* These may also be found out while mutants run. */
    const char *_Atomic left_out; /* why it kills nothing, or NULL; see suite_leave_out() */
    atomic_bool is_exclusive;     /* nothing else may run beside it */
    atomic_bool is_chancy;        /* one run of it proves little */
    atomic_bool needs_company;    /* it passes only within the whole suite */
} Test;

typedef struct {
    GPtrArray *tests;      /* in their own order */
    GArray *all;           /* their indexes */
    GArray *opaque;        /* the indexes of those that are */
    GArray *left_out;      /* likewise */
    GList *reference_only; /* the tests that need the reference */
    GHashTable *tests_by_key;
    GPtrArray *titles;  /* the tests that a command's own reports name, and that cannot be chosen */
    GHashTable *groups; /* by interned name */
    /* Stands for loading, and for a command whose tests have no names. */
    Test unnamed;
    GHashTable *sites;
    GHashTable *shared_reaches;
    GMutex lock;
    double seconds; /* of the baseline */
    Usage limits;
    Plan plan;
} Suite;

Suite *suite_new(void);
void suite_free(Suite *suite);

/* The test of that interned key; `unnamed` if there is none. */
Test *suite_find(Suite *suite, const char *key);

/* The test whose index stands at that place. */
static inline Test *suite_test_at(const Suite *suite, const GArray *indexes, guint place)
{
    return suite->tests->pdata[g_array_index(indexes, guint, place)];
}

/* Adds the tests of a survey that are not yet known. */
void suite_add_tests(Suite *suite, const Outcome *survey);

/* Learns coverage and budgets from a survey in the tests' own order, and from one in reverse. */
void suite_learn(Suite *suite, const Outcome *forward, const Outcome *backward);

/* A new array of ListedTest. */
GArray *suite_list(const Suite *suite);

/* Takes over what an earlier run has found out about its tests. */
void suite_adopt(Suite *suite, const GArray *roster);

/* What the tests with these indexes took in the baseline. */
double suite_seconds_of(const Suite *suite, const GArray *tests);

bool suite_has_groups(const Suite *suite);

/* The whole groups of these tests, in the order of the first of each. A new array. */
GArray *suite_company_of(const Suite *suite, const GArray *tests);

void suite_leave_out(Suite *suite, Test *test, const char *why);

/* The keys of the tests that are left out, and of those in `more`. */
GStrv suite_left_out(Suite *suite, const GList *more);

/* The tests that themselves run the first of `sites` that any does. NULL if there is none. */
GArray *suite_first_callers(const Suite *suite, const GArray *sites);

/* Whether the baseline has seen that. */
bool suite_test_runs(const Suite *suite, const Test *test, gsize site);

typedef struct {
    GArray *tests;    /* sorted indexes; shared, and owned by the suite */
    bool at_load;     /* it also runs outside any test */
    bool by_groups;   /* or as a group loads, all of whose tests then count */
    bool is_unsteady; /* who runs it depends on the order: it fills a cache, say */
} Reach;

/* Who runs any of `sites` or, if `mutant` is given, reads one of its files. With both, also who
 * may do so unseen. */
Reach suite_reach(Suite *suite, const GArray *sites, const Mutant *mutant);
