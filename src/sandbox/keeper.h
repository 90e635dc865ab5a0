/* Two helpers that are sabot's own program under another name. They see sabot end, however it
 * ends, as the end of a pipe.
 *
 * A keeper runs one command after another, contained, and leaves none of their descendants alive.
 * The janitor removes a run's workspaces once sabot and all commands are gone. */
#pragma once

#include "sandbox/launch.h"

#include <sys/types.h>

#define KEEPER_NAME "mutant-keeper"
#define JANITOR_NAME "mutant-janitor"

/* The exit status for a missing program, as in the shell. */
#define KEEPER_CANNOT_RUN 127

/* A helper's socket to sabot. The descriptors before it are /dev/null. */
#define HELPER_LIFELINE (KEEPER_SECOND_CHANNEL + 1)

int keeper_main(void);
int janitor_main(const char *folder);

/* Appends the pid_t of everything below `root`, parents first. */
void list_descendants(pid_t root, GArray *descendants);

/* Kills everything below `root`, and says whether there was anything. */
bool kill_descendants(pid_t root);
