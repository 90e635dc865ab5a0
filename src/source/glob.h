/* Path patterns: `*`, `**`, `?`, `[a-z]` and `{a,b}`. One that names a folder matches all in it. */
#pragma once

#include "base/base.h"

/* One expression that matches the relative paths that any of `globs` does. */
GRegex *glob_compile(const char *const *globs, GError **error);

bool glob_matches(const GRegex *glob, const char *path);
