/* Two helpers that are sabot's own program under another name. They see sabot end, however it
 * ends, as the end of a pipe.
 *
 * A keeper runs one command, contained, and leaves none of its descendants alive.
 * The janitor removes a run's workspaces once sabot and all keepers are gone. */
#pragma once

#include "base/base.h"

#include <sys/types.h>

#define KEEPER_NAME "mutant-keeper"
#define JANITOR_NAME "mutant-janitor"

/* The exit status for a missing program, as in the shell. */
#define KEEPER_CANNOT_RUN 127

/* The descriptors that a helper is started with, after the standard three. */
enum {
    KEEPER_FIRST_CHANNEL = 3, /* this and the next go on to the command */
    KEEPER_SECOND_CHANNEL,
    KEEPER_LIFELINE,
    KEEPER_CONTAINMENT,
    KEEPER_JANITOR, /* held open, to keep the janitor waiting */
    KEEPER_DESCRIPTORS,
};

/* Returns the command's exit status, or 128 plus the signal that ended it. */
int keeper_main(char **command);

int janitor_main(const char *folder);

/* Appends the pid_t of everything below `root`, parents first. */
void list_descendants(pid_t root, GArray *descendants);

/* Kills everything below `root`, and says whether there was anything. */
bool kill_descendants(pid_t root);
