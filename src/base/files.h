/* Paths and folders. */
#pragma once

#include "base/base.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* With g_auto(), it is closed at the end of the scope, unless it is -1. */
typedef int Descriptor;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Descriptor, close, -1)

#define path_join(...) g_build_filename(__VA_ARGS__, NULL)

/* What follows `folder` in `path` ("" for the folder itself), or NULL if it lies outside. */
const char *path_below(const char *folder, const char *path);

/* A new absolute path without links, or NULL if nothing is there. */
char *path_resolve(const char *path);

bool path_has(const char *folder, const char *name);
bool path_has_folder(const char *folder, const char *name);

/* The sorted names in a folder; none if it cannot be read. */
GStrv folder_list(const char *folder);

bool folder_make(const char *folder, GError **error);

/* Whether a relative path leads to no place outside the folder that it starts from. */
bool path_stays_inside(const char *path);

bool path_is_yaml(const char *path);

/* A new string of a UTF-8 file's text, without a byte order mark. `name` is for messages. */
char *file_read_text(const char *path, const char *name, gint64 limit, GError **error);

/* Whether a folder has a file of that name, with a match of the pattern in it. */
bool file_matches(const char *folder, const char *name, const char *pattern);

/* Whether the file is another than `seen`, which it renews. One that is missing is not. */
bool file_has_changed(const char *path, struct stat *seen);

/* Writes a scratch file, in place of any that is there. A `length` of -1 stands for a string's. */
bool file_put(const char *path, const char *bytes, gssize length, int mode, GError **error);

/* Likewise, and makes its folder. */
bool file_write(const char *path, const char *text, GError **error);

/* Puts what `print` writes at `path` in one step, so that no reader finds half of it. */
bool file_replace(const char *path, void (*print)(FILE *out, const void *data), const void *data,
                  GError **error);

/* Such a `print` for a string, and for a json_t. */
void file_print_text(FILE *out, const void *text);
void file_print_json(FILE *out, const void *value);

/* Removes a file or a whole folder, write-protected parts too, and never follows a link. */
bool tree_remove(const char *path);

/* Reads its start as a string, with no allocation and no stat: for /proc, at every mutant. */
bool file_read_small(const char *path, char *buffer, size_t size);
