/* The state of a project in which verdicts were reached, and how it differs from an earlier one.
 * docs/reuse.md describes the format. */
#pragma once

#include "engine/suite.h"
#include "reuse/inventory.h"

#define BASIS_FORMAT 1

typedef struct {
    char *id;
    json_t *data;
    GPtrArray *body_names; /* by number */
    GHashTable *indexes;   /* one more than a piece's place in `data`, by its name */
    /* Borrowed: */
    const Inventory *inventory;
    const GPtrArray *sources;
    const Bodies *bodies;
    Suite *suite;
} Basis;

/* `root` holds the files that `inventory` lists. */
Basis *basis_new(const Inventory *inventory, const char *context, const char *root,
                 const GPtrArray *sources, const Bodies *bodies, Suite *suite);
void basis_free(Basis *basis);

/* A new string. It changes with the order of the pieces too, by which memories name them. */
char *basis_id_of(const json_t *data);

typedef enum {
    CHANGE_NONE,
    CHANGE_PIECES,
    CHANGE_UNKNOWN, /* it may matter to any verdict */
} ChangeKind;

typedef struct {
    ChangeKind kind; /* of the files */
    bool has_same_context;
    /* Only for CHANGE_PIECES: */
    GHashTable *names;  /* of the pieces that have changed, come or gone */
    GPtrArray *pieces;  /* interned: the names of those in the earlier basis, by their place */
    GArray *is_changed; /* of bool, by the same places */
    bool *is_touched;   /* by test: it now runs one of them */
} Change;

/* `earlier` may be NULL, or hold anything. */
Change *basis_compare(const Basis *basis, json_t *earlier);
void change_free(Change *change);
