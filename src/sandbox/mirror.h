/* A folder that can be made equal to its origin again, at the cost of one system call when nothing
 * has touched it. */
#pragma once

#include "base/base.h"

typedef struct Mirror Mirror;

/* `folder` is filled by the first mirror_restore(). */
Mirror *mirror_new(const char *origin, const char *folder);
void mirror_free(Mirror *mirror);

/* Sets `changes` to a hash of the differences that it mends. Given the name of a `new_layer`, it
 * moves there what the origin lacks, and does not count that. */
bool mirror_restore(Mirror *mirror, const char *new_layer, guint *changes, GError **error);

/* From the next mirror_restore() on, the folder also holds the files of `layer`; NULL for none. */
void mirror_use_layer(Mirror *mirror, const char *layer);

const char *mirror_origin(const Mirror *mirror);

/* Takes `origin`, a copy of the folder as it is now, for its origin. */
void mirror_adopt(Mirror *mirror, const char *origin);

#define MIRROR_ORIGINAL_TIME 0

/* A change that mirror_restore() leaves alone. `time` is in seconds since 1970. */
bool mirror_write(Mirror *mirror, const char *path, GBytes *bytes, gint64 time, GError **error);

/* Likewise, for the time alone. It does nothing to a file that has gone. */
void mirror_date(Mirror *mirror, const char *path, struct timespec time);

/* Grows whenever an entry of the origin is copied, the first time too. */
guint mirror_mendings(const Mirror *mirror);
