/* Copying files as they are: mode and time of change too. */
#pragma once

#include "base/base.h"

/* A file, a link or an empty folder. */
bool copy_entry(const char *from, const char *to, GError **error);

/* With all that it holds, but for what is neither file, link nor folder. */
bool copy_tree(const char *from, const char *to, GError **error);

/* Replaces a text with another of its length in all files and links, whose times stay. */
bool tree_replace(const char *path, const char *text, const char *replacement, GError **error);

bool link_make(const char *target, const char *path, GError **error);
