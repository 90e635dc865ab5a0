/* The copy of the project from which every workspace is made and mended. Its links that lead into
 * the project are relative, so that they hold in each workspace. */
#pragma once

#include "config/config.h"

/* Returns the project's path within `master`. That is its own name; or, for a part of a git
 * repository, its path from the repository's folder on. */
char *master_make(const Config *config, const GPtrArray *entries, const char *master,
                  GError **error);
