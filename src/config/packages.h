/* package.json, and the workspaces of npm, pnpm and Yarn. */
#pragma once

#include "base/base.h"

/* NULL if the folder has none, or it cannot be read. */
json_t *package_read(const char *folder);

/* The absolute folders of the packages in the workspace at `folder`. */
GStrv package_members(const char *folder);
