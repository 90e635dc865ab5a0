/* The order in which tests are tried on a mutant: the likely killer first. */
#pragma once

#include "engine/suite.h"

typedef struct Ranking Ranking;

Ranking *ranking_new(const Suite *suite);
void ranking_free(Ranking *ranking);

void ranking_note_kill(Ranking *ranking, const Mutant *mutant, const Test *killer);

/* Appends the indexes of the tests that have killed near the mutant, where they are missing. */
void ranking_add_killers(Ranking *ranking, const Mutant *mutant, GArray *tests);

/* Sorts indexes of tests. `first` may be NULL. */
void ranking_sort(Ranking *ranking, const Mutant *mutant, const Test *first, GArray *tests);
