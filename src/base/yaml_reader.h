/* YAML, read into JSON values. */
#pragma once

#include "base/base.h"

/* Every scalar becomes a string: in a rule, `True` and `0` are source text. */
json_t *yaml_read(const char *name, const char *text, GError **error);
