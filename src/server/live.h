/* The report of one project, live: it starts runs, and follows them. */
#pragma once

#include "server/http.h"
#include "server/settings.h"

typedef struct Live Live;

/* It lasts as long as the program. */
Live *live_new(Settings settings, const char *root, GError **error);

/* "/TOKEN/", which all its paths begin with. */
const char *live_path(const Live *live);

/* `data` is a Live. */
Response live_handle(const Request *request, void *data);
