/* `.sabot/state/`: a file of memories for each source, and the bases that they name. */
#pragma once

#include "base/base.h"

/* Adds the source's lines to a table of strings, by id. What is no memory is passed over, such as
 * the marks of a merge conflict. */
void state_read(const char *root, const char *source, GHashTable *lines);

/* Likewise for notes.h. People edit those and no run can make them again, so only such marks are
 * passed over. */
bool state_read_notes(const char *root, GHashTable *lines, GError **error);

/* A new string, or NULL. */
char *state_read_basis(const char *root, const char *id);

/* The next three need the store's lock. */

/* Leaves the file alone if it has these lines already. */
bool state_write(const char *root, const char *source, GHashTable *lines, GError **error);

bool state_write_notes(const char *root, GHashTable *lines, GError **error);

/* Removes the files of sources that are gone, and leaves just the bases that the others name.
 * `find_basis` gives the text of one that is missing, as a new string, or NULL. */
bool state_tidy(const char *root, char *(*find_basis)(const char *id, void *data), void *data,
                GError **error);
