/* A model's edits, on their way to becoming mutants. */
#pragma once

#include "mutate/generate.h"

/* One file. */
typedef struct {
    const Source *source;
    const GPtrArray *mutants; /* by the rules; a proposal must differ from all of them */
    GPtrArray *wanted;        /* the mutants whose functions are to be asked about */
    GArray *prompts;          /* of Proposal: those of the harvest that are to be asked */
    GArray *proposals;        /* gets the answers, for generate_answers() */
} Canvas;

/* For each canvas, an array of the mutants that are meant to begin there. */
GPtrArray *ideas_new(const GArray *canvases);

/* Adds one to such an array, and returns that of its edits. */
GArray *ideas_add(GArray *ideas, const Operator *op);
void idea_add_edit(GArray *edits, const Source *source, Span span, const char *text);

/* Gives the canvases those that parse and are new. Returns the rules that their proposals name. */
GPtrArray *ideas_propose(const GPtrArray *ideas, GArray *canvases);
