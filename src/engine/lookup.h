/* Finds the mutant that an id stands for. */
#pragma once

#include "engine/project.h"
#include "store/manifest.h"

typedef struct {
    const Mutant *mutant;
    /* One of these owns it. */
    Manifest *manifest;
    Project *project;
} Lookup;

void lookup_clear(Lookup *lookup);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lookup, lookup_clear)

/* Looks in the last run and, where its file has changed since, in the code as it is now. */
bool lookup_mutant(Config *config, Events *events, const char *prefix, Lookup *lookup,
                   GError **error);

/* The project with its mutants, each with the last verdict that it had in the same file. */
Project *lookup_project(Config *config, Events *events, char *const *paths,
                        const Language *language, GError **error);
