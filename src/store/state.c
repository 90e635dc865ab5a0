#include "store/state.h"

#include "base/files.h"
#include "mutate/mutant.h"
#include "store/folder.h"

#include <unistd.h>

#define STATE STORE_FOLDER "/state"
#define VERDICTS STATE "/verdicts"
#define BASES STATE "/bases"
#define EXTENSION ".jsonl"
#define NOTES STATE "/notes" EXTENSION
#define CONFLICT_MARKS "<|=>"
#define LINE_START "{\"id\":\""
#define HEX_DIGITS "0123456789abcdef"
#define FILE_LIMIT (256 * MEBIBYTE)

static char *path_of(const char *root, const char *source)
{
    return g_strconcat(root, "/" VERDICTS "/", source, EXTENSION, NULL);
}

/* The folder may come from anyone's commit, and a link in it could lead anywhere. */
static bool is_plain(const char *path)
{
    return !g_file_test(path, G_FILE_TEST_IS_SYMLINK) && g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static char *read_plain(const char *path)
{
    return is_plain(path) ? file_read_text(path, path, FILE_LIMIT, NULL) : NULL;
}

static bool check_way(const char *root, const char *path, GError **error)
{
    g_autofree char *folder = g_strdup(path);
    g_autofree char *top = path_join(root, STORE_FOLDER);
    for (char *end; (end = strrchr(folder, '/')) && (*end = '\0', !same(folder, top));) {
        if (g_file_test(folder, G_FILE_TEST_IS_SYMLINK))
            return fail(error, FAULT_USAGE, "%s is a link. Remove it", folder);
    }
    return true;
}

static bool write_if_new(const char *root, const char *path, const char *text, GError **error)
{
    g_autofree char *old = read_plain(path);
    g_autoptr(GString) unified = g_string_new(old);
    g_string_replace(unified, "\r\n", "\n", 0);
    if (same(unified->str, text))
        return true;
    if (!check_way(root, path, error))
        return false;
    if (!*text)
        return unlink(path) == 0 || fail_errno(error, "cannot remove %s", path);
    /* Half a file is passed over when it is read, so none is worth a wait for the disk. */
    return file_write(path, text, error);
}

void state_read(const char *root, const char *source, GHashTable *lines)
{
    g_autofree char *path = path_of(root, source);
    g_autofree char *text = read_plain(path);
    g_auto(GStrv) all = text ? g_strsplit_set(text, "\r\n", -1) : NULL;
    FOR_EACH_STRING (line, all) {
        const char *id = g_str_has_prefix(line, LINE_START) ? line + strlen(LINE_START) : "";
        if (strspn(id, HEX_DIGITS) == ID_LENGTH)
            g_hash_table_insert(lines, g_strndup(id, ID_LENGTH), g_strdup(line));
    }
}

char *state_read_basis(const char *root, const char *id)
{
    g_autofree char *path = g_strconcat(root, "/" BASES "/", id, ".json", NULL);
    return strspn(id, HEX_DIGITS) == strlen(id) ? read_plain(path) : NULL;
}

static char *join_sorted(GHashTable *lines)
{
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_values(lines), (GCompareFunc)strcmp);
    GString *text = g_string_new(NULL);
    for (const GList *each = sorted; each; each = each->next)
        g_string_append_c(g_string_append(text, each->data), '\n');
    return g_string_free(text, FALSE);
}

bool state_write(const char *root, const char *source, GHashTable *lines, GError **error)
{
    g_autofree char *text = join_sorted(lines);
    g_autofree char *path = path_of(root, source);
    return write_if_new(root, path, text, error);
}

bool state_read_notes(const char *root, GHashTable *lines, GError **error)
{
    g_autofree char *path = path_join(root, NOTES);
    g_autofree char *text =
        is_plain(path) ? file_read_text(path, NOTES, FILE_LIMIT, error) : g_strdup("");
    g_auto(GStrv) all = text ? g_strsplit(text, "\n", -1) : NULL;
    for (guint i = 0; all && all[i]; i++) {
        const char *line = g_strstrip(all[i]);
        if (!*line || strchr(CONFLICT_MARKS, *line))
            continue;
        json_error_t flaw;
        g_autoptr(json_t) note = json_loads(line, 0, &flaw);
        if (!json_text_at(note, "id"))
            return fail(error, FAULT_USAGE, NOTES ":%u: %s. Each line is one object with an id",
                        i + 1, note ? "this is no note" : flaw.text);
        g_hash_table_insert(lines, g_strdup(json_text_at(note, "id")), g_strdup(line));
    }
    return text != NULL;
}

bool state_write_notes(const char *root, GHashTable *lines, GError **error)
{
    g_autofree char *text = join_sorted(lines);
    g_autofree char *path = path_join(root, NOTES);
    return check_way(root, path, error) && file_replace(path, file_print_text, text, error);
}

static void note_bases(const char *path, GHashTable *bases)
{
    const char *key = "\"basis\":\"";
    g_autofree char *text = read_plain(path);
    for (const char *at = text ? text : ""; (at = strstr(at, key));) {
        at += strlen(key);
        g_hash_table_add(bases, g_strndup(at, strspn(at, HEX_DIGITS)));
    }
}

static void tidy_verdicts(const char *root, const char *way, GHashTable *bases)
{
    g_autofree char *folder = path_join(root, VERDICTS, way);
    g_auto(GStrv) names = g_file_test(folder, G_FILE_TEST_IS_SYMLINK) ? NULL : folder_list(folder);
    FOR_EACH_STRING (name, names) {
        g_autofree char *child = path_join(way, name);
        g_autofree char *path = path_join(folder, name);
        if (path_has_folder(folder, name)) {
            tidy_verdicts(root, child, bases);
        } else if (g_str_has_suffix(child, EXTENSION)) {
            child[strlen(child) - strlen(EXTENSION)] = '\0';
            if (path_has(root, child))
                note_bases(path, bases);
            else
                unlink(path);
        }
    }
    rmdir(folder);
}

bool state_tidy(const char *root, char *(*find_basis)(const char *id, void *data), void *data,
                GError **error)
{
    g_autoptr(GHashTable) bases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *folder = path_join(root, BASES, "/");
    if (!check_way(root, folder, error))
        return false;
    tidy_verdicts(root, "", bases);
    g_auto(GStrv) names = folder_list(folder);
    FOR_EACH_STRING (name, names) {
        g_autofree char *id = g_strndup(name, strspn(name, HEX_DIGITS));
        g_autofree char *path = path_join(folder, name);
        if (same(name + strlen(id), ".json") && !g_hash_table_contains(bases, id))
            unlink(path);
    }
    g_autofree char **ids = (char **)g_hash_table_get_keys_as_array(bases, NULL);
    FOR_EACH_STRING (id, ids) {
        g_autofree char *found = find_basis(id, data);
        g_autofree char *text = g_strconcat(found, "\n", NULL);
        g_autofree char *path = g_strconcat(folder, id, ".json", NULL);
        if (found && !write_if_new(root, path, text, error))
            return false;
    }
    return true;
}
