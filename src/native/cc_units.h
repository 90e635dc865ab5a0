/* The calls of the C and C++ compilers that a plain build makes. */
#pragma once

#include "native/builder.h"

/* Sets the build's units, from what the wrapper of the compilers has noted in that folder. */
void cc_units_read(Build *build, const char *folder);

/* The lines of the shell that compile a source, less its name and what says how far; NULL for a
 * header. */
const json_t *cc_units_of(const Build *build, const Source *source);

/* One of those, for that file. A new string. */
char *cc_unit_with_file(const char *unit, const char *file);

/* See Builder. Only as many units are checked as it takes to see each switch. */
bool cc_units_check(Build *build, GError **error);
bool cc_units_read_compiled(Build *build, GString *text, GError **error);
