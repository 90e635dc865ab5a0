/* Questions for the `git` program. A folder without git gets empty answers. */
#pragma once

#include "base/base.h"

/* What git prints, or NULL if it fails. `env` is NULL for sabot's own. */
GString *git_ask(const char *folder, char **env, const char *const *arguments);

typedef struct {
    char *top;     /* the work tree's root */
    char *private; /* holds HEAD and the index */
    char *common;  /* holds objects and refs; not `private` in a linked work tree */
} GitRepository;

/* NULL outside a repository. */
GitRepository *git_find(const char *folder);
void git_repository_free(GitRepository *repository);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GitRepository, git_repository_free)

/* A new text that changes with the repository's files outside `folder`; NULL if it is the top. */
char *git_describe_neighbours(const char *folder);

/* The set of ignored files and folders, relative to `folder`. */
GHashTable *git_ignored(const char *folder);

typedef struct {
    guint commits;
    GHashTable *authors;
} GitHistory;

/* What the latest commits did to each file below `folder`, by its path from there. */
GHashTable *git_histories(const char *folder);

/* When each line of a file was written, in seconds since 1970, as gint64. */
GArray *git_line_times(const char *folder, const char *path);
