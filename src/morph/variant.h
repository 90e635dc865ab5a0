/* A variant: edits that keep behaviour, and what became of them. */
#pragma once

#include "morph/printout.h"
#include "mutate/mutant.h"

typedef enum {
    OPERATION_RENAME_LOCAL,
    OPERATION_RENAME_PARAM,
    OPERATION_FLIP_IF,
    OPERATION_DOUBLE_NEGATE_IF,
    OPERATION_INSERT_COMMENT,
    OPERATION_COUNT,
} Operation;

extern const char *const operation_names[OPERATION_COUNT + 1];

typedef enum {
    EFFECT_PENDING,
    EFFECT_NONE,
    EFFECT_UNSTEADY, /* the tests or the tool differ by themselves */
    EFFECT_BUILD,
    EFFECT_TESTS,
    EFFECT_OUTPUT,
    EFFECT_COUNT,
} Effect;

extern const char *const effect_names[EFFECT_COUNT];

typedef struct {
    Mutant *mutant;       /* its edits and its id; after the tests, their verdict */
    char *before, *after; /* a word for what it changes, and for what that becomes */
    Effect effect;
    Printout *build;  /* NULL unless it has run */
    char *difference; /* of the tool's output, or NULL */
} Variant;

/* Takes the replacements of `edits`, which are in order. */
Variant *variant_new(Operation operation, const GArray *edits, const char *before,
                     const char *after);
void variant_free(Variant *variant);

static inline bool effect_is_noticed(Effect effect)
{
    return effect >= EFFECT_BUILD;
}

guint variants_count(const GPtrArray *variants, Effect effect);
