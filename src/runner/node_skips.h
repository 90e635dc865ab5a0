/* Leaves tests out of a JavaScript project's own command, which knows them only by their titles. */
#pragma once

#include "runner/runner.h"

/* The project's test command without the tests that the setting or the trial leaves out, as a new
 * string. NULL if that would take another test with them. */
char *node_script_with_skips(const Setting *setting, const Trial *trial);
