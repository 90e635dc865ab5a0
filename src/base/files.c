#include "base/files.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const char *path_below(const char *folder, const char *path)
{
    size_t length = same(folder, "/") ? 0 : strlen(folder);
    if (strncmp(folder, path, length) != 0)
        return NULL;
    if (path[length] == '/')
        return path + length + 1;
    return path[length] == '\0' ? path + length : NULL;
}

char *path_resolve(const char *path)
{
    return realpath(path, NULL);
}

bool path_has(const char *folder, const char *name)
{
    g_autofree char *path = path_join(folder, name);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool path_has_folder(const char *folder, const char *name)
{
    g_autofree char *path = path_join(folder, name);
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GStrv folder_list(const char *folder)
{
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));)
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

bool path_stays_inside(const char *path)
{
    g_autofree char *canonical = g_canonicalize_filename(path, "/\n");
    return path_below("/\n", canonical) != NULL;
}

bool path_is_yaml(const char *path)
{
    return g_str_has_suffix(path, ".yaml") || g_str_has_suffix(path, ".yml");
}

char *file_read_text(const char *path, const char *name, gint64 limit, GError **error)
{
    struct stat status;
    g_autofree char *text = NULL;
    gsize length;
    g_autoptr(GError) cause = NULL;
    if (stat(path, &status) == 0 && status.st_size > limit)
        fail(error, FAULT_USAGE, "%s is over the limit of %d MiB", name, (int)(limit / MEBIBYTE));
    else if (!g_file_get_contents(path, &text, &length, &cause))
        fail(error, FAULT_USAGE, "%s", cause->message);
    else if (!g_utf8_validate_len(text, length, NULL))
        fail(error, FAULT_USAGE, "%s is not UTF-8 text. Save it as that", name);
    else
        return g_str_has_prefix(text, "\xef\xbb\xbf") ? g_strdup(text + 3) : g_steal_pointer(&text);
    return NULL;
}

bool file_matches(const char *folder, const char *name, const char *pattern)
{
    g_autofree char *path = path_join(folder, name);
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) && text_matches(pattern, text);
}

bool folder_make(const char *folder, GError **error)
{
    return g_mkdir_with_parents(folder, 0777) == 0 || fail_errno(error, "cannot make %s", folder);
}

bool file_has_changed(const char *path, struct stat *seen)
{
    struct stat now;
    if (stat(path, &now) != 0)
        return false;
    bool has_changed = now.st_ino != seen->st_ino || now.st_mtime != seen->st_mtime ||
                       now.st_size != seen->st_size;
    *seen = now;
    return has_changed;
}

bool file_put(const char *path, const char *bytes, gssize length, int mode, GError **error)
{
    /* GLib would leave the end of a longer file. */
    unlink(path);
    return g_file_set_contents_full(path, bytes, length, G_FILE_SET_CONTENTS_NONE, mode, error);
}

bool file_write(const char *path, const char *text, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return folder_make(folder, error) && file_put(path, text, -1, 0666, error);
}

void file_print_text(FILE *out, const void *text)
{
    fputs(text, out);
}

void file_print_json(FILE *out, const void *value)
{
    json_dumpf(value, out, JSON_COMPACT);
}

bool file_replace(const char *path, void (*print)(FILE *out, const void *data), const void *data,
                  GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);
    if (!folder_make(folder, error))
        return false;
    int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
    FILE *out = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!out)
        return fail_errno(error, "cannot write %s", path);
    print(out, data);
    bool is_written = fflush(out) == 0 && !ferror(out) && fsync(descriptor) == 0;
    if (fclose(out) == 0 && is_written && rename(draft, path) == 0)
        return true;
    fail_errno(error, "cannot write %s", path);
    unlink(draft);
    return false;
}

bool tree_remove(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno == ENOENT;
    if (!S_ISDIR(status.st_mode))
        return unlink(path) == 0;
    chmod(path, S_IRWXU);
    g_auto(GStrv) names = folder_list(path);
    FOR_EACH_STRING (name, names) {
        g_autofree char *child = path_join(path, name);
        tree_remove(child);
    }
    return rmdir(path) == 0;
}

bool file_read_small(const char *path, char *buffer, size_t size)
{
    g_auto(Descriptor) file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = read(file, buffer, size - 1);
    buffer[MAX(length, 0)] = '\0';
    return length > 0;
}
