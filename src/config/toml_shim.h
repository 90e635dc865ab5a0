/* toml++, for C. */
#pragma once

#include <jansson.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An array of {"key", "value", "line"}, with the keys of tables joined by dots; or, for a file
 * that is not TOML, an object {"error", "line"}. */
json_t *toml_flatten(const char *text, size_t length);

#ifdef __cplusplus
}
#endif
