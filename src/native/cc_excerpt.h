/* Compiles one function of a C or C++ source, which is many times quicker than the whole. */
#pragma once

#include "native/builder.h"

/* Mutants come in the order of their text, so this is of the latest source and function. */
struct Excerpt {
    const Source *source;
    GArray *cuts;
    GArray *unset; /* of Span: the names of the locals that are declared without a value */
    Span body;
    GPtrArray *originals; /* its code in the first units; NULL where that does not compile */
    int unset_reads;      /* that the compiler finds in it; -1 until it has been asked */
};

void excerpt_free(Excerpt *excerpt);

/* Turns the build's excerpt to the function around an edit. NULL if there is none. */
Excerpt *excerpt_around(Build *build, const Edit *edit);

Edit excerpt_edit_at_start(const Excerpt *excerpt, const char *text);

/* Runs a line of the shell with the edited excerpt in place of its source. Sets `output` to a new
 * string, or to NULL if that fails. */
bool excerpt_run(Build *build, const Edit *edit, const char *script, char **output, GError **error);
