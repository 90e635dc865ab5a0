/* The names of a command's tests, from the JUnit XML that it writes. The exit status alone decides
 * the verdict. */
#pragma once

#include "runner/runner.h"

/* Or an earlier run's would be taken for the next one's. */
void junit_reports_remove(const Workspace *workspace);

/* Sets the outcome's titles. Returns a new array of those that have failed. */
GPtrArray *junit_reports_read(const Workspace *workspace, Outcome *outcome);

/* Names them as the killers, if the command has failed. */
void junit_reports_blame(const Setting *setting, GPtrArray *failed, Outcome *outcome);
