/* What the steps from a project's files to its mutants share. */
#pragma once

#include "engine/project.h"
#include "engine/scope.h"
#include "mutate/coverage.h"
#include "mutate/generate.h"
#include "plugin/plugins.h"

typedef struct {
    const Language *language;
    Rulebook *rulebook;
    GError *error;
} Book;

typedef struct {
    const Choice *choice;
    Source *source; /* NULL if it is generated, or could not be read */
    GError *error;
    Harvest harvest;
} File;

typedef struct {
    Project *project;
    Plugins *plugins;
    Coverage *coverage;
    GStrv operators, categories, disabled_filters;
    GArray *books, *files;
} Work;

static inline Book *book_of(const Work *work, const Language *language)
{
    for (guint i = 0; i < work->books->len; i++) {
        if (g_array_index(work->books, Book, i).language == language)
            return &g_array_index(work->books, Book, i);
    }
    return NULL;
}

static inline bool is_among(GStrv names, const char *name)
{
    return !names[0] || g_strv_contains((const char *const *)names, name);
}

static inline bool is_chosen(const Work *work, const Operator *op)
{
    return is_among(work->operators, op->name) && is_among(work->categories, op->category);
}

/* Adds a model's mutants to the files' harvests. In consultation.c. */
void consult_model(const Work *work);
