/* The limits of a trial. They should come from the plain test command, which may compile or check
 * much that a fast runner's baseline has not. Few runs have a trial for which that matters. */
#pragma once

#include "engine/suite.h"

typedef struct Allowance Allowance;

/* It begins with the suite's limits. */
Allowance *allowance_new(const Suite *suite, const Config *config);
void allowance_free(Allowance *allowance);

/* `tests` is NULL for the whole suite. */
Usage allowance_for(Allowance *allowance, const GArray *tests);

/* Whether the limits of any other baseline could have ended the trial at another time. */
bool allowance_is_near(const Allowance *allowance, const Outcome *outcome);

/* `used` is what the plain test command has used. No limit falls but, if it may, that of time. */
void allowance_correct(Allowance *allowance, Usage used, bool time_may_fall);

/* Whether a trial would have ended likewise within the right limits. */
bool outcome_stands(const Outcome *outcome, Usage given, Usage right);
