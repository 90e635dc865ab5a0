/* A place where a rule applies, with the named pieces of text around it. */
#pragma once

#include "source/syntax.h"

#define MOST_CAPTURES 24

typedef struct {
    const char *name; /* borrowed */
    Span span;
    TSNode node; /* null for a regular expression's group */
} Capture;

typedef struct {
    const Source *source;
    const void *tag;
    guint count;
    Capture captures[MOST_CAPTURES]; /* a later one hides an earlier one of its name */
} Match;

void match_add(Match *match, Capture capture);

/* NULL if there is none. */
Capture *match_capture(const Match *match, const char *name);

/* `name` may also be as in "arguments.2", for the second named child. False if there is none. */
bool match_span(const Match *match, const char *name, Span *span);

/* A regular expression whose named groups become captures. */
typedef struct {
    GRegex *regex;
    GStrv groups;
} Finder;

Finder *finder_new(const char *pattern, GError **error);
void finder_free(Finder *finder);

/* Looks within `span`, from `*from` on. On a find, adds the groups to `match`, sets `found`, and
 * moves `*from` past it. */
bool finder_next(const Finder *finder, Span span, guint *from, Match *match, Span *found);
