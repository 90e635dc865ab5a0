#pragma once

#include "config/config.h"

/* Gives the settings of the project around the current folder, as they are now. */
typedef struct {
    Config *(*load)(void *data, GError **error);
    void *data;
} Settings;
