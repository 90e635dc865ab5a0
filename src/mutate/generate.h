/* From a source file to its mutants. */
#pragma once

#include "mutate/mutant.h"

/* Appends the mutants to `mutants`, in the order of the file. `unparsed_line` is set to the first
 * line that does not parse, or 0; there are no mutants in such parts. */
bool generate_mutants(const Source *source, GPtrArray *mutants, guint *unparsed_line,
                      GError **error);
