/* Seeded samples that are the same on every machine. */
#pragma once

#include "mutate/mutant.h"

/* All of `mutants`, borrowed, in an order that depends only on their ids and the seed. */
GPtrArray *sample_shuffle(const GPtrArray *mutants, gint64 seed);

/* Frees all but `count` of `mutants`, and keeps the order of those. */
void sample_keep(GPtrArray *mutants, guint count, gint64 seed);
