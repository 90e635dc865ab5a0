/* Reaches one mutant's verdict, by the cheapest trials that settle it:
 *
 *  0. none, if an earlier verdict stands;
 *  1. the tests that run its code, the likely killer first;
 *  2. the whole suite, if other tests might notice too;
 *  3. the reference, if the fast runner cannot say.
 */
#pragma once

#include "engine/court.h"
#include "engine/ranking.h"
#include "reuse/recall.h"

typedef struct {
    Suite *suite;
    Court *court;
    Ranking *ranking;
    int survivor_reruns; /* negative: a few, if its tests vary */
    Recall *recall;      /* NULL where no verdict is reused or kept */
    bool finds_all_killers;
} Bench;

typedef struct {
    Verdict verdict;
    const Test *killer; /* the test whose failure the verdict rests on, or NULL */
    GArray *reach;      /* borrowed from the suite; NULL if unknown */
    bool is_reused;
    GPtrArray *killers; /* as in a Mutant */
    Trace trace;
} Ruling;

void ruling_clear(Ruling *ruling);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ruling, ruling_clear)

bool judge(const Bench *bench, Worker *worker, const Mutant *mutant, Ruling *ruling,
           GError **error);
