/* Tree-sitter queries, with the predicates that its C library leaves to the caller:
 * #any-of?, #eq?, #match? and #kind-of?, each also with `not-` in front. */
#pragma once

#include "source/syntax.h"

typedef struct Query Query;

typedef struct {
    const Query *query;
    const Source *source;
    const TSQueryMatch *raw;
    const void *tag;
} Match;

Query *query_new(const TSLanguage *grammar);
void query_free(Query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)

/* Adds patterns whose matches carry `tag`. All are compiled as one, and found in one walk. */
void query_add(Query *query, const char *patterns, const void *tag);
bool query_compile(Query *query, GError **error);

void query_run(const Query *query, const Source *source, TSNode root,
               void (*visit)(const Match *match, void *data), void *data);

/* From the first node captured as `name` to the last. False if there is none. */
bool match_span(const Match *match, const char *name, Span *span);
