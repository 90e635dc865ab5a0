/* Which files, and which of their lines, a command is to mutate. */
#pragma once

#include "config/config.h"
#include "mutate/language.h"

typedef struct {
    const char *path; /* borrowed from an entry */
    const Language *language;
    bool is_named;   /* by its own name, not by a folder or a glob */
    bool is_wanted;  /* by its name, by a glob, or by its language */
    GArray *lines;   /* pairs of a first and a last line */
    GArray *changed; /* likewise, under --since; else NULL */
    guint part;      /* set later, by parts_assign() */
} Choice;

typedef struct {
    const Language *only; /* NULL for all */
    bool takes_tests;
} Breadth;

/* Choices in the order of `entries`. Fails if a path, a glob or the project has no source. */
GPtrArray *scope_choose(const Config *config, const GPtrArray *entries, char *const *paths,
                        Breadth breadth, GError **error);

/* Leaves only these lines, which are pairs by path. */
void scope_narrow(GPtrArray *choices, GHashTable *lines);

bool choice_has_line(const Choice *choice, guint line);
