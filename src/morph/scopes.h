/* Which declaration each name in a file stands for. docs/architecture.md explains the captures. */
#pragma once

#include "morph/guide.h"

typedef struct {
    Span span;
    bool is_shorthand; /* it names a property too, as in `{name}` */
} Mention;

/* A variable or a parameter, all of whose mentions are known. */
typedef struct {
    char *name;
    bool is_parameter;
    guint scope_start;
    GArray *mentions; /* in order */
} Variable;

typedef struct Scopes Scopes;

Scopes *scopes_new(const Guide *guide, const Source *source);
void scopes_free(Scopes *scopes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scopes, scopes_free)

/* Takes what a match of the guide says of names. */
void scopes_note(Scopes *scopes, const Match *match);

/* After the last match: the Variables that are safe to rename, in order, in a new array. */
GPtrArray *scopes_resolve(Scopes *scopes, TSNode root);
