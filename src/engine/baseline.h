/* Runs the unmutated tests, twice at once: in their own order, and in reverse with a harmless edit
 * to each source. Where a test fails, more runs find out why. */
#pragma once

#include "engine/suite.h"
#include "engine/worker.h"

/* Drops the workers' fast runners if the tests do not pass under them. */
Suite *baseline_run(const Project *project, const GPtrArray *workers, Switches *switches,
                    GError **error);
