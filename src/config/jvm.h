/* What a Maven or Gradle project's test command allows. */
#pragma once

#include "config/config.h"

/* A daemon of the user's would do the work outside the workspace's limits. */
#define GRADLE_ALONE "--no-daemon -Pkotlin.compiler.execution.strategy=in-process"
#define MAVEN_ALONE "-Dkotlin.compiler.daemon=false"

bool jvm_uses_gradle(const Config *config);

/* Whether the test command is one call of Maven or Gradle, with no build of the user's before it.
 */
bool jvm_is_plain_call(const Config *config);

/* Sets the runner. `hindrance` gets a new string if the fast one cannot be used, and says why. */
bool jvm_choose_runner(Config *config, char **hindrance, GError **error);
