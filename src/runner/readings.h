/* Notices which of a workspace's sources its processes read. */
#pragma once

#include "runner/runner.h"
#include "sandbox/system.h"

typedef struct {
    Watch *watch;
    guint mendings; /* of the workspace, when the sources were put under that watch */
} Readings;

/* Forgets what has been read so far. */
void readings_begin(Readings *readings, const Setting *setting);

/* Appends the sites of the sources that were read since the last call, if asked. */
void readings_take(Readings *readings, const Setting *setting, GArray *sites);

void readings_clear(Readings *readings);
