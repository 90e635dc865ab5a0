/* The one time that Maven or Gradle runs for the junit runner, and the agent's jar. */
#pragma once

#include "runner/runner.h"

/* A new string: where the agent's jar lies, once it has been provided. */
char *jvm_build_jar(const Workspace *workspace);

/* From the user's cache. The first time, the user's JDK compiles it, if that is new enough. */
bool jvm_build_provide_jar(Workspace *workspace, bool *has_jar, GError **error);

/* Builds the project in the workspace, and keeps that. `answer` gets a new object: how the build
 * compiles and tests, or an `obstacle`. */
bool jvm_build_ask(const Setting *setting, json_t **answer, Usage *used, GError **error);

/* The first message of any part of the agent. */
json_t *jvm_build_setup(const Setting *setting);

/* The words that run a main class of the agent, with the JDK at `home` or, if NULL, the user's. */
GStrv jvm_build_command(const Workspace *workspace, const char *home, const char *class_name);
