/* The bodies of functions. An edit within one can matter only where that function runs, so agents
 * report which of them each trial has run. */
#pragma once

#include "source/syntax.h"

#define NO_BODY G_MAXUINT

typedef struct {
    Span span;
    const Source *source;
    guint parent;       /* the number of the body around it, or NO_BODY */
    guint end;          /* the number after those of the bodies within it */
    const json_t *form; /* the entry of the language's `bodies` that found it */
} Body;

/* Those of one part's sources, numbered in the order of the files and of their text. */
typedef struct {
    GArray *all;
    GArray *firsts;   /* by source, and one more */
    gsize first_site; /* the site that stands for running the first; the others follow */
} Bodies;

Bodies *bodies_find(const GPtrArray *sources);
void bodies_free(Bodies *bodies);

static inline const Body *bodies_at(const Bodies *bodies, guint number)
{
    return &g_array_index(bodies->all, Body, number);
}

/* The numbers of a source's bodies. */
Span bodies_of(const Bodies *bodies, const Source *source);

/* Of those, the ones that begin after `offset`. */
Span bodies_after(const Bodies *bodies, const Source *source, guint offset);

/* The innermost that holds all of `span`, or NO_BODY. */
guint bodies_around(const Bodies *bodies, const Source *source, Span span);
