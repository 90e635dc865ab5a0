/* Runs a plain call of Maven or Gradle as the reference: warnings are not errors there, and some
 * tests are left out. */
#pragma once

#include "runner/runner.h"

/* The command, as a new string. */
char *jvm_reference_script(const Setting *setting, const Trial *trial);
GStrv jvm_reference_env(const Setting *setting, const Trial *trial);

/* Reads the reports and the output of the command, which has just ended. */
void jvm_reference_conclude(const Setting *setting, const Trial *trial, Outcome *outcome);
