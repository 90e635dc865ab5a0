/* Tree-sitter queries, with the predicates that its C library leaves to the caller:
 * #any-of?, #eq?, #match? and #kind-of?, each also with `not-` in front. */
#pragma once

#include "mutate/match.h"

typedef struct Query Query;

Query *query_new(const TSLanguage *grammar);
void query_free(Query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)

/* Adds patterns whose matches carry `tag`. All are compiled as one, and found in one walk. */
void query_add(Query *query, const char *patterns, const void *tag);
/* An error in the patterns that are added from now on names `origin`, which is borrowed. */
void query_name_origin(Query *query, const char *origin);
bool query_compile(Query *query, const char *language, GError **error);

/* Several nodes under one name make one capture, from the first to the last. */
void query_run(const Query *query, const Source *source, TSNode root,
               void (*visit)(Match *match, void *data), void *data);
