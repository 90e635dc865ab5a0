#include "sandbox/builds.h"

#include "base/files.h"
#include "sandbox/copy.h"

static char *kept_in(const Workspace *workspace, bool is_switched)
{
    return path_join(workspace->folder, is_switched ? "kept-switched" : "kept");
}

bool workspace_keep(Workspace *workspace, GError **error)
{
    g_autofree char *tree = path_join(workspace->folder, "rw/tree");
    g_autofree char *kept = kept_in(workspace, workspace->is_switched);
    if (!workspace_undo_edits(workspace, error))
        return false;
    tree_remove(kept);
    if (!copy_tree(tree, kept, error))
        return false;
    mirror_adopt(workspace->tree, kept);
    return true;
}

bool workspace_turn(Workspace *workspace, bool is_switched, GError **error)
{
    if (workspace->is_switched == is_switched)
        return true;
    g_autofree char *tree = path_join(workspace->folder, "rw/tree");
    g_autofree char *plain = path_join(workspace->folder, "plain");
    g_autofree char *switched = path_join(workspace->folder, "switched");
    if (rename(tree, is_switched ? plain : switched) != 0 ||
        (workspace->other_tree && rename(is_switched ? switched : plain, tree) != 0))
        return fail_errno(error, "cannot move %s", tree);
    Mirror *resting = workspace->tree;
    workspace->tree =
        workspace->other_tree ? workspace->other_tree : mirror_new(mirror_origin(resting), tree);
    workspace->other_tree = resting;
    workspace->is_switched = is_switched;
    return workspace_restore(workspace, NULL, error);
}

/* "sabot-XXXXXX/0001". What comes before it may be escaped in any way. */
static const char *mark_of(const Workspace *workspace)
{
    return workspace->folder +
           (strrchr(workspace->sandbox->folder, '/') + 1 - workspace->sandbox->folder);
}

bool workspace_copy_from(const Workspace *workspace, const Workspace *other, const char *from,
                         const char *to, GError **error)
{
    tree_remove(to);
    return copy_tree(from, to, error) &&
           tree_replace(to, mark_of(other), mark_of(workspace), error);
}

bool workspace_copy_kept(Workspace *workspace, const Workspace *other, GError **error)
{
    g_autofree char *tree = path_join(workspace->folder, "rw/tree");
    g_autofree char *kept = kept_in(other, workspace->is_switched);
    workspace->first_build = other->first_build;
    workspace->last_stamp = other->last_stamp;
    return !g_file_test(kept, G_FILE_TEST_EXISTS) ||
           (workspace_copy_from(workspace, other, kept, tree, error) &&
            workspace_keep(workspace, error));
}

json_t *workspace_move_data(const Workspace *workspace, const Workspace *other, const json_t *data)
{
    g_autofree char *dumped = json_dumps(data, JSON_COMPACT);
    g_auto(GStrv) parts = g_strsplit(dumped ? dumped : "", mark_of(other), -1);
    g_autofree char *text = g_strjoinv(mark_of(workspace), parts);
    return json_loads(text, 0, NULL);
}
