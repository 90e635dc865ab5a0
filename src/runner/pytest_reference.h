/* The reference for Python. sabot's plugin joins any pytest that the command starts, and names
 * the tests. */
#pragma once

#include "runner/runner.h"

GStrv pytest_reference_argv(const Setting *setting, const PytestCommand *pytest);

/* `pytest` is NULL if the test command is no plain call of it. */
GStrv pytest_reference_env(const Setting *setting, const PytestCommand *pytest, const Trial *trial,
                           GError **error);

void pytest_reference_conclude(const Setting *setting, const Trial *trial, Outcome *outcome);
