/* The language server. */
#pragma once

#include "config/config.h"

/* Gives the settings of the project around the current folder, as they are now. */
typedef struct {
    Config *(*load)(void *data, GError **error);
    void *data;
} Settings;

/* Until the editor ends it. */
bool lsp_serve(Settings settings, GError **error);
