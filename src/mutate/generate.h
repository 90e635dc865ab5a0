/* From a source file to its mutants. */
#pragma once

#include "mutate/proposals.h"

/* An edit that is part of a mutant only together with others of its key. */
typedef struct {
    Mutant *mutant; /* of this edit alone */
    Together together;
    char *key;
    Span definition;
} Piece;

typedef struct {
    GPtrArray *mutants; /* in the order of the file; the caller frees them */
    GPtrArray *pieces;
    GArray *prompts;           /* of Proposal: those of the rules that ask a model */
    GPtrArray *operator_lists; /* of GStrv: what skip comments have named */
    guint unparsed_line;       /* the first that did not parse, or 0 */
    bool is_too_deep;
} Harvest;

/* `extra` holds Proposals from elsewhere, which it takes; it may be NULL. */
Harvest generate_mutants(const Rulebook *rulebook, const Source *source, GArray *extra);

/* Likewise, but only the mutants of `answers`. */
Harvest generate_answers(const Rulebook *rulebook, const Source *source, GArray *answers);

void harvest_clear(Harvest *harvest);

/* Appends the mutants that pieces make up, which are in the order of files. In together.c. */
void pieces_join(const GPtrArray *pieces, GPtrArray *mutants);
