/* Samples that depend only on the seed and the ids, and so are the same on any machine. */
#pragma once

#include "mutate/mutant.h"

/* A new array of the same mutants. */
GPtrArray *sample_shuffle(const GPtrArray *mutants, gint64 seed);

/* The most to keep; 0 for any number. */
typedef struct {
    guint per_file_per_category, per_file, in_all;
} Quota;

/* Frees the mutants that fall outside the quota, and those that are not pending. The others keep
 * their order. */
void sample_keep(GPtrArray *mutants, Quota quota, gint64 seed);

/* Deals them out in turn, so that each shard gets its share of every slow function. */
void sample_keep_shard(GPtrArray *mutants, guint number, guint count);
