/* A worker's disposable copy of the project, and the place where its commands run. */
#pragma once

#include "sandbox/mirror.h"
#include "sandbox/sandbox.h"
#include "source/source.h"

typedef struct {
    const Sandbox *sandbox;
    char *folder;    /* holds all that follows */
    char *root;      /* the project's copy */
    char *temporary; /* TMPDIR */
    char *scratch;   /* for runners: tests may write to it, and it is never cleared */
    GStrv env;
    bool is_contained;
    int containment;
    int output; /* what commands print */
    Mirror *tree, *empty_temporary;
    GPtrArray *edited; /* of Source */
    gint64 last_stamp;
} Workspace;

Workspace *workspace_new(const Sandbox *sandbox, guint number, GError **error);
void workspace_free(Workspace *workspace);

void workspace_setenv(Workspace *workspace, const char *name, const char *value);

/* `text` with each mention of the user's project turned into one of the workspace. */
char *workspace_translate(const Workspace *workspace, const char *text);

/* Writes `bytes` over a source, with a time of change that no cache has seen. */
bool workspace_edit(Workspace *workspace, const Source *source, GBytes *bytes, GError **error);

/* Hashes of what commands had changed; 0 for nothing. */
typedef struct {
    guint project, temporary;
} Leftovers;

/* Undoes the edits, and all that commands have done. */
bool workspace_restore(Workspace *workspace, Leftovers *leftovers, GError **error);

/* Starts a command in the project's copy. It gets `channels`, if given, as descriptors 3 and 4. */
bool workspace_start(Workspace *workspace, Process *process, char *const *command, char *const *env,
                     const int channels[2], GError **error);

/* Runs a command to its end, or to a limit of `meter`. */
bool workspace_run(Workspace *workspace, char *const *command, char *const *env, Meter *meter,
                   int *status, GError **error);

/* The words that hand the command of an option to the shell. */
GStrv workspace_shell_command(const Workspace *workspace, OptionId option);

/* Runs the command of an option, which must succeed, and makes what it leaves the state to restore:
 * for the set-up, and for the first build. */
bool workspace_establish(Workspace *workspace, OptionId option, Usage *used, GError **error);

/* Fails with FAULT_BASELINE, and shows the last command's output below the headline. */
bool workspace_fail(const Workspace *workspace, const char *headline, GError **error);

void workspace_clear_output(Workspace *workspace);
