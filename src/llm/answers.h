/* Turns the text of a model's answer into edits of a source. */
#pragma once

#include "source/syntax.h"

/* A new string with the source's own line breaks. */
char *answer_in_style(const Source *source, const char *text);

/* False unless `quote` stands exactly once within that span. */
bool answer_find(const Source *source, Span within, const char *quote, Span *found);
