/* A run on a thread of its own, for a server. There is one at a time. */
#pragma once

#include "engine/project.h"
#include "store/manifest.h"

typedef struct {
    GStrv paths; /* as for project_mutate() */
    GStrv ids;   /* whole ones; NULL for all mutants in those paths */
    /* Both are called on other threads. `manifest` and `error` may each be NULL. */
    void (*on_event)(const Event *event, void *data);
    void (*on_end)(const Manifest *manifest, const GError *error, void *data);
    void *data;
} Order;

typedef struct Job Job;

/* Takes `config` and the order's lists, even if it fails. */
Job *job_start(Config *config, Order order, GError **error);

void job_cancel(Job *job);

/* Waits for its end. */
void job_free(Job *job);
