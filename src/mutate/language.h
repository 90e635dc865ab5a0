/* A language, read from a file under languages/. */
#pragma once

#include "source/syntax.h"

/* TypeScript with JSX has a grammar and a Language of its own, under the same name. */
typedef struct Language {
    json_t *data;                /* with all that it extends */
    const char *name;            /* interned */
    const char *comment;         /* begins a comment; NULL in plain text */
    const TSLanguage *grammar;   /* NULL for plain text */
    GRegex *tests, *not_sources; /* globs */
    GRegex *generated, *preamble;
    Encodings encodings;
} Language;

/* Loaded on first use, and kept for the life of the program. */
const GPtrArray *languages_all(void);

/* By its name or its short name. */
const Language *language_named(const char *name, GError **error);

/* By its extension; NULL if that is no known language's. */
const Language *language_of_file(const char *path);

/* The language that reads a file of another one wherever it has files of its own, or NULL. */
const Language *language_sharing(const char *path);

/* The Language of that name which suits the file best. */
const Language *language_for(const Language *named, const char *path);

bool language_is_test(const Language *language, const char *path);

/* Whether a file is mutated when the user names none: it is no test, example or build script. */
bool language_is_source(const Language *language, const char *path);

/* Whether its first lines say that a program wrote it. */
bool language_is_generated(const Source *source);

/* NULL if it is absent, or is YAML's `~`. */
const char *language_text_at(const json_t *object, const char *key);

/* Adds the names of its operators or filters, by `kind`, to `names`. */
void language_list(const json_t *data, const char *kind, GStrvBuilder *names);
