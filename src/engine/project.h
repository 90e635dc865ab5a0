/* A project as one command sees it: its files, those to mutate, their mutants, and its tools. */
#pragma once

#include "base/events.h"
#include "config/python.h"
#include "mutate/language.h"
#include "mutate/mutant.h"

typedef struct {
    Config *config;     /* borrowed */
    Events *events;     /* borrowed */
    GPtrArray *entries; /* of Entry */
    GPtrArray *sources, *mutants;
    Python *python;   /* after project_detect(), if there are Python sources */
    bool is_narrowed; /* the user has named paths, or asked for a sample */
} Project;

Project *project_open(Config *config, Events *events, GError **error);
void project_free(Project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)

/* Reads the sources and makes their mutants. `paths` are PATH[:FROM-TO], from the current folder;
 * they and `language` may be NULL. */
bool project_mutate(Project *project, char *const *paths, const Language *language, GError **error);

/* Finds the interpreter, the test command and the runner, where the settings leave them open. */
bool project_detect(Project *project, GError **error);

/* Says what was found. */
void project_describe(const Project *project);
