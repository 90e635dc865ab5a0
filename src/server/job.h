/* A run on a thread of its own, for a server. There is one at a time. */
#pragma once

#include "engine/project.h"
#include "store/manifest.h"

/* Of all the run's parts so far. */
typedef struct {
    guint total;
    Tally tally;
} Headway;

typedef struct {
    const Config *config;
    Headway headway;
    const Manifest *manifest; /* may be NULL after an error */
    const GError *error;      /* or NULL */
} Ending;

typedef struct {
    GStrv paths; /* as for project_mutate() */
    GStrv ids;   /* whole ones, whose verdicts then only amend the last run; NULL for all */
    /* These are called on other threads. The first is optional. */
    void (*on_start)(const Project *project, void *data);
    void (*on_event)(const Event *event, const Headway *headway, void *data);
    void (*on_end)(const Ending *ending, void *data);
    void *data;
} Order;

/* Narrows it to the mutant whose id begins so, and has that tested anew. */
bool order_mutant(Order *order, Config *config, const char *prefix, GError **error);

typedef struct Job Job;

/* Takes `config` and the order's lists, even if it fails. */
Job *job_start(Config *config, Order order, GError **error);

void job_cancel(Job *job);

/* Waits for its end. */
void job_free(Job *job);
