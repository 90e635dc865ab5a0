/* A settings file as a flat list, whatever its syntax. */
#pragma once

#include "base/base.h"

/* An array of {"key", "value", "origin"}, with the keys of tables joined by dots. The extension
 * tells YAML and JSON from TOML. `name` stands for the file in messages. */
json_t *entries_read(const char *path, const char *name, GError **error);

/* Takes `value`. */
void entries_add(json_t *entries, const char *key, json_t *value, const char *origin);

/* Adds each value in a tree of objects, but for nulls. */
void entries_add_tree(json_t *entries, const char *key, json_t *value, const char *origin);
