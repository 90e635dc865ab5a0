/* Finds mutants that an optimising compiler turns into the very code of the original. */
#pragma once

#include "native/builder.h"

/* Leaves `is_twin` alone where it cannot tell. */
bool cc_twins_compare(Build *build, const Mutant *mutant, bool *is_twin, GError **error);
