/* Makes a workspace's Python import the workspace's code. */
#pragma once

#include "config/python.h"
#include "sandbox/workspace.h"

/* Sets the workspace's variables, and returns the interpreter to use there. */
char *python_env_prepare(Workspace *workspace, const Python *python, GError **error);

/* The workspace's variables, with sabot's Python modules in reach, and with the assignments of
 * `command`, if given. */
GStrv python_env_with_agent(const Workspace *workspace, const PytestCommand *command);

/* Appends the arguments of `command`, with the workspace's paths for the user's. */
void python_env_add_arguments(const Workspace *workspace, const PytestCommand *command,
                              GStrvBuilder *argv);
