#include "base/difference.h"

#include "base/files.h"

static bool write_bytes(const char *path, GBytes *bytes, GError **error)
{
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    return file_put(path, size ? data : "", (gssize)size, 0600, error);
}

char *difference_of(GBytes *before, GBytes *after, const char *const labels[2], GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("difference-XXXXXX", error);
    if (!folder)
        return NULL;
    g_autofree char *old = path_join(folder, "old");
    g_autofree char *new = path_join(folder, "new");
    const char *argv[] = {"diff", "-au", "-L", labels[0], "-L", labels[1], old, new, NULL};
    char *text = NULL;
    if (write_bytes(old, before, error) && write_bytes(new, after, error))
        g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &text, NULL, NULL,
                     error);
    tree_remove(folder);
    return text;
}
