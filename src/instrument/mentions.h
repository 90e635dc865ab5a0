/* An edit that drops a name can keep code elsewhere from compiling: a variable goes unused, or its
 * type unknown. Beside a switch the original still has the name, and would hide that. */
#pragma once

#include "instrument/hosts.h"
#include "mutate/query.h"

/* NULL if the language has no such names. */
Query *mentions_query(const Language *language);

/* A new array of what the query finds in a source. */
GArray *mentions_find(const Query *query, const Source *source);

/* What a host must hold for its copy to fail as the plain edit would. `unit` is that of the edit.
 */
Span mentions_least_host(const GArray *mentions, const Edit *edit, Span unit);

/* The host's span, with all jumps to the labels in it: one from outside would pass the switch. */
Span mentions_with_jumps(const GArray *mentions, const Source *source, const Host *host);

/* Gives the labels in a copy of the host names of their own. Takes `copy`, and returns a string. */
char *mentions_rename_labels(const GArray *mentions, const Source *source, const Host *host,
                             char *copy, guint number);
