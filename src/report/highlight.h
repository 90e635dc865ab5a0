/* The kinds of a source's tokens, for colouring. */
#pragma once

#include "source/source.h"

/* Three numbers a token, in units of UTF-16: the gap before it, its length, and its kind. The kinds
 * are comment, string, number, keyword, type and function, from 0. */
json_t *highlight(const Source *source);
