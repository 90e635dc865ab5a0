/* Where the workers' trials meet: who may run beside whom, and what is known of the same trials
 * without a mutant. Such a trial is a control, and no kill counts unless its control passes. */
#pragma once

#include "engine/suite.h"
#include "engine/worker.h"

typedef struct Court Court;

Court *court_new(Suite *suite, const Config *config);
void court_free(Court *court);

/* Runs a trial within the suite's limits, or its own time limit; alone if that is asked, or if one
 * of its tests must be. */
bool court_run(Court *court, Worker *worker, Runner *runner, Trial trial, bool alone,
               Outcome *outcome, GError **error);

typedef enum {
    CONTROL_PASSED,
    CONTROL_FAILED,
    CONTROL_RETRY, /* it failed, and the test at fault is now treated differently */
} ControlResult;

typedef enum {
    ASK_OFTEN,  /* an earlier pass will do, most of the time */
    ASK_ALWAYS, /* run it now */
    ASK_HARD,   /* it must have passed several times */
} Rigour;

bool court_control(Court *court, Worker *worker, Runner *runner, Trial trial, Rigour rigour,
                   ControlResult *result, GError **error);

/* Whether the trial's tests, in any order, leave `state` behind without a mutant too. */
bool court_state_is_usual(Court *court, Worker *worker, Trial trial, guint64 state, bool *is_usual,
                          GError **error);

/* Runs the tests once more without a mutant; the whole suite if they are NULL, or fail apart from
 * it. */
bool court_recheck(Court *court, Worker *worker, Runner *runner, const GArray *tests,
                   GError **error);

/* From now on the test runs alone, and its kills so far are in doubt. */
void court_isolate(Court *court, Test *test);

/* The set of tests whose kills have come into doubt since the last call. */
GHashTable *court_take_suspects(Court *court);
