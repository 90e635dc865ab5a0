/* Commands under a keeper. */
#pragma once

#include "sandbox/keeper.h"

typedef struct {
    pid_t keeper;
    int lifeline; /* readable once the command and all that it started have ended */
} Process;

/* `argv` begins with the helper's name. To finish it is to wait for its end and its status. */
bool helper_start(Process *helper, char *const *argv, GError **error);
int helper_finish(Process *helper);

bool process_start(Process *process, Launch launch, GError **error);

/* Ends the command, if it still runs, and all that it started. Returns its status. */
int process_finish(Process *process);
int process_finish_timed(Process *process, double *cpu_seconds);

/* They would end with sabot, but in a container nothing else may be there to wait for them. */
void finish_idle_keepers(void);

/* Kills `top` and all below it, unless it is none of the command's: tests may have named it. */
void process_kill_branch(const Process *process, pid_t top);

/* Kills what has left the command's tree of processes, and says whether there was anything. */
bool process_kill_strays(const Process *process);

/* A connected pair that no other child inherits. */
bool socket_pair(int ends[2], GError **error);
