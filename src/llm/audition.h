/* Tries a project with tests added: the same baseline, controls and verdicts as in a run. */
#pragma once

#include "llm/drafts.h"

/* The tests of one part, as they were last seen to pass. */
typedef struct {
    Project *part;
    GHashTable *tests;   /* by interned key: why it is left out, or NULL. NULL before the first */
    GHashTable *exposed; /* the mutants whose text those look at */
    bool is_chancy;
} Audition;

void audition_clear(Audition *audition);

/* Gives each of `mutants` its verdict under the tests with `drafts`, and takes those as the new
 * standard. If they `must_convince`, they have to detect the first mutant and harm no other test;
 * or else it fails with FAULT_BASELINE, an error that a model can learn from. */
bool audition_hold(Audition *audition, const Drafts *drafts, const GPtrArray *mutants,
                   bool must_convince, GError **error);
