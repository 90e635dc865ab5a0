#include "store/folder.h"

#include "base/files.h"

#include <fcntl.h>
#include <sys/file.h>

char *store_path_for_writing(const char *root, const char *name, GError **error)
{
    g_autofree char *path = path_join(root, STORE_FOLDER, name);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *ignore = path_join(root, STORE_FOLDER, ".gitignore");
    bool made = folder_make(parent, error) && (g_file_test(ignore, G_FILE_TEST_EXISTS) ||
                                               file_write(ignore, "/*\n!/state/\n", error));
    return made ? g_steal_pointer(&path) : NULL;
}

Descriptor store_lock(const char *root, GError **error)
{
    g_autofree char *path = store_path_for_writing(root, "lock", error);
    g_auto(Descriptor) file =
        path ? open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666) : -1;
    if (path && (file < 0 || flock(file, LOCK_EX) != 0)) {
        fail_errno(error, "cannot lock %s", path);
        return -1;
    }
    return g_steal_fd(&file);
}
