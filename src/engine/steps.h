/* Workspaces that last from one command to the next, for scripts that drive a run themselves. */
#pragma once

#include "engine/project.h"

/* Makes each workspace anew, from the project as it is now. Returns their names. */
GStrv steps_tend(const Project *project, GError **error);

/* The project's copy in a workspace, as a new string. Fails if there is none of that name. */
char *steps_root(const Project *project, const char *name, GError **error);

/* Runs the command of an option there, for each part that has one. */
bool steps_run(const Project *project, const char *name, OptionId option, GError **error);

/* Makes a mutant's edits there, or takes them back. */
bool steps_apply(const Project *project, const char *name, const Mutant *mutant, bool is_on,
                 GError **error);

/* Gives the mutant its verdict, with the dependencies that the workspace has. */
bool steps_test(Project *project, const char *name, Mutant *mutant, GError **error);
