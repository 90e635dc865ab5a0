/* A project may have several test commands. Each, with the sources that it judges, is a part. */
#pragma once

#include "engine/project.h"

/* Makes the project's parts, with their commands, and sets the part of each Choice. Where some
 * files have tests, takes out those that have none. */
void parts_assign(Project *project, GPtrArray *choices);

/* Finds the interpreter, the test command and the runner, where they are still open. */
bool part_detect(Project *part, GError **error);

/* Says what was found. */
void part_describe(const Project *part);

bool part_has_language(const Project *part, const char *name);
