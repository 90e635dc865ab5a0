/* Filters that look at a mutant's edit. Those that look at its place are Exemptions. */
#pragma once

#include "mutate/rules.h"

/* The name of the filter that drops a mutant of one edit, or NULL. `results` is a set of strings
 * in which it notes what the file's earlier mutants came to. */
const char *filter_reason(const Rulebook *rulebook, const Mutant *mutant, GHashTable *results);

/* Ignores the pending mutants after whose edits a file parses worse than before. This takes a
 * parse for each, so it is for the few that are about to run. */
void filter_unparsable(const GPtrArray *mutants);
