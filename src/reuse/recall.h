/* Decides which earlier verdicts still stand, and stores new ones with what they rest on. Any
 * thread may call these. */
#pragma once

#include "engine/trace.h"
#include "reuse/basis.h"
#include "store/archive.h"

typedef struct Recall Recall;

typedef enum {
    TRUST_NONE,
    TRUST_UNDETECTED, /* the killers of the others are not all known */
    TRUST_ALL,
} Trust;

/* Takes `basis`. */
Recall *recall_new(Archive *archive, Basis *basis, Trust trust, GError **error);
void recall_free(Recall *recall);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recall, recall_free)

/* Sets `verdict` and `killer` if an earlier verdict stands. `reach` has the tests that now reach
 * the mutant; while that is NULL, one stands only if nothing at all has changed. */
bool recall_find(Recall *recall, const Mutant *mutant, const GArray *reach, Verdict *verdict,
                 const Test **killer);

/* For a mutant that the whole suite has passed with: a new array of the tests that might now do
 * otherwise, or NULL if that is not known. `trace` gets the strays of the others. */
GArray *recall_open_tests(Recall *recall, const Mutant *mutant, Trace *trace);

/* The test that killed the mutant last time, or NULL. */
const Test *recall_last_killer(Recall *recall, const Mutant *mutant);

/* Stores the mutant's verdict, with `trace` if it is a new one. */
bool recall_remember(Recall *recall, const Mutant *mutant, const Trace *trace, GError **error);
bool recall_forget(Recall *recall, const Mutant *mutant, GError **error);
