/* Workers that have passed the baseline, ready to judge mutants. */
#pragma once

#include "engine/judge.h"
#include "engine/spares.h"

typedef struct {
    const Project *project;
    Sandbox *sandbox;
    Bodies *bodies;
    Switches *switches; /* NULL unless the runner uses them */
    GArray *roster;
    GPtrArray *workers;
    Spares *spares;
    Bench bench;
} Engine;

/* One whose copy has the very sources that were read. */
Sandbox *engine_open_sandbox(const Project *project, GError **error);

/* `job_size` is the number of mutants to come: no more workers are started than those. `roster`
 * has the tests of an earlier run, whose findings are then to hold; or is NULL. */
Engine *engine_start(const Project *project, const RunnerType *runner, guint job_size,
                     GArray *roster, GError **error);
void engine_free(Engine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Engine, engine_free)

/* Gives a verdict to each pending mutant, in order. After `deadline`, a value of seconds_now()
 * or 0, no worker begins a second. Even after a failure, each verdict that stands is sound. */
bool engine_judge(Engine *engine, const GPtrArray *mutants, double deadline, GError **error);
