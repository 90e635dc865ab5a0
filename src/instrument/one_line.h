#pragma once

#include "source/syntax.h"

/* The node's code without comments and line breaks, as a new string; NULL if it cannot be written
 * so. `rules` is a language's `switches`; what its `keeps_lines` matches stays as it is. */
char *one_line(const json_t *rules, const Source *source, TSNode node);
