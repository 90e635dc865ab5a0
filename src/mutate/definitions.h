/* The named functions and classes of a file. */
#pragma once

#include "mutate/mutant.h"
#include "source/syntax.h"

/* A new array of their Spans, outer ones first. */
GArray *definitions_find(const Source *source);

/* Whole lines: of the innermost one around the edit, or else just around it. */
Span definitions_around(const GArray *definitions, const Edit *edit);
