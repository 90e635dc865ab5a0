/* Ties a run to those before it: what they have left is reused, and what it finds is kept. */
#pragma once

#include "engine/engine.h"
#include "store/manifest.h"

typedef struct History History;

/* Borrows both. The parts with mutants to test must have been detected. */
History *history_open(const Project *project, Database *database);
void history_free(History *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)

/* If the last run had all of these mutants, and nothing has changed since, takes over its verdicts
 * and its tests. */
bool history_repeat(History *history, Manifest *manifest, Events *events);
bool history_is_repeat(const History *history);

/* Gives an engine that has passed its baseline the earlier verdicts of its part. */
bool history_join(History *history, Engine *engine, GError **error);

/* After a finished run. */
bool history_close(History *history, Manifest *manifest, GError **error);
