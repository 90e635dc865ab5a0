/* Which files, and which of their lines, a command is to mutate. */
#pragma once

#include "config/config.h"

typedef struct {
    const char *path; /* borrowed from an entry */
    bool is_named;    /* by its own name, not by a folder or a glob */
    GArray *lines;    /* pairs of a first and a last line */
} Choice;

/* Choices in the order of `entries`. Fails if a path, a glob or the project has no source. */
GPtrArray *scope_choose(const Config *config, const GPtrArray *entries, char *const *paths,
                        GError **error);

bool choice_has_line(const Choice *choice, guint line);
