/* A mutant: edits that the tests should notice, and the verdict on whether they did. */
#pragma once

#include "base/events.h"
#include "mutate/operator.h"
#include "source/source.h"

#define STATUSES(X)                                                                                \
    X(PENDING, "pending")                                                                          \
    X(KILLED, "killed")                                                                            \
    X(TIMEOUT, "timeout")                                                                          \
    X(SURVIVED, "survived")                                                                        \
    X(UNCOVERED, "uncovered")                                                                      \
    X(INVALID, "invalid")                                                                          \
    X(IGNORED, "ignored")                                                                          \
    X(FLAKY, "flaky")                                                                              \
    X(ERROR, "error")

typedef enum {
#define X(symbol, name) STATUS_##symbol,
    STATUSES(X)
#undef X
    STATUS_COUNT
} Status;

extern const char *const status_names[STATUS_COUNT + 1];

/* STATUS_COUNT if there is none of that name. */
Status status_from_name(const char *name);
bool status_is_detected(Status status);
bool status_is_undetected(Status status);

/* Its strings are static or interned, and may be NULL. */
typedef struct {
    Status status;
    const char *reason;
    const char *runner;
    const char *killed_by;
} Verdict;

/* A model's, on whether a mutant is equivalent. Its strings are interned; NULL if there is none. */
typedef struct {
    const char *model, *reasoning;
    bool is_equivalent;
} Opinion;

/* What is known of a test beyond its run. A mutant's reach counts in an array of these. */
typedef struct {
    const char *key, *name, *left_out; /* interned */
    bool is_exclusive;
} ListedTest;

typedef struct {
    const Source *source;
    guint start, end;
    char *replacement;
} Edit;

/* Of an ignored mutant. It is found out only when the mutant is about to be tested. */
#define REASON_UNPARSABLE "unparsable"
#define REASON_ABSENT "not compiled in"
#define REASON_EQUIVALENT "equivalent" /* also that of a filter */

#define ID_LENGTH 64
#define SHORT_ID_LENGTH 10

typedef struct Mutant {
    char id[ID_LENGTH + 1];
    const Operator *op;
    const char *definition; /* interned: the enclosing one, as in "Shop.total"; "" at top level */
    Verdict verdict;
    Opinion opinion;
    bool is_reused;     /* the verdict is from an earlier run */
    GPtrArray *killers; /* interned names: all that kill it, if that is known; else NULL */
    GArray *reach; /* the indexes of the tests that run this code; shared, and NULL if unknown */
    guint edit_count;
    Edit edits[]; /* by file, then by offset; the first gives the mutant's place */
} Mutant;

Mutant *mutant_new(guint edit_count);
Mutant *mutant_copy_pending(const Mutant *mutant); /* without its verdict */
void mutant_free(Mutant *mutant);

static inline bool mutant_is_variant(const Mutant *mutant)
{
    return same(mutant->op->category, CATEGORY_VARIANT);
}

/* The last part of its definition: "total" of "Shop.total". */
const char *mutant_function(const Mutant *mutant);

/* With all that came with the verdict. */
void mutant_clear_verdict(Mutant *mutant);

/* The names of the tests that are known to kill it, as a new array. */
GPtrArray *mutant_killers(const Mutant *mutant);

/* For a mutant of one edit. `occurrences`, a table with strings for keys, counts the equals that
 * came before it in its file. */
void mutant_assign_id(Mutant *mutant, GHashTable *occurrences);

/* By file, then by place. For g_ptr_array_sort(). */
int mutants_compare(gconstpointer first, gconstpointer second);

/* Frees those that are not wanted. The others keep their order. */
void mutants_keep(GPtrArray *mutants, bool (*is_wanted)(const Mutant *, void *data), void *data);

/* The bytes of `source` with the mutant's edits to it. */
GBytes *mutant_apply(const Mutant *mutant, const Source *source);

/* Whether this edit is the mutant's first in its file. */
bool mutant_edit_opens_file(const Mutant *mutant, guint edit);

/* "src/age.py:2:16", as a new string that is safe to print. */
char *mutant_location(const Mutant *mutant);

GHashTable *mutants_by_id(const GPtrArray *mutants);

/* The one mutant whose id begins with `prefix`. */
Mutant *mutants_find(const GPtrArray *mutants, const char *prefix, GError **error);

typedef struct {
    guint of[STATUS_COUNT];
    guint total;
} Tally;

void tally_add(Tally *tally, Status status);
/* Counts the verdict that an event gives, or takes back. */
void tally_follow(Tally *tally, const Event *event);
Tally tally_mutants(const GPtrArray *mutants);
guint tally_detected(const Tally *tally);
guint tally_undetected(const Tally *tally);
/* Negative if nothing counts towards a score. */
double tally_score(const Tally *tally);
