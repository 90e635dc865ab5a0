/* Tells a mutant that does not compile from one that fails, in a language without a build. */
#pragma once

#include "runner/channel.h"
#include "runner/runner.h"

typedef struct {
    const Setting *setting;
    Process compiler; /* Python's */
    Channel to_compiler;
} Validator;

void validator_stop(Validator *validator);

/* Either may make the outcome invalid: before the tests, for Python; after they have failed, for
 * the others. `mutant` may be NULL. */
bool validator_check_before(Validator *validator, const Mutant *mutant, Outcome *outcome,
                            GError **error);
bool validator_check_after(Validator *validator, const Mutant *mutant, Outcome *outcome,
                           GError **error);
