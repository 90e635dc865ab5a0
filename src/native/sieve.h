/* Compiles once: writes all switches, takes out those that the compiler minds, and builds. */
#pragma once

#include "native/builder.h"

/* Decides the fate of each mutant: which keep a switch, which are invalid, which not compiled in.
 * Then builds as sieve_build() does. */
bool sieve_run(Build *build, GError **error);

/* Builds with the switches as they are, and keeps the result. If that fails, the build says so. */
bool sieve_build(Build *build, GError **error);

/* Sets `is_marked` for each number up to `count` that a text names as a switch. Returns how many
 * were new. */
guint sieve_read_markers(const char *text, bool *is_marked, guint count);
