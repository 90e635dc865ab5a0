/* Finding a project's Python, and how its tests are run. */
#pragma once

#include "config/config.h"

/* A test command that sabot can take apart: `[NAME=value...] [uv run] [python -m] pytest ...`. */
typedef struct {
    GStrv assignments, arguments;
    char *interpreter; /* NULL if it leaves that to the environment */
    bool as_module;    /* `python -m` puts the current folder on the import path */
} PytestCommand;

/* NULL for any other command. */
PytestCommand *pytest_command_parse(const char *command);
void pytest_command_free(PytestCommand *command);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PytestCommand, pytest_command_free)

typedef struct {
    char *executable;
    const char *found_in; /* "the active environment", "the project's environment"... */
    json_t *facts;        /* what agents/python/probe.py printed */
    /* Folders of the project, relative to its root, from which its packages are imported by
     * other means than the current folder. */
    GStrv import_roots;
} Python;

/* `root` is the project, or a workspace in which the set-up command has run. */
Python *python_find(const Config *config, const char *root, const GPtrArray *entries,
                    GError **error);
void python_free(Python *python);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Python, python_free)

/* Fills in the test command and the runner, where the user has not chosen them. */
bool python_detect_tests(Config *config, const Python *python, const GPtrArray *entries,
                         GError **error);
