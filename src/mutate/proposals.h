/* What the rules find in one file. */
#pragma once

#include "mutate/rules.h"

typedef struct {
    Span span;
    char *replacement;
    char *key; /* shared by the edits that go together */
    const Rule *rule;
    guint rank;
} Proposal;

/* An array that owns their strings. */
GArray *proposals_new(void);

typedef struct {
    Span span, name, type;      /* the last two may be empty */
    const char *qualified_name; /* interned; not yet set */
} Definition;

/* Code whose mutants are ignored for `reason` or, without one, are never made. */
typedef struct {
    Span span;
    const char *reason; /* interned */
    GStrv operators;    /* borrowed; NULL or empty for all */
} Exemption;

#define SKIP_COMMENT "skip comment"

/* Each array is sorted by its spans, outer ones first. */
typedef struct {
    const Source *source;
    GArray *proposals, *definitions, *exemptions;
    GPtrArray *operator_lists; /* of GStrv: what skip comments have named */
    guint unparsed_line;       /* the first, or 0 */
    bool is_too_deep;          /* then there are none */
} Findings;

/* Takes the Proposals in `extra`, which may be NULL. */
Findings findings_gather(const Rulebook *rulebook, const Source *source, GArray *extra);
void findings_clear(Findings *findings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Findings, findings_clear)

/* Adds what `sabot: skip` comments exempt. `root` is a null node in plain text. In comments.c. */
void findings_add_comments(Findings *findings, TSNode root);

int span_compare(gconstpointer first, gconstpointer second);
