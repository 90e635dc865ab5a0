/* Compiles one function of a C or C++ source, which is many times quicker than the whole. */
#pragma once

#include "native/builder.h"

/* Mutants come in the order of their text, so this is of the latest source and function. */
struct Excerpt {
    const Source *source;
    GArray *cuts;
    GArray *unset;     /* of Span: the names of the locals that are declared without a value */
    guint head_end;    /* of the directives that come before all cuts */
    GHashTable *heads; /* by unit: the option that includes them precompiled, or NULL */
    Span body;
    GPtrArray *originals; /* its code in the first units; NULL where that does not compile */
    int unset_reads;      /* that the compiler finds in it; -1 until it has been asked */
};

void excerpt_free(Excerpt *excerpt);

/* Turns the build's excerpt to the function around an edit. NULL if there is none. */
Excerpt *excerpt_around(Build *build, const Edit *edit);

Edit excerpt_edit_at_start(const Excerpt *excerpt, const char *text);

/* Has `unit`, one of the source's, compile the edited excerpt in its place, to assembly code
 * in the file `target`. Sets `output` to a new string of what it prints, or to NULL if it fails. */
bool excerpt_compile(Build *build, const Edit *edit, const char *unit, const char *target,
                     char **output, GError **error);
