/* All of a project's files, each with a digest of what it holds. */
#pragma once

#include "base/digest.h"
#include "config/config.h"

typedef struct {
    GPtrArray *paths;    /* borrowed from the entries, in their order */
    GHashTable *digests; /* by path */
    GStrv variables;     /* those of the environment that some code names */
} Inventory;

Inventory *inventory_take(const Config *config, const GPtrArray *entries);
void inventory_free(Inventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inventory, inventory_free)

/* Of all files but those that are keys of `except`, which may be NULL. A new string. */
char *inventory_digest(const Inventory *inventory, const json_t *except);

/* Adds the sizes and times of all at or below `path`. These mean nothing on another machine. */
void digest_add_stamps(Digest *digest, const char *path);
