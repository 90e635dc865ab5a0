/* The one stream through which the engine tells its caller what is happening. */
#pragma once

#include "base/base.h"

typedef enum {
    EVENT_NOTE,    /* `text`: a choice that sabot made, or a stage that it reached */
    EVENT_WARNING, /* `text`: something was left out, or is slower than it could be */
    EVENT_PLAN,    /* `total` mutants are about to be decided */
    EVENT_VERDICT, /* `mutant` has its verdict */
    EVENT_REVOKED, /* `mutant` is about to lose its verdict, and be tested again */
    EVENT_TICK,    /* time has passed */
    EVENT_DONE,
} EventKind;

typedef struct {
    EventKind kind;
    const char *text;
    const struct Mutant *mutant;
    guint total;
} Event;

/* `handle` is called from any thread, but by one at a time. Events are borrowed. */
typedef struct {
    void (*handle)(const Event *event, void *data);
    void *data;
    GMutex lock;
} Events;

void events_send(Events *events, Event event);
void events_say(Events *events, EventKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* For a caller that shows none. */
extern Events events_unheard;
