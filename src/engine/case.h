/* One mutant on its way to a verdict. judge.c hears it, choice.c picks its trials, and case.c runs
 * them and confirms a kill. */
#pragma once

#include "engine/judge.h"

typedef enum {
    FINDING_RULED,
    FINDING_CLEAN,   /* the tests passed, and left nothing unusual behind */
    FINDING_UNCLEAR, /* it takes a wider trial */
    FINDING_RETRY,   /* something new is known of a test: begin again */
} Finding;

typedef struct {
    const Bench *bench;
    Worker *worker;
    Trial trial; /* what all of its trials have in common */
    Ruling *ruling;
    GHashTable *wavering; /* tests that fail with this mutant only at times */
    GError **error;
    const Test *last_killer; /* in an earlier run */
} Case;

Finding case_rule(Case *c, const Runner *runner, Status status, const char *reason);
Finding case_rule_detected(Case *c, const Runner *runner, const Outcome *outcome);

/* A trial whose failure is not confirmed. */
bool case_run(Case *c, Runner *runner, Trial trial, bool alone, Outcome *outcome);

/* `patience` is a time limit that decides nothing, or 0. */
bool case_try_tests(Case *c, const GArray *tests, bool wants_state, double patience,
                    Finding *finding);

/* `groups` is NULL for the whole suite. */
bool case_try_whole(Case *c, Runner *runner, const GArray *groups, Finding *finding);

/* Tries what can notice the mutant under the fast runner, the likeliest killers first. */
bool case_try_reach(Case *c, const Placement *placement, Reach reach, Finding *finding);

bool test_may_share_process(const Test *test);

/* New arrays of indexes: of one test; of those of `tests` whose doings `killer` can have seen. */
GArray *tests_only(const Test *test);
GArray *tests_beside(const Suite *suite, const GArray *tests, const Test *killer);
