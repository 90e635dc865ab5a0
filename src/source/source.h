/* A file to mutate: its bytes on disk, its text, and positions in both. */
#pragma once

#include "base/base.h"

#define SOURCE_SIZE_LIMIT (16 * MEBIBYTE)

typedef struct Source {
    char *path; /* relative to the project's root */
    const struct Language *language;
    guint index;    /* among the sources of a run */
    guint part;     /* which of the run's test commands judges it */
    guint number;   /* among the sources of that part */
    GBytes *bytes;  /* as on disk */
    char *hash;     /* SHA-256 of the bytes */
    char *encoding; /* NULL for UTF-8 */
    bool has_bom;
    char *text; /* UTF-8, without the byte order mark; offsets count its bytes unless they say */
    guint length;
    GBytes *decoded; /* owns `text`, and mostly is `bytes` too */
    GArray *line_starts;
    GArray *characters;   /* how many lie before each block of the text */
    GArray *wide;         /* the offsets of the characters that take two units of UTF-16 */
    GArray *disk_offsets; /* by offset; NULL for UTF-8 */
} Source;

/* Both count from 1; the column counts code points. */
typedef struct {
    guint line, column;
} Position;

/* How a language's files may differ from UTF-8. Either may be NULL. */
typedef struct {
    GRegex *declaration; /* captures the name of the encoding from a file's first bytes */
    const char *other;   /* what a file is in that declares nothing and is not UTF-8 */
} Encodings;

Source *source_read(const char *root, const char *path, Encodings encodings, GError **error);

Source *source_from_bytes(const char *path, GBytes *bytes, Encodings encodings, GError **error);

/* The inverse of reading `text`, `encoding` and `has_bom` from a source. */
Source *source_from_text(const char *path, const char *text, const char *encoding, bool has_bom,
                         GError **error);

void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

/* Whether the file under `root` still holds the source's bytes. */
bool source_is_current(const Source *source, const char *root);

guint source_line_of(const Source *source, guint offset);
Position source_position(const Source *source, guint offset);
/* In units of UTF-16, as browsers and editors count. */
guint source_utf16_offset(const Source *source, guint offset);
Position source_utf16_position(const Source *source, guint offset);
guint source_line_start(const Source *source, guint line);
guint source_line_end(const Source *source, guint line); /* before the line break */

guint source_to_disk_offset(const Source *source, guint offset);
/* False if no character begins there. */
bool source_from_disk_offset(const Source *source, gint64 disk_offset, guint *offset);

/* `text` in the file's encoding. */
GBytes *source_encode(const Source *source, const char *text);
