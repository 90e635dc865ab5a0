/* What must outlive a run that is killed: each verdict as it arrives, and what `apply` has done. */
#pragma once

#include "mutate/mutant.h"

typedef struct Database Database;

bool database_exists(const char *root);
Database *database_open(const char *root, GError **error);
void database_close(Database *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Database, database_close)

bool database_save_verdict(Database *database, const Mutant *mutant, GError **error);
bool database_forget_verdict(Database *database, const Mutant *mutant, GError **error);

/* Gives each mutant its last verdict, if its file is as it was then. */
bool database_load_verdicts(Database *database, const GPtrArray *mutants, GError **error);

/* For archive.h. A `line` of NULL forgets the memory. */
bool database_save_memory(Database *database, const char *id, const char *line, GError **error);
bool database_load_memories(Database *database, GHashTable *lines, GError **error);
bool database_save_basis(Database *database, const char *id, const char *text, GError **error);
char *database_load_basis(Database *database, const char *id); /* a new string, or NULL */

/* Forgets the bases that no memory names and, if `all` is given, the memories of other mutants. */
bool database_tidy(Database *database, const GPtrArray *all, GError **error);

/* One file, before and after a mutant was applied to it. */
typedef struct {
    char *id, *path;
    GBytes *before, *after;
} Application;

bool database_save_application(Database *database, const Application *application, GError **error);
bool database_forget_applications(Database *database, const char *id, GError **error);

/* Those whose id begins with `prefix`. */
GPtrArray *database_load_applications(Database *database, const char *prefix, GError **error);

/* Forgets the verdicts of all other mutants, and of earlier states of these mutants' files. */
bool database_keep_only(Database *database, const GPtrArray *mutants, guint *removed,
                        GError **error);
