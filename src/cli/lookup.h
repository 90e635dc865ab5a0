/* Finds the mutants that a command's arguments stand for. */
#pragma once

#include "cli/cli.h"
#include "engine/lookup.h"

/* lookup_project() for the arguments [LANG [FILE]]. */
Project *lookup_language(Invocation *invocation, char *const *arguments, GError **error);

/* Fails unless some mutant of the project has a verdict. */
bool lookup_require_verdicts(const Project *project, GError **error);

/* For the arguments [ID...]: those survivors or, without any, the best. They are of `project`. */
GPtrArray *lookup_survivors(Invocation *invocation, Project **project, GError **error);
