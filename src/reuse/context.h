/* What a verdict rests on beside the project's files: settings, toolchain, dependencies and
 * variables. */
#pragma once

#include "engine/project.h"
#include "reuse/inventory.h"

/* A new string. `root` is the project, or a workspace in which the set-up command has run. */
char *context_digest(const Project *part, const Inventory *inventory, const char *root);
