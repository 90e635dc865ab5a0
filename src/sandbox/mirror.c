#include "sandbox/mirror.h"

#include "base/files.h"
#include "sandbox/copy.h"
#include "sandbox/system.h"
#include "source/tree.h"

#include <fcntl.h>
#include <unistd.h>

typedef struct {
    mode_t mode;
    off_t size;
    struct timespec modified, changed;
    const char *layer; /* that it came from; NULL for the origin */
} Stamp;

struct Mirror {
    char *origin, *folder;
    GHashTable *stamps; /* by relative path: how each entry looked when it was right */
    Watch *watch;
    bool is_dirty;
    guint mendings;
    const char *layer; /* interned */
};

/* One walk that puts the folder in order. */
typedef struct {
    Mirror *mirror;
    const char *new_layer; /* takes in what the origin lacks; NULL to discard that */
    guint changes;
} Mending;

Mirror *mirror_new(const char *origin, const char *folder)
{
    Mirror *mirror = g_new(Mirror, 1);
    *mirror = (Mirror){g_strdup(origin), g_strdup(folder),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                       watch_new(WATCH_CHANGES), .is_dirty = true};
    return mirror;
}

void mirror_free(Mirror *mirror)
{
    g_free(mirror->origin);
    g_free(mirror->folder);
    g_hash_table_unref(mirror->stamps);
    watch_free(mirror->watch);
    g_free(mirror);
}

static void remember(Mirror *mirror, const char *path, const char *absolute, const char *layer)
{
    struct stat status;
    if (lstat(absolute, &status) != 0)
        return;
    Stamp stamp = {status.st_mode, status.st_size, status.st_mtim, status.st_ctim, layer};
    g_hash_table_insert(mirror->stamps, g_strdup(path), g_memdup2(&stamp, sizeof stamp));
    if (S_ISDIR(status.st_mode))
        watch_add(mirror->watch, absolute, 0);
}

static bool same_time(struct timespec a, struct timespec b)
{
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

static bool is_intact(const Stamp *stamp, const struct stat *status)
{
    return stamp && stamp->mode == status->st_mode &&
           (S_ISDIR(stamp->mode) ||
            (stamp->size == status->st_size && same_time(stamp->modified, status->st_mtim) &&
             same_time(stamp->changed, status->st_ctim)));
}

static guint hash_change(const char *path, const char *absolute)
{
    /* Even `git status` refreshes it. */
    if (g_str_has_suffix(path, "/.git/index"))
        return 0;
    g_autofree char *text = NULL;
    gsize length = 0;
    struct stat status = {0};
    if (lstat(absolute, &status) == 0 && S_ISREG(status.st_mode) && status.st_size < MEBIBYTE)
        g_file_get_contents(absolute, &text, &length, NULL);
    g_autoptr(GBytes) contents = g_bytes_new_static(text, length);
    return g_str_hash(path) * 31 + g_bytes_hash(contents) + status.st_mode;
}

/* Bytecode caches outlive a trial, to spare the compiling. But one of a file that a build or a test
 * has written would pass for that of the next file with the same size and second. */
static bool discard(const char *absolute)
{
    if (g_str_has_suffix(absolute, ".py")) {
        g_autofree char *folder = g_path_get_dirname(absolute);
        g_autofree char *cache = path_join(folder, BYTECODE_CACHE);
        tree_remove(cache);
    }
    return tree_remove(absolute);
}

static bool mend(Mending *mending, const char *path, const char *layer, GError **error);

static bool take_out_if_foreign(Mending *mending, const char *path, GError **error)
{
    const Mirror *mirror = mending->mirror;
    const Stamp *stamp = g_hash_table_lookup(mirror->stamps, path);
    if (stamp && (!stamp->layer || stamp->layer == mirror->layer))
        return true;
    g_autofree char *absolute = path_join(mirror->folder, path);
    if (mending->new_layer) {
        g_autofree char *kept = path_join(mending->new_layer, path);
        g_autofree char *folder = g_path_get_dirname(kept);
        if (!folder_make(folder, error) || !copy_tree(absolute, kept, error))
            return false;
    } else {
        mending->changes += hash_change(path, absolute);
    }
    return discard(absolute) || fail_errno(error, "cannot remove %s", absolute);
}

/* Mends what `layer`, or the origin, has in this folder. */
static bool mend_entries(Mending *mending, const char *path, const char *layer, GError **error)
{
    const Mirror *mirror = mending->mirror;
    g_autofree char *folder = path_join(layer ? layer : mirror->origin, path);
    g_auto(GStrv) names = folder_list(folder);
    FOR_EACH_STRING (name, names) {
        g_autofree char *child = path_join(path, name);
        if (!same(name, BYTECODE_CACHE) && !(layer && path_has(mirror->origin, child)) &&
            !mend(mending, child, layer, error))
            return false;
    }
    return true;
}

static bool mend_folder(Mending *mending, const char *path, GError **error)
{
    const Mirror *mirror = mending->mirror;
    g_autofree char *folder = path_join(mirror->folder, path);
    g_auto(GStrv) present = folder_list(folder);
    FOR_EACH_STRING (name, present) {
        g_autofree char *child = path_join(path, name);
        if (!same(name, BYTECODE_CACHE) && !take_out_if_foreign(mending, child, error))
            return false;
    }
    return mend_entries(mending, path, NULL, error) &&
           (!mirror->layer || mend_entries(mending, path, mirror->layer, error));
}

static bool mend(Mending *mending, const char *path, const char *layer, GError **error)
{
    Mirror *mirror = mending->mirror;
    g_autofree char *absolute = path_join(mirror->folder, path);
    struct stat status;
    if (lstat(absolute, &status) != 0 ||
        !is_intact(g_hash_table_lookup(mirror->stamps, path), &status)) {
        g_autofree char *origin = path_join(layer ? layer : mirror->origin, path);
        mending->changes += hash_change(path, absolute);
        discard(absolute);
        if (!copy_entry(origin, absolute, error))
            return false;
        mirror->mendings += !layer;
        remember(mirror, path, absolute, layer);
        if (lstat(absolute, &status) != 0)
            return fail_errno(error, "cannot restore %s", absolute);
    } else if (S_ISDIR(status.st_mode)) {
        /* It may be a new folder under the old name. */
        watch_add(mirror->watch, absolute, 0);
    }
    return !S_ISDIR(status.st_mode) || mend_folder(mending, path, error);
}

static bool mirror_is_dirty(Mirror *mirror)
{
    mirror->is_dirty |= watch_take(mirror->watch, NULL);
    return mirror->is_dirty;
}

bool mirror_restore(Mirror *mirror, const char *new_layer, guint *changes, GError **error)
{
    Mending mending = {mirror, new_layer, 0};
    if (new_layer)
        mirror_use_layer(mirror, NULL);
    if (mirror_is_dirty(mirror)) {
        if (!mend(&mending, "", NULL, error))
            return false;
        watch_take(mirror->watch, NULL);
        mirror->is_dirty = false;
    }
    *changes = mending.changes;
    return true;
}

const char *mirror_origin(const Mirror *mirror)
{
    return mirror->origin;
}

guint mirror_mendings(const Mirror *mirror)
{
    return mirror->mendings;
}

void mirror_use_layer(Mirror *mirror, const char *layer)
{
    mirror->is_dirty |= !same(layer, mirror->layer);
    mirror->layer = g_intern_string(layer);
}

static void remember_tree(Mirror *mirror, const char *path)
{
    g_autofree char *absolute = path_join(mirror->folder, path);
    remember(mirror, path, absolute, NULL);
    g_auto(GStrv) names =
        g_file_test(absolute, G_FILE_TEST_IS_SYMLINK) ? NULL : folder_list(absolute);
    FOR_EACH_STRING (name, names) {
        g_autofree char *child = path_join(path, name);
        if (!same(name, BYTECODE_CACHE))
            remember_tree(mirror, child);
    }
}

void mirror_adopt(Mirror *mirror, const char *origin)
{
    g_free(mirror->origin);
    mirror->origin = g_strdup(origin);
    g_hash_table_remove_all(mirror->stamps);
    remember_tree(mirror, "");
}

/* Without O_TRUNC: ext4 flushes a file to disk when it is emptied and written again. */
static bool overwrite(const char *path, GBytes *bytes, struct timespec time, GError **error)
{
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    g_auto(Descriptor) file = open(path, O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, time};
    return (file != -1 && write(file, data, size) == (ssize_t)size &&
            ftruncate(file, (off_t)size) == 0 && futimens(file, times) == 0) ||
           fail_errno(error, "cannot write %s", path);
}

bool mirror_write(Mirror *mirror, const char *path, GBytes *bytes, gint64 time, GError **error)
{
    g_autofree char *absolute = path_join(mirror->folder, path);
    g_autofree char *origin = path_join(mirror->origin, path);
    struct stat original;
    if (lstat(origin, &original) != 0)
        return fail_errno(error, "cannot read %s", origin);
    struct timespec stamp =
        time == MIRROR_ORIGINAL_TIME ? original.st_mtim : (struct timespec){.tv_sec = time};
    bool is_protected = !(original.st_mode & S_IWUSR);
    mirror_is_dirty(mirror);
    if (is_protected)
        chmod(absolute, original.st_mode | S_IWUSR);
    bool written = overwrite(absolute, bytes, stamp, error);
    if (is_protected)
        chmod(absolute, original.st_mode);
    remember(mirror, path, absolute, NULL);
    watch_take(mirror->watch, NULL);
    return written;
}

void mirror_date(Mirror *mirror, const char *path, struct timespec time)
{
    g_autofree char *absolute = path_join(mirror->folder, path);
    mirror_is_dirty(mirror);
    utimensat(AT_FDCWD, absolute, (struct timespec[]){time, time}, AT_SYMLINK_NOFOLLOW);
    remember(mirror, path, absolute, NULL);
    watch_take(mirror->watch, NULL);
}
