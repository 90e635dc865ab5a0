/* What a Maven or Gradle project's test command allows. */
#pragma once

#include "config/config.h"

bool jvm_uses_gradle(const Config *config);

/* Sets the runner. `hindrance` gets a new string if the fast one cannot be used, and says why. */
bool jvm_choose_runner(Config *config, char **hindrance, GError **error);
