/* A worker's disposable copy of the project, and the place where its commands run. */
#pragma once

#include "sandbox/mirror.h"
#include "sandbox/sandbox.h"
#include "source/source.h"

typedef struct {
    const Sandbox *sandbox;
    char *folder;    /* holds all that follows */
    char *root;      /* the project's copy */
    char *current;   /* where in it commands run */
    char *temporary; /* TMPDIR */
    char *scratch;   /* for runners: tests may write to it, and it is never cleared */
    GStrv env;
    bool is_contained;
    int containment;
    int output; /* what commands print */
    Mirror *tree, *empty_temporary;
    Mirror *other_tree; /* see workspace_turn() */
    bool is_switched;
    Usage first_build;
    GPtrArray *edited; /* of Source */
    gint64 last_stamp;
    guint layer_count;
} Workspace;

Workspace *workspace_new(const Sandbox *sandbox, guint number, GError **error);
void workspace_free(Workspace *workspace);

void workspace_setenv(Workspace *workspace, const char *name, const char *value);

/* `text` with each mention of the user's project turned into one of the workspace. */
char *workspace_translate(const Workspace *workspace, const char *text);
char *workspace_translate_back(const Workspace *workspace, const char *text);

/* Writes `bytes` over a source, with a time of change that no cache has seen. */
bool workspace_edit(Workspace *workspace, const Source *source, GBytes *bytes, GError **error);

/* Makes those of the sources that are not edited look as if they were. */
bool workspace_touch(Workspace *workspace, const GPtrArray *sources, GError **error);

/* An edit's time of change lies ahead. This gives them all another. */
void workspace_date_edits(Workspace *workspace, struct timespec time);

/* Undoes the edits, and all that commands have done. `changes`, if given, gets a hash of what they
 * did to the project, or 0. */
bool workspace_restore(Workspace *workspace, guint *changes, GError **error);

bool workspace_undo_edits(Workspace *workspace, GError **error);

/* The files that a process has made, which its forks expect and other processes must not find. */
typedef struct {
    const char *project, *temporary; /* interned folders, or NULL */
} Layer;

/* Restores the workspace, and keeps its new files in `layer`, in place of those that it had.
 * `is_whole` says that none of the project's own files had changed. */
bool workspace_set_aside(Workspace *workspace, Layer *layer, bool *is_whole, GError **error);

/* The workspace holds these files too, until another layer is used. */
bool workspace_use_layer(Workspace *workspace, Layer layer, GError **error);

/* Starts a command in the folder that `env` has as PWD. It gets `channels`, if given, as
 * descriptors 3 and 4. */
bool workspace_start(Workspace *workspace, Process *process, char *const *command, char *const *env,
                     const int channels[2], GError **error);

/* Runs a command to its end, or to a limit of `meter`. */
bool workspace_run(Workspace *workspace, char *const *command, char *const *env, Meter *meter,
                   int *status, GError **error);

/* Fails if its disk is about full, since any command may then fail for that alone. */
bool workspace_check_room(const Workspace *workspace, GError **error);

/* The words that hand the command of an option to the shell. */
GStrv workspace_shell_command(const Workspace *workspace, OptionId option);

/* Runs the command of an option, which must succeed, and keeps what it leaves: for the set-up, and
 * for the first build. */
bool workspace_establish(Workspace *workspace, OptionId option, GError **error);

/* The rest is in workspace_output.c. */

/* Fails with FAULT_BASELINE, and shows the last command's output below the headline. */
bool workspace_fail(const Workspace *workspace, const char *headline, GError **error);

/* All that the last command printed, as a new string. */
char *workspace_output(const Workspace *workspace);

/* A file of the scratch folder as valid text, in a new string; empty if there is none. */
char *workspace_read_scratch(const Workspace *workspace, const char *name);

/* The end of what the last command printed, as a new string. */
char *workspace_last_output(const Workspace *workspace);
