/* Replacement templates. `${name}` is the text of a capture or, failing that, one of the language's
 * words; `${name+1}` and `${name-1}` are the numbers beside a capture. */
#pragma once

#include "mutate/language.h"
#include "mutate/match.h"

/* Stands for `${default}` in a language with types, until the enclosing definition is known. */
#define TEMPLATE_DEFAULT "\1"

/* A new string, or NULL where the template does not apply: a name is unknown, or no number. */
char *template_expand(const char *template, const Match *match);
