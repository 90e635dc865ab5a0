/* The settings files of bough and ruinator, translated into sabot's keys. */
#pragma once

#include "base/base.h"

typedef enum {
    DIALECT_SABOT,
    DIALECT_BOUGH,
    DIALECT_RUINATOR,
} Dialect;

/* The name of the settings file in a folder, sabot's own first; NULL if there is none. */
char *settings_file_in(const char *folder);

/* By the file's name or, for one of any name, by its keys. */
Dialect dialect_of(const char *path, const json_t *entries);

bool dialect_has_key(Dialect dialect, const char *key);

/* From entries to new ones. A value may be text where a number or a list is meant. */
json_t *dialect_translate(Dialect dialect, const json_t *entries, GError **error);

/* The project's root as bough's file names it, from the file's folder; or NULL. Borrowed. */
const char *dialect_root(const json_t *entries);
