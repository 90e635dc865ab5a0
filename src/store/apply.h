/* Edits to the user's own files, recorded so that they can be taken back. */
#pragma once

#include "mutate/mutant.h"

/* Fails if a mutant whose id begins with `prefix` is in the files right now. */
bool apply_check_unapplied(const char *root, const char *prefix, GError **error);

bool apply_mutant(const char *root, const Mutant *mutant, GError **error);

/* Takes back the one applied mutant whose id begins with `prefix`, and keeps any other edit that
 * was made since. Returns the paths of its files. */
GStrv apply_undo(const char *root, const char *prefix, GError **error);

GBytes *apply_read(const char *root, const char *name, GError **error);

/* Replaces a file, which keeps its mode, or makes it. */
bool apply_write(const char *root, const char *name, GBytes *bytes, GError **error);
