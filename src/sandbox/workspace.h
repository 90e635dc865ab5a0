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

/* Undoes the edits, and all that commands have done. If asked, sets `leftovers` to a hash of what
 * they had changed in the project's copy, which is 0 for nothing. */
bool workspace_restore(Workspace *workspace, guint *leftovers, GError **error);

/* Whether commands have left anything to undo. */
bool workspace_is_dirty(Workspace *workspace);

/* Makes the present state the one to restore: after set-up, and after the first build. */
bool workspace_keep(Workspace *workspace, GError **error);

/* Starts a command in the project's copy. It gets `channels`, if given, as descriptors 3 and 4. */
bool workspace_start(Workspace *workspace, Process *process, char *const *command,
                     const int channels[2], GError **error);

/* Runs a command to its end, or to a limit of `meter`. */
bool workspace_run(Workspace *workspace, char *const *command, Meter *meter, int *status,
                   GError **error);

/* The end of what the last command printed, with the user's paths for the workspace's. */
char *workspace_output(const Workspace *workspace);
void workspace_clear_output(Workspace *workspace);
