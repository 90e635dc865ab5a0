/* The lines that differ from a commit, by the `git` program. */
#pragma once

#include "base/base.h"

/* By path from `root`: a GArray with pairs of a first and a last line. They are those of the files
 * as they are on disk, committed or not, that are new since the merge base of `ref` and HEAD. */
GHashTable *changes_since(const char *root, const char *ref, GError **error);
