/* What `sabot morph` knows of a language, from a file under languages/morph/. */
#pragma once

#include "mutate/language.h"
#include "mutate/query.h"

typedef struct {
    const Language *language;
    json_t *data;
    Query *query;
    GPtrArray *finders;
    GRegex *unrenamed;
    /* These may be NULL. */
    GRegex *unsure_condition, *unsure_sequel, *directive;
    /* What the project's files say, once guide_read_calls() has read them: */
    GHashTable *keywords; /* the names under which an argument is passed */
    GHashTable *escapes;  /* the functions that have callers which cannot be seen */
} Guide;

bool guide_exists(const Language *language);
Guide *guide_new(const Language *language);
void guide_free(Guide *guide);

void guide_read_calls(Guide *guide, const char *root, const GPtrArray *entries);

/* Calls `visit` for each match of the rules. */
void guide_run(const Guide *guide, const Source *source, TSNode root,
               void (*visit)(Match *match, void *data), void *data);

/* The build of a project in that folder which names none; or NULL. */
const char *guide_usual_build(const Guide *guide, const char *folder);
