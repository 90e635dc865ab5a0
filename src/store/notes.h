/* What is said of mutants beside their verdicts: a model's opinion, and the user's word that one is
 * equivalent. A note lapses when the mutant's function changes. */
#pragma once

#include "mutate/mutant.h"

#define REASON_ACCEPTED "accepted as equivalent"

/* Gives each its opinion, and makes those ignored that the user has accepted. */
bool notes_apply(const char *root, const GPtrArray *mutants, GError **error);

/* These also put the last run's manifest right. */
bool notes_save_opinions(const char *root, const GPtrArray *mutants, GError **error);
/* A `reason` of NULL takes the user's word back. */
bool notes_accept(const char *root, const Mutant *mutant, const char *reason, GError **error);
