/* A JSON object with long lists. Its tree would take ten times the room of its text, so the items
 * of those lists are parsed one at a time. */
#pragma once

#include "base/base.h"

/* Each object or array within one of its lists is only marked, for large_json_item(). */
json_t *large_json_outline(const char *text, json_error_t *cause);

/* A new value for an item of such a list; NULL if it is unsound, or was not marked. */
json_t *large_json_item(const char *text, const json_t *mark);
