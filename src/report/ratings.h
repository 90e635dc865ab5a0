/* What each test has done against the mutants of a run. */
#pragma once

#include "report/output.h"
#include "store/manifest.h"

typedef struct {
    guint reached, kills;
    /* It has run on each mutant that it reaches, and passed. A trial ends at its first failure, so
     * a test with no kills may just not have had its turn. */
    bool kills_nothing;
} Rating;

/* By the index of a test. */
GArray *ratings_of(const Manifest *manifest);

/* The index of the first test of each name, plus one, by the interned name. */
GHashTable *ratings_index_names(const Manifest *manifest);

/* For `sabot show tests`. */
void report_ratings(const Output *out, const Manifest *manifest);
