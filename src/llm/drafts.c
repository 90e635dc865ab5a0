#include "llm/drafts.h"

#include "base/difference.h"
#include "base/files.h"
#include "base/text.h"
#include "llm/answers.h"
#include "store/apply.h"

/* No dot begins a part of it, so it stays inside the project and out of hidden folders. */
#define PLAIN_PATH "\\A(?:[\\w@\\x80-\\xff][^/\\\\\"\\x00-\\x1f]*(?:/|\\z))+(?<!/)\\z"

static GHashTable *new_table(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
}

static void put(gpointer path, gpointer bytes, gpointer table)
{
    g_hash_table_insert(table, g_strdup(path), g_bytes_ref(bytes));
}

Drafts *drafts_new(const Project *project)
{
    Drafts *drafts = g_new(Drafts, 1);
    *drafts = (Drafts){project, new_table(), new_table()};
    return drafts;
}

Drafts *drafts_copy(const Drafts *drafts)
{
    Drafts *copy = drafts_new(drafts->project);
    g_hash_table_foreach(drafts->files, put, copy->files);
    g_hash_table_foreach(drafts->originals, put, copy->originals);
    return copy;
}

void drafts_free(Drafts *drafts)
{
    g_hash_table_unref(drafts->files);
    g_hash_table_unref(drafts->originals);
    g_free(drafts);
}

Source *drafts_read(const Drafts *drafts, const char *path)
{
    Encodings encodings = language_of_file(path)->encodings;
    GBytes *bytes = g_hash_table_lookup(drafts->files, path);
    return bytes ? source_from_bytes(path, bytes, encodings, NULL)
                 : source_read(drafts->project->config->root, path, encodings, NULL);
}

static bool leads_through_link(const char *root, const char *path)
{
    for (const char *end = path; *end;) {
        end += 1 + strcspn(end + 1, "/");
        g_autofree char *part = g_strdup_printf("%s/%.*s", root, (int)(end - path), path);
        if (g_file_test(part, G_FILE_TEST_IS_SYMLINK))
            return true;
    }
    return false;
}

static bool may_hold_tests(const Drafts *drafts, const char *path)
{
    const Language *language = language_of_file(path);
    FOR_EACH (const Source, source, drafts->project->sources) {
        if (same(source->path, path))
            return false;
    }
    return language && language_is_test(language, path) && !strstr(path, "node_modules/") &&
           text_matches(PLAIN_PATH, path) &&
           !leads_through_link(drafts->project->config->root, path);
}

/* The end of a line, or of the file. */
static bool find_place(const Source *source, const char *after, guint *place, GError **error)
{
    Span found = {0, source->length};
    if (after && *after && !answer_find(source, found, after, &found))
        return fail(error, FAULT_USAGE, "`after` does not stand exactly once in that file");
    *place = found.end;
    if (*place > 0 && source->text[*place - 1] != '\n')
        *place +=
            strcspn(source->text + *place, "\n") + (strchr(source->text + *place, '\n') != NULL);
    return true;
}

bool drafts_add(Drafts *drafts, const json_t *answer, GError **error)
{
    const char *path = json_text_at(answer, "file");
    const char *code = json_text_at(answer, "code");
    if (!path || !code || !*code)
        return fail(error, FAULT_USAGE, "the answer is no JSON object with `file` and `code`");
    if (!may_hold_tests(drafts, path))
        return fail(error, FAULT_USAGE, "`file` is not the path of a test file in the project");
    g_autoptr(Source) source = drafts_read(drafts, path);
    if (!source && path_has(drafts->project->config->root, path))
        return fail(error, FAULT_USAGE, "that file cannot be read");
    if (source && !g_hash_table_contains(drafts->files, path))
        put((gpointer)path, source->bytes, drafts->originals);
    source = source ? source : source_from_text(path, "", NULL, false, NULL);
    guint place = 0;
    if (source->length && !find_place(source, json_text_at(answer, "after"), &place, error))
        return false;
    g_autofree char *lines = g_strconcat(place && source->text[place - 1] != '\n' ? "\n" : "", code,
                                         g_str_has_suffix(code, "\n") ? "" : "\n", NULL);
    g_autofree char *text = answer_in_style(source, lines);
    g_autofree Mutant *addition = mutant_new(1);
    addition->edits[0] = (Edit){source, place, place, text};
    g_hash_table_insert(drafts->files, g_strdup(path), mutant_apply(addition, source));
    return true;
}

static GList *sorted_paths(const Drafts *drafts)
{
    return g_list_sort(g_hash_table_get_keys(drafts->files), (GCompareFunc)strcmp);
}

char *drafts_patch(const Drafts *drafts, GError **error)
{
    g_autoptr(GString) patch = g_string_new(NULL);
    g_autoptr(GBytes) nothing = g_bytes_new(NULL, 0);
    g_autoptr(GList) paths = sorted_paths(drafts);
    for (const GList *each = paths; each; each = each->next) {
        GBytes *original = g_hash_table_lookup(drafts->originals, each->data);
        const char *end = strchr(each->data, ' ') ? "\t" : "";
        g_autofree char *old = g_strconcat("a/", each->data, end, NULL);
        g_autofree char *new = g_strconcat("b/", each->data, end, NULL);
        g_autofree char *part = difference_of(
            original ? original : nothing, g_hash_table_lookup(drafts->files, each->data),
            (const char *[]){original ? old : "/dev/null", new}, error);
        if (!part)
            return NULL;
        g_string_append(patch, part);
    }
    return g_string_free(g_steal_pointer(&patch), FALSE);
}

bool drafts_write(const Drafts *drafts, GError **error)
{
    const char *root = drafts->project->config->root;
    g_autoptr(GList) paths = sorted_paths(drafts);
    for (const GList *each = paths; each; each = each->next) {
        GBytes *original = g_hash_table_lookup(drafts->originals, each->data);
        g_autoptr(GBytes) now = apply_read(root, each->data, NULL);
        if (original ? !now || !g_bytes_equal(now, original) : path_has(root, each->data))
            return fail(error, FAULT_INTERNAL, "%s has changed meanwhile, so nothing is written",
                        (char *)each->data);
    }
    for (const GList *each = paths; each; each = each->next) {
        if (!apply_write(root, each->data, g_hash_table_lookup(drafts->files, each->data), error))
            return false;
    }
    return true;
}
