/* What a build has left in a workspace: keeping it, and handing it on to the other workers. */
#pragma once

#include "sandbox/workspace.h"

/* Makes the present state, less the edits, the one to restore. */
bool workspace_keep(Workspace *workspace, GError **error);

/* A build with switches and a plain one each have a tree, and take turns at the same path. The
 * second begins as a copy of the first. The workspace must be in order. */
bool workspace_turn(Workspace *workspace, bool is_switched, GError **error);

/* Takes over what `other` has kept of the tree whose turn it is here, if anything. */
bool workspace_copy_kept(Workspace *workspace, const Workspace *other, GError **error);

/* Copies a file or a folder of `other` into this workspace, where its paths lead here. */
bool workspace_copy_from(const Workspace *workspace, const Workspace *other, const char *from,
                         const char *to, GError **error);

/* A copy of `data` in which the paths into `other` lead here. */
json_t *workspace_move_data(const Workspace *workspace, const Workspace *other, const json_t *data);
