/* Verdicts with what they rest on: those in the database, and those in `.sabot/state/`, which a
 * team may commit. A memory is a line of JSON. Any thread may call these. */
#pragma once

#include "store/database.h"

typedef struct Archive Archive;

typedef enum {
    SHELF_STATE,
    SHELF_DATABASE,
    SHELF_COUNT,
} Shelf;

/* Borrows all three, and reads the memories of `sources`. */
Archive *archive_open(const char *root, Database *database, const GPtrArray *sources,
                      GError **error);
void archive_free(Archive *archive);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_free)

/* Each returns a new reference, or NULL. */
json_t *archive_memory(Archive *archive, Shelf shelf, const Mutant *mutant);
json_t *archive_basis(Archive *archive, const char *id);

bool archive_add_basis(Archive *archive, const char *id, const json_t *basis, GError **error);

/* The database has it at once; the state folder, after archive_publish(). NULL forgets it. */
bool archive_put(Archive *archive, Shelf shelf, const Mutant *mutant, const json_t *memory,
                 GError **error);

/* Writes the state folder. If `all` is given, no other mutants are left in the project. */
bool archive_publish(Archive *archive, const GPtrArray *all, GError **error);
