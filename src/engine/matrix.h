/* A verdict needs one killer. For `full_matrix`, this finds the others. */
#pragma once

#include "engine/judge.h"

/* Sets the ruling's `killers`, if it is a fast runner's kill and each test that reaches the mutant
 * can be heard. `trial` has what the mutant's trials have in common. */
bool matrix_complete(const Bench *bench, Worker *worker, Trial trial, Ruling *ruling,
                     GError **error);
