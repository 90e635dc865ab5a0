/* A language and its operators, read from a file under languages/. */
#pragma once

#include "mutate/query.h"

/* One way in which an operator edits the @site capture of its query. */
typedef struct {
    const char *operator_name, *category; /* interned */
    const json_t *replacements;           /* templates, or one template */
    const json_t *swaps;                  /* templates, by the text of the site */
    const char *separator;                /* goes with the site, an item of a list */
} Rule;

typedef struct Language {
    json_t *data;
    const char *name;
    const char *comment; /* begins a line comment */
    const TSLanguage *grammar;
    GRegex *files, *tests, *not_sources; /* globs */
    GRegex *encoding_declaration;
    Query *query; /* of all rules; NULL until language_query() */
    GPtrArray *rules;
} Language;

/* Loaded on first use, and kept for the life of the program. */
const GPtrArray *languages_all(void);

Language *language_named(const char *name, GError **error);

/* NULL if the file is in no known language. */
Language *language_of_file(const char *path);

/* Whether a file is mutated when the user names none: it is no test, example or build script. */
bool language_is_source(const Language *language, const char *path);

/* The names of the operators of all languages. */
GStrv languages_operators(void);

/* Compiled on first use. A match's tag is its Rule, or NULL for @skip and @definition. */
const Query *language_query(Language *language, GError **error);
