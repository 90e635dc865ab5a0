/* Language rules and agents, compiled into the binary. */
#pragma once

typedef struct {
    const char *path; /* as in the source tree */
    const char *text;
} EmbeddedFile;

/* Ends with an entry whose path is NULL. */
extern const EmbeddedFile embedded_files[];

/* The text of a file that is known to be embedded. */
const char *embedded_text(const char *path);
