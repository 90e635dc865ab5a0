/* What a Maven or Gradle project's test command allows. */
#pragma once

#include "config/config.h"

/* A daemon of the user's would work outside the workspace's limits, and a JVM ignores TMPDIR. */
#define OWN_TEMPORARY " -Djava.io.tmpdir=\"$TMPDIR\""
#define GRADLE_ALONE "--no-daemon -Pkotlin.compiler.execution.strategy=in-process" OWN_TEMPORARY
#define MAVEN_ALONE "-Dkotlin.compiler.daemon=false" OWN_TEMPORARY

bool jvm_uses_gradle(const Config *config);

/* Whether the test command is one call of Maven or Gradle, with no build of the user's before it.
 */
bool jvm_is_plain_call(const Config *config);

/* Sets the runner. `hindrance` gets a new string if the fast one cannot be used, and says why. */
bool jvm_choose_runner(Config *config, char **hindrance, GError **error);
