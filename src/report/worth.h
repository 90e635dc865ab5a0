/* Which undetected mutants are most worth a test. docs/commands.md describes the factors. */
#pragma once

#include "config/config.h"
#include "mutate/mutant.h"

typedef struct {
    const Mutant *mutant;
    double score; /* from 0 to 1 */
} Worth;

/* A Worth for each undetected one of `mutants`, the greatest first; but last come those
 * that a model takes for equivalent. */
GArray *worth_rank(const GPtrArray *mutants, const Config *config);

/* Likewise, but only as many as the settings of `find` say. */
GArray *worth_best(const GPtrArray *mutants, const Config *config);
