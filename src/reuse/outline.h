/* A file cut into pieces, which matter only where they run, and a frame, which may matter anywhere.
 * An outline is {"frame": DIGEST, "pieces": {NAME: DIGEST}}. */
#pragma once

#include "instrument/bodies.h"
#include "mutate/mutant.h"

/* Its pieces are its functions' bodies. Adds their names to `names`, by their numbers. */
json_t *outline_source(const Bodies *bodies, const Source *source, GPtrArray *names);

/* Adds to `outlines`, by path, those of the files among `paths` that hold tests. A piece is named
 * for a test's home, of which `homes` is the set. `root` holds the files. */
void outline_tests(json_t *outlines, const char *root, const GPtrArray *paths, GHashTable *homes);

/* Says where the mutant lies, in a way that outlasts edits to other pieces. A new string. */
char *outline_anchor(const Bodies *bodies, const Mutant *mutant);
