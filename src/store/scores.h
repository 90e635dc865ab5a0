/* The scores of a project's runs, in the order of their time. */
#pragma once

#include "store/manifest.h"

/* An object with the `time`, in seconds, the `detected` and `undetected`, and `partial`. */
json_t *score_to_json(const Manifest *manifest, gint64 time, bool is_partial);

bool scores_add(const char *root, const Manifest *manifest, bool is_partial, GError **error);

/* An array of the latest. */
json_t *scores_read(const char *root);

#define MOST_SCORES 200
