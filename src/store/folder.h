/* `.sabot/`, where a project's results are kept. */
#pragma once

#include "base/files.h"

#define STORE_FOLDER ".sabot"

/* Makes the folder, which hides itself from git, and returns the path of `name` in it. */
char *store_path_for_writing(const char *root, const char *name, GError **error);

/* Waits until no other run holds it. Negative on failure. */
Descriptor store_lock(const char *root, GError **error);
