/* A folder that can be made equal to its origin again, at the cost of one system call when nothing
 * has touched it. */
#pragma once

#include "base/base.h"

typedef struct Mirror Mirror;

/* `folder` is filled by the first mirror_restore(). */
Mirror *mirror_new(const char *origin, const char *folder);
void mirror_free(Mirror *mirror);

/* Adds to `changes` a hash of each difference that it mends. */
bool mirror_restore(Mirror *mirror, guint *changes, GError **error);

/* Takes `origin`, a copy of the folder as it is now, for its origin. */
void mirror_adopt(Mirror *mirror, const char *origin);

#define MIRROR_ORIGINAL_TIME 0

/* A change that mirror_restore() leaves alone. `time` is in seconds since 1970. */
bool mirror_write(Mirror *mirror, const char *path, GBytes *bytes, gint64 time, GError **error);
