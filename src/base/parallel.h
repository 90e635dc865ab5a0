#pragma once

#include "base/base.h"

/* Calls `step` for each index below `count`, on up to `threads` threads, and waits for them. */
void parallel_for(guint count, guint threads, void (*step)(void *data, guint index), void *data);
