/* Runs the test programs of a build with switches. */
#pragma once

#include "native/programs.h"
#include "runner/readings.h"

/* One run of a program. */
typedef struct {
    const json_t *program;
    const GPtrArray *names; /* of the tests to run; NULL for all */
    gint64 mutant, steps;   /* for the board */
    bool stops;             /* at the first failure */
    double cpu;             /* its budget; 0 for none */
} Call;

/* `outcome` gets the result, and adds to what it has used. `limits` are for all of that. */
bool trials_call(Build *build, Call call, Usage limits, Outcome *outcome, GError **error);

/* The interned names of those that the latest call has said to fail. A new array. */
GPtrArray *trials_failures(const Build *build, const json_t *program);

/* Makes a record of each test, and of what runs around those of each program. In survey.c. */
bool trials_survey(Build *build, Readings *readings, const Trial *trial, Outcome *outcome,
                   GError **error);

/* Any trial but a survey. */
bool trials_run(Build *build, const Trial *trial, Outcome *outcome, GError **error);
