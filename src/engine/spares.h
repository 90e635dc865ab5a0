/* Spare workers, which use the cores of those whose tests are asleep. */
#pragma once

#include "engine/court.h"

/* What the usual workers have needed to get ready, the baseline included. */
typedef struct {
    double seconds;
    gint64 disk_bytes;
} StartCost;

typedef struct Spares Spares;

/* There are as many as `workers`, which have passed the baseline; or none. Each starts only when it
 * is likely to pay. */
Spares *spares_new(const Project *project, const GPtrArray *workers, Suite *suite, Court *court,
                   StartCost cost);
void spares_free(Spares *spares);

/* The usual workers, and then the spare ones. */
const GPtrArray *spares_with_workers(const Spares *spares);

/* Whether a spare worker is to judge one mutant now. If not, a moment has passed. */
bool spares_give_turn(Spares *spares, Worker *worker, double seconds_left);
