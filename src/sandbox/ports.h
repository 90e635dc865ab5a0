/* The system has only so many ports, and keeps each for a minute after its use. Tests that run as
 * often as they do here can use them up, and would then fail with any mutant or none. */
#pragma once

#include "base/base.h"

typedef bool (*Attempt)(void *data, GError **error);

/* Waits until ports are to be had, and makes the attempt. If they have run short meanwhile, makes
 * it once more, alone. */
bool ports_attempt(Attempt attempt, void *data, GError **error);

/* To be called often while attempts are under way. True once, when one has had to wait. */
bool ports_watch(void);
