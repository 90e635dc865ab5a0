/* The test command of a JavaScript project, with its package scripts written out. */
#pragma once

#include "config/config.h"

typedef enum {
    STEP_FRAMEWORK,
    STEP_TYPE_CHECK,
    STEP_OTHER,
} StepKind;

/* One command of a chain. Its texts are for the shell. */
typedef struct {
    StepKind kind;
    char *folder;    /* absolute */
    char *variables; /* assignments, each followed by a space */
    char *command;
    /* Only for a framework: */
    const char *framework; /* interned: the name of its runner */
    char *node_options, *arguments;
} Step;

/* The steps that `command` comes to in `folder`, less those that only lint or measure coverage.
 * NULL if they run no framework that sabot knows, or need more of the shell than `&&`. */
GPtrArray *node_steps(const char *folder, const char *command);

/* The step's variables, with those that a package manager would add. A new string. */
char *step_environment(const Step *step);

/* One line for the shell, as a new string. */
char *node_steps_join(const GPtrArray *steps);

/* Sets the runner. If that is not a fast one, `hindrance` says why, as a new string. */
bool node_choose_runner(Config *config, char **hindrance, GError **error);
