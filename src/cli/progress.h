/* Shows the engine's events on stderr: a bar on a terminal, a few plain lines in a pipe. */
#pragma once

#include "base/events.h"
#include "mutate/mutant.h"
#include "report/output.h"

typedef struct {
    Output out;
    bool is_terminal, is_drawn, has_spoken;
    bool is_json;     /* each event is a line, as a listener would get it */
    bool only_counts; /* the verdicts would mislead */
    guint total;      /* 0 until mutants are tested */
    Tally tally;
    double began, planned, shown;
} Progress;

/* Connects `events` to `progress`. */
void progress_init(Progress *progress, Events *events);

/* Takes the bar away, and sets the log off from the results that follow. */
void progress_end(Progress *progress);
