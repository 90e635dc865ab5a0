#include "sandbox/copy.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "sandbox/system.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool copy_file(const char *from, const char *to, const struct stat *status, GError **error)
{
    g_auto(Descriptor) source = open(from, O_RDONLY | O_CLOEXEC);
    if (source == -1)
        return fail_errno(error, "cannot read %s", from);
    g_auto(Descriptor) copy = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    const struct timespec times[] = {status->st_atim, status->st_mtim};
    return (copy != -1 && system_copy_contents(source, copy) &&
            fchmod(copy, status->st_mode & ACCESSPERMS) == 0 && futimens(copy, times) == 0) ||
           fail_errno(error, "cannot copy %s to %s", from, to);
}

bool link_make(const char *target, const char *path, GError **error)
{
    return symlink(target, path) == 0 || fail_errno(error, "cannot make the link %s", path);
}

bool copy_entry(const char *from, const char *to, GError **error)
{
    struct stat status;
    if (!interrupt_check(error))
        return false;
    if (lstat(from, &status) != 0)
        return fail_errno(error, "cannot read %s", from);
    if (S_ISREG(status.st_mode))
        return copy_file(from, to, &status, error);
    if (S_ISDIR(status.st_mode))
        return mkdir(to, status.st_mode | S_IRWXU) == 0 || fail_errno(error, "cannot make %s", to);
    if (!S_ISLNK(status.st_mode))
        return true;
    g_autofree char *target = g_file_read_link(from, error);
    return target && link_make(target, to, error);
}

bool copy_tree(const char *from, const char *to, GError **error)
{
    if (!copy_entry(from, to, error))
        return false;
    g_auto(GStrv) names = g_file_test(from, G_FILE_TEST_IS_SYMLINK) ? NULL : folder_list(from);
    FOR_EACH_STRING (name, names) {
        g_autofree char *child = path_join(from, name);
        g_autofree char *copy = path_join(to, name);
        if (!copy_tree(child, copy, error))
            return false;
    }
    return true;
}

/* False if there was none. */
static bool replace_bytes(char *bytes, gsize length, const char *text, const char *replacement)
{
    gsize size = strlen(text);
    bool has_found = false;
    for (char *at = bytes; length && (at = memmem(at, bytes + length - at, text, size));
         at += size) {
        memcpy(at, replacement, size); // NOLINT(bugprone-not-null-terminated-result)
        has_found = true;
    }
    return has_found;
}

static bool replace_in_file(const char *path, const struct stat *status, const char *text,
                            const char *replacement, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (!file)
        return false;
    gsize length = g_mapped_file_get_length(file);
    if (!length || !memmem(g_mapped_file_get_contents(file), length, text, strlen(text)))
        return true;
    g_autofree char *bytes = g_memdup2(g_mapped_file_get_contents(file), length);
    replace_bytes(bytes, length, text, replacement);
    const struct timespec times[] = {status->st_atim, status->st_mtim};
    return file_put(path, bytes, (gssize)length, (int)(status->st_mode & ACCESSPERMS), error) &&
           (utimensat(AT_FDCWD, path, times, 0) == 0 || fail_errno(error, "cannot write %s", path));
}

bool tree_replace(const char *path, const char *text, const char *replacement, GError **error)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return fail_errno(error, "cannot read %s", path);
    if (S_ISREG(status.st_mode))
        return replace_in_file(path, &status, text, replacement, error);
    g_autofree char *target = g_file_read_link(path, NULL);
    if (target)
        return !replace_bytes(target, strlen(target), text, replacement) ||
               (unlink(path), link_make(target, path, error));
    g_auto(GStrv) names = folder_list(path);
    FOR_EACH_STRING (name, names) {
        g_autofree char *child = path_join(path, name);
        if (!tree_replace(child, text, replacement, error))
            return false;
    }
    return true;
}
