/* Commands under a keeper. */
#pragma once

#include "sandbox/keeper.h"

typedef struct {
    pid_t keeper;
    int lifeline; /* readable once the keeper has ended */
} Process;

typedef struct {
    char *const *argv; /* of a helper: its name, then its arguments */
    char *const *env;
    const char *folder;
    int descriptors[KEEPER_DESCRIPTORS]; /* 0 for none; process_start() sets the lifeline */
} Launch;

bool process_start(Process *process, Launch launch, GError **error);

/* Ends the command, if it still runs, and all that it started. Returns its status. */
int process_finish(Process *process);
int process_finish_timed(Process *process, double *cpu_seconds);

/* Kills `top` and all below it, unless it is none of the command's: tests may have named it. */
void process_kill_branch(const Process *process, pid_t top);

/* Kills what has left the command's tree of processes, and says whether there was anything. */
bool process_kill_strays(const Process *process);

/* A connected pair that no other child inherits. */
bool socket_pair(int ends[2], GError **error);
