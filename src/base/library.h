/* Libraries that are loaded when first used: sabot starts itself for each test command, and
 * linking one would slow each start. */
#pragma once

#include "base/base.h"

typedef struct {
    const char *name;
    void *place; /* of a pointer to the function */
} Symbol;

/* `symbols` ends with one without a name. `package` is Debian's, for the message. */
bool library_load(const char *name, int version, const char *package, const Symbol *symbols,
                  GError **error);
