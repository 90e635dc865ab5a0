/* The limits that a command runs within. */
#pragma once

#include "sandbox/process.h"

/* What a command has used; also what it may use, where 0 means any amount. */
typedef struct {
    double seconds;
    gint64 memory, written;
    const _Atomic double *late_seconds; /* a time limit that another thread sets on the way */
    _Atomic bool *is_asleep; /* if set, is told whether the work leaves its core unused */
    double queued; /* of `seconds`, waiting for a core: a busy machine must not change a verdict */
} Usage;

typedef enum {
    LONE_NONE,
    LONE_COMMAND,
    LONE_CHILD, /* any that the command starts, since it waits for each */
} LoneDepth;

/* Measures one piece of work by a process and its descendants. */
typedef struct {
    Usage limits, used;
    const char *exceeded; /* "time", "cpu", "memory" or "output" */
    pid_t lone; /* if set, the time limit applies as soon as this process is sure to exceed it */
    LoneDepth lone_depth; /* where to find that process */
    double cpu_limit;     /* if set, also for the time: many threads may share the work */
    double user_seconds;  /* so far, which that limit is for */
    double cpu_seconds;   /* the system's too, once a command has ended */
    pid_t unweighed;      /* if set, its own memory does not count */
    double started, sampled, threads_sampled;
    gint64 written_before;
    GHashTable *times_by_thread;
} Meter;

Meter meter_start(Usage limits);
void meter_clear(Meter *meter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Meter, meter_clear)

/* Waits until `descriptor` is readable, the process has ended, or a limit is exceeded. Fails only
 * on an interrupt. */
bool meter_wait(Meter *meter, const Process *process, int descriptor, GError **error);
