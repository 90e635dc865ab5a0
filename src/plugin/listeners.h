/* Programs that read a run's events. See docs/plugins.md. */
#pragma once

#include "base/events.h"
#include "config/config.h"
#include "store/manifest.h"

typedef struct Listeners Listeners;

/* `warnings` hears of those that fail. */
Listeners *listeners_start(const Config *config, Events *warnings);

/* As a listener gets it; NULL for one that is not passed on. */
json_t *event_to_json(const Event *event);

void listeners_tell(Listeners *listeners, const Event *event);

/* Sends the last event, waits a little for them to end, and frees them. `manifest` may be NULL. */
void listeners_finish(Listeners *listeners, const Manifest *manifest);
