/* Reports to read, from a folder that holds manifests as PROJECT/BRANCH/NAME.json. */
#pragma once

#include "config/config.h"
#include "server/http.h"

typedef struct Hosted Hosted;

/* It lasts as long as the program, and borrows `config`. */
Hosted *hosted_new(const char *folder, Config *config, GError **error);

/* `data` is that. */
Response hosted_handle(const Request *request, void *data);
