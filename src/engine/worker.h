/* A workspace with its runners, and the threads that drive several of them. */
#pragma once

#include "engine/project.h"
#include "runner/runner.h"

typedef struct {
    guint number; /* from 1 */
    bool is_spare;
    _Atomic bool is_asleep; /* its trial is, and another could have the core */
    Setting setting;
    char *python;
    Runner *reference;
    Runner *fast; /* NULL if the reference does all */
} Worker;

/* As many as the settings want, up to `most`, in a new array that owns them. */
GPtrArray *workers_new(const Config *config, guint most);

/* Makes the workspace and sets it up. */
bool worker_open(Worker *worker, const Project *project, const Sandbox *sandbox, GError **error);

/* Opens it, and builds the project. `fast` may be NULL. If there is anything to build,
 * `first` is this worker or one that has been started. */
bool worker_start(Worker *worker, const Worker *first, const Project *project,
                  const Sandbox *sandbox, const RunnerType *fast, GError **error);

/* The fast one, or else the reference. */
Runner *worker_runner(const Worker *worker);

void worker_drop_fast_runner(Worker *worker);
void worker_close(Worker *worker);

/* Asks the fast runner. */
bool worker_place(Worker *worker, const Trial *trial, Placement *placement, GError **error);

/* Makes the mutant's edits, runs the trial, and puts the workspace back in order. */
bool worker_run(Worker *worker, Runner *runner, const Trial *trial, Outcome *outcome,
                GError **error);

/* As worker_run(), with each source replaced by what `rewrite` makes of it. */
bool worker_run_rewritten(Worker *worker, Runner *runner, const Trial *trial,
                          GBytes *(*rewrite)(const Source *source), Outcome *outcome,
                          GError **error);

typedef bool (*Task)(Worker *worker, void *data, GError **error);

/* Runs `task` for each worker at once, and sends ticks meanwhile. Fails with the first error. */
bool workers_do(const GPtrArray *workers, Task task, void *data, Events *events, GError **error);
