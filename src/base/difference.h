#pragma once

#include "base/base.h"

/* A unified diff under those two labels, as a new string; NULL on failure. */
char *difference_of(GBytes *before, GBytes *after, const char *const labels[2], GError **error);
