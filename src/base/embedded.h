/* Language rules and agents, compiled into the binary. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *path; /* as in the source tree */
    const char *text;
    size_t size; /* a library has zeros within */
} EmbeddedFile;

/* Ends with an entry whose path is NULL. */
extern const EmbeddedFile embedded_files[];

/* The text of a file that is known to be embedded. */
const char *embedded_text(const char *path);
