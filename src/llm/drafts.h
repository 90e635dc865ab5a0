/* Test files with what a model has added to them. Nothing is ever taken out of one. */
#pragma once

#include "engine/project.h"

typedef struct {
    const Project *project;
    GHashTable *files;     /* GBytes by path, as a project's `additions` */
    GHashTable *originals; /* likewise, of those that the project has */
} Drafts;

Drafts *drafts_new(const Project *project);
Drafts *drafts_copy(const Drafts *drafts);
void drafts_free(Drafts *drafts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Drafts, drafts_free)

/* A test file as the drafts have it, or else as the project does; NULL if neither has it. */
Source *drafts_read(const Drafts *drafts, const char *path);

/* Adds the test of an answer. If that cannot be done, the error is one for the model. */
bool drafts_add(Drafts *drafts, const json_t *answer, GError **error);

/* For `git apply` or `patch -p1` in the project's root. A new string. */
char *drafts_patch(const Drafts *drafts, GError **error);

/* Into the user's own files, unless one of them has changed meanwhile. */
bool drafts_write(const Drafts *drafts, GError **error);
