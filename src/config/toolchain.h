/* The build and test commands that a language's projects usually have, by the files they leave. */
#pragma once

#include "mutate/language.h"

typedef struct {
    const char *folder;       /* interned, and relative to the project's root */
    const char *build, *test; /* either may be NULL */
} Toolchain;

/* Whether a project of any language begins in this folder. */
bool toolchain_marks(const char *folder);

/* Remembers what it has seen of a project's folders. */
typedef struct Toolchains Toolchains;

Toolchains *toolchains_new(const char *root);
void toolchains_free(Toolchains *toolchains);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Toolchains, toolchains_free)

/* The one that builds and tests a file; without one, its folder is NULL. */
Toolchain toolchains_find(Toolchains *toolchains, const Language *language, const char *path);
