/* Where the project begins. */
#pragma once

#include "base/base.h"

/* The project around `current`; where there is none, the one around `config_file`, if given. */
char *root_find(const char *current, const char *config_file);
