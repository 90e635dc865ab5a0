/* The names of a command's tests, from the JUnit XML that it writes. The exit status alone decides
 * the verdict. */
#pragma once

#include "runner/runner.h"

/* Or an earlier run's would be taken for the next one's. */
void junit_reports_remove(const Workspace *workspace);

/* Sets the outcome's `titles`, `name` and `killers`, as far as there are reports. */
void junit_reports_read(const Setting *setting, Outcome *outcome);
