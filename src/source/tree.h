/* The files of a project: what a workspace is made of. */
#pragma once

#include "base/base.h"

typedef enum {
    ENTRY_FILE,
    ENTRY_FOLDER,
    ENTRY_LINK,
    ENTRY_DEPENDENCIES, /* installed packages, which are linked and not copied */
} EntryKind;

typedef struct {
    char *path; /* relative to the root */
    EntryKind kind;
    bool git_ignored;
} Entry;

/* Entries in sorted order, each folder before what it holds. Leaves out version control, tools'
 * caches, and whatever `excluded` matches. */
GPtrArray *tree_list(const char *root, const GRegex *excluded);

/* Python's bytecode folders: checked against their sources on use, so safe to keep or to drop. */
#define BYTECODE_CACHE "__pycache__"
