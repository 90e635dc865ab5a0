#include "store/apply.h"

#include "base/files.h"
#include "store/database.h"

#include <sys/stat.h>
#include <unistd.h>

/* In a file that has changed since, the edit is known by at most this much text on each side. */
#define WIDEST_CONTEXT 1024
#define NARROWEST_CONTEXT 8

/* In one step, and with the file's mode. Caches compare whole seconds, so the time moves on by one
 * at least. */
static bool replace_file(const char *root, const char *name, GBytes *bytes, GError **error)
{
    g_autofree char *path = path_join(root, name);
    struct stat before;
    if (stat(path, &before) != 0)
        return fail_errno(error, "cannot read %s", path);
    if (before.st_mtime == time(NULL))
        g_usleep(G_USEC_PER_SEC + 20000 - g_get_real_time() % G_USEC_PER_SEC);
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    return g_file_set_contents(path, data, (gssize)size, error) &&
           (chmod(path, before.st_mode & ALLPERMS) == 0 ||
            fail_errno(error, "cannot write %s", path)) &&
           (geteuid() != 0 || chown(path, before.st_uid, before.st_gid) == 0 ||
            fail_errno(error, "cannot give %s back to its owner", path));
}

bool apply_write(const char *root, const char *name, GBytes *bytes, GError **error)
{
    g_autofree char *path = path_join(root, name);
    g_autofree char *folder = g_path_get_dirname(path);
    return path_has(root, name) ? replace_file(root, name, bytes, error)
                                : folder_make(folder, error) &&
                                      g_file_set_contents(path, g_bytes_get_data(bytes, NULL),
                                                          (gssize)g_bytes_get_size(bytes), error);
}

GBytes *apply_read(const char *root, const char *name, GError **error)
{
    g_autofree char *path = path_join(root, name);
    char *data;
    gsize size;
    return g_file_get_contents(path, &data, &size, error) ? g_bytes_new_take(data, size) : NULL;
}

static const char *find_once(const char *text, gsize size, const char *part, gsize length)
{
    const char *found = memmem(text, size, part, length);
    return found && !memmem(found + 1, size - (found + 1 - text), part, length) ? found : NULL;
}

/* `current` without the applied edit; NULL if that cannot be found in it. */
static GBytes *without_edit(const Application *application, GBytes *current)
{
    if (g_bytes_equal(current, application->after))
        return g_bytes_ref(application->before);
    gsize old_size;
    gsize new_size;
    gsize size;
    const char *old = g_bytes_get_data(application->before, &old_size);
    const char *new = g_bytes_get_data(application->after, &new_size);
    const char *text = g_bytes_get_data(current, &size);
    gsize head = 0;
    gsize tail = 0;
    while (head < MIN(old_size, new_size) && old[head] == new[head])
        head++;
    while (head + tail < MIN(old_size, new_size) &&
           old[old_size - tail - 1] == new[new_size - tail - 1])
        tail++;
    for (gsize context = WIDEST_CONTEXT; size && context >= NARROWEST_CONTEXT; context /= 2) {
        gsize left = MIN(head, context);
        gsize right = MIN(tail, context);
        gsize edited = new_size - head - tail;
        const char *at = find_once(text, size, new + head - left, left + edited + right);
        /* Text that was there before the edit too is no sign of it. */
        if (!at || memmem(old, old_size, at, left + edited + right))
            continue;
        GString *restored = g_string_new_len(text, at + left - text);
        g_string_append_len(restored, old + head, (gssize)(old_size - head - tail));
        g_string_append_len(restored, at + left + edited, text + size - (at + left + edited));
        return g_string_free_to_bytes(restored);
    }
    return NULL;
}

static GPtrArray *load_applications(const char *root, const char *prefix, GError **error)
{
    if (!database_exists(root))
        return g_ptr_array_new();
    g_autoptr(Database) database = database_open(root, error);
    return database ? database_load_applications(database, prefix, error) : NULL;
}

bool apply_check_unapplied(const char *root, const char *prefix, GError **error)
{
    g_autoptr(GPtrArray) applications = load_applications(root, prefix, error);
    if (!applications)
        return false;
    FOR_EACH (const Application, application, applications) {
        g_autoptr(GBytes) current = apply_read(root, application->path, NULL);
        g_autoptr(GBytes) restored = current ? without_edit(application, current) : NULL;
        if (restored)
            return fail(error, FAULT_USAGE,
                        "%.*s is applied already. `sabot apply --undo %.*s` takes it back",
                        SHORT_ID_LENGTH, application->id, SHORT_ID_LENGTH, application->id);
    }
    return true;
}

bool apply_mutant(const char *root, const Mutant *mutant, GError **error)
{
    g_autoptr(Database) database = database_open(root, error);
    if (!database)
        return false;
    for (guint i = 0; i < mutant->edit_count; i++) {
        const Source *source = mutant->edits[i].source;
        g_autoptr(GBytes) after = mutant_apply(mutant, source);
        Application application = {(char *)mutant->id, source->path, source->bytes, after};
        if (mutant_edit_opens_file(mutant, i) &&
            !(database_save_application(database, &application, error) &&
              replace_file(root, source->path, after, error)))
            return false;
    }
    return true;
}

static bool undo_in_file(const char *root, const Application *application, GError **error)
{
    g_autoptr(GBytes) current = apply_read(root, application->path, error);
    if (!current || g_bytes_equal(current, application->before))
        return current != NULL;
    g_autoptr(GBytes) restored = without_edit(application, current);
    return restored ? replace_file(root, application->path, restored, error)
                    : fail(error, FAULT_USAGE,
                           "%s has been edited where mutant %.*s was applied, and is left as it is",
                           application->path, SHORT_ID_LENGTH, application->id);
}

GStrv apply_undo(const char *root, const char *prefix, GError **error)
{
    g_autoptr(GPtrArray) applications = load_applications(root, prefix, error);
    if (!applications)
        return NULL;
    const Application *first = applications->len ? applications->pdata[0] : NULL;
    const Application *last = first ? applications->pdata[applications->len - 1] : NULL;
    if (!first || !same(first->id, last->id)) {
        if (first)
            fail(error, FAULT_USAGE, "several mutants are applied. Name one, such as %.*s",
                 SHORT_ID_LENGTH, first->id);
        else
            fail(error, FAULT_USAGE, "no mutant %s%sis applied", prefix, *prefix ? " " : "");
        return NULL;
    }
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    FOR_EACH (const Application, application, applications) {
        if (!undo_in_file(root, application, error))
            return NULL;
        g_strv_builder_add(paths, application->path);
    }
    g_autoptr(Database) database = database_open(root, error);
    return database && database_forget_applications(database, first->id, error)
               ? g_strv_builder_end(paths)
               : NULL;
}
