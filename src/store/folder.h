/* `.sabot/`, where a project's results are kept. */
#pragma once

#include "base/base.h"

#include <unistd.h>

#define STORE_FOLDER ".sabot"

/* Makes the folder, which hides itself from git, and returns the path of `name` in it. */
char *store_path_for_writing(const char *root, const char *name, GError **error);

/* Waits until no other run holds it. Negative on failure. */
typedef int StoreLock;
StoreLock store_lock(const char *root, GError **error);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(StoreLock, close, -1)
