/* Replacement templates. `${name}` is the text of a capture; `${name+1}` and `${name-1}` are the
 * numbers beside it. */
#pragma once

#include "mutate/query.h"

/* A new string, or NULL where the template does not apply: a capture is absent, or no number. */
char *template_expand(const char *template, const Match *match);
