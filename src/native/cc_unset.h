/* Finds mutants that may read a variable which they have not set. What it holds then depends on the
 * layout of the stack, which switches change. */
#pragma once

#include "native/builder.h"

bool cc_unset_check(Build *build, const Mutant *mutant, bool *may_read, GError **error);
