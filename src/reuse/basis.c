#include "reuse/basis.h"

#include "reuse/outline.h"

#define ID_DIGITS 16

/* The names of all pieces, each in its place. They are borrowed. */
static GPtrArray *list_pieces(json_t *data)
{
    GPtrArray *names = g_ptr_array_new();
    const char *path;
    const char *name;
    json_t *outline;
    json_t *digest;
    json_object_foreach (json_object_get(data, "outlines"), path, outline) {
        json_object_foreach (json_object_get(outline, "pieces"), name, digest)
            g_ptr_array_add(names, (gpointer)name);
    }
    return names;
}

static json_t *outline_all(Basis *basis, const char *root)
{
    json_t *outlines = json_object();
    g_autoptr(GHashTable) homes = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Source, source, basis->sources)
        json_object_set_new(outlines, source->path,
                            outline_source(basis->bodies, source, basis->body_names));
    FOR_EACH (const Test, test, basis->suite->tests)
        g_hash_table_add(homes, (gpointer)test->home);
    outline_tests(outlines, root, basis->inventory->paths, homes);
    const char *path;
    json_t *outline;
    json_object_foreach (outlines, path, outline)
        json_object_set_new(outline, "file",
                            json_string(g_hash_table_lookup(basis->inventory->digests, path)));
    return outlines;
}

char *basis_id_of(const json_t *data)
{
    g_autofree char *text = json_dumps(data, JSON_COMPACT);
    g_autoptr(Digest) digest = digest_new();
    digest_add(digest, text);
    return digest_text(digest, ID_DIGITS);
}

Basis *basis_new(const Inventory *inventory, const char *context, const char *root,
                 const GPtrArray *sources, const Bodies *bodies, Suite *suite)
{
    Basis *basis = g_new(Basis, 1);
    *basis = (Basis){.body_names = g_ptr_array_new_with_free_func(g_free),
                     .indexes = g_hash_table_new(g_str_hash, g_str_equal),
                     .inventory = inventory,
                     .sources = sources,
                     .bodies = bodies,
                     .suite = suite};
    g_ptr_array_set_size(basis->body_names, (int)bodies->all->len);
    json_t *outlines = suite->plan.traces ? outline_all(basis, root) : json_object();
    g_autofree char *files = inventory_digest(inventory, NULL);
    g_autofree char *rest = inventory_digest(inventory, outlines);
    basis->data = json_pack("{si ss ss ss so}", "format", BASIS_FORMAT, "context", context, "files",
                            files, "rest", rest, "outlines", outlines);
    basis->id = basis_id_of(basis->data);
    g_autoptr(GPtrArray) names = list_pieces(basis->data);
    for (guint i = 0; i < names->len; i++)
        g_hash_table_insert(basis->indexes, names->pdata[i], GUINT_TO_POINTER(i + 1));
    return basis;
}

void basis_free(Basis *basis)
{
    g_free(basis->id);
    g_hash_table_unref(basis->indexes);
    g_ptr_array_unref(basis->body_names);
    json_decref(basis->data);
    g_free(basis);
}

static bool agree_on(const json_t *a, const json_t *b, const char *key)
{
    return json_equal(json_object_get(a, key), json_object_get(b, key));
}

static void add_differences(GHashTable *names, json_t *pieces, const json_t *others)
{
    const char *name;
    const json_t *digest;
    json_object_foreach (pieces, name, digest) {
        if (!agree_on(pieces, others, name))
            g_hash_table_add(names, g_strdup(name));
    }
}

/* Adds the paths of the changed files to `names` too. False if more than pieces have changed. */
static bool find_changed_pieces(const Basis *basis, json_t *earlier, GHashTable *names)
{
    json_t *outlines = json_object_get(earlier, "outlines");
    g_autofree char *rest = inventory_digest(basis->inventory, outlines);
    if (!same(rest, json_text_at(earlier, "rest")))
        return false;
    const char *path;
    const json_t *old;
    json_object_foreach (outlines, path, old) {
        const json_t *now = json_object_get(json_object_get(basis->data, "outlines"), path);
        const char *file = g_hash_table_lookup(basis->inventory->digests, path);
        if (file && same(file, json_text_at(old, "file")))
            continue;
        if (!agree_on(old, now, "frame"))
            return false;
        g_hash_table_add(names, g_strdup(path));
        add_differences(names, json_object_get(old, "pieces"), json_object_get(now, "pieces"));
        add_differences(names, json_object_get(now, "pieces"), json_object_get(old, "pieces"));
    }
    return true;
}

/* NULL if one of the pieces runs outside the tests. */
static bool *find_touched_tests(const Basis *basis, GHashTable *names)
{
    g_autoptr(GArray) sites = array_of(gsize);
    for (guint number = 0; number < basis->body_names->len; number++) {
        if (g_hash_table_contains(names, basis->body_names->pdata[number]))
            g_array_append_vals(sites, &(gsize){basis->bodies->first_site + number}, 1);
    }
    FOR_EACH (const Source, source, basis->sources) {
        if (g_hash_table_contains(names, source->path))
            g_array_append_vals(sites, &(gsize){SITE_OF_READING(source)}, 1);
    }
    Reach reach = suite_reach(basis->suite, sites, NULL);
    if (reach.at_load)
        return NULL;
    bool *is_touched = g_new0(bool, basis->suite->tests->len + 1);
    for (guint i = 0; i < reach.tests->len; i++)
        is_touched[g_array_index(reach.tests, guint, i)] = true;
    FOR_EACH (const Test, test, basis->suite->tests)
        is_touched[test->index] |= test->home && g_hash_table_contains(names, test->home);
    return is_touched;
}

Change *basis_compare(const Basis *basis, json_t *earlier)
{
    Change *change = g_new(Change, 1);
    *change = (Change){CHANGE_UNKNOWN,
                       agree_on(basis->data, earlier, "context"),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       g_ptr_array_new(),
                       array_of(bool),
                       NULL};
    if (!agree_on(basis->data, earlier, "format"))
        return change;
    if (agree_on(basis->data, earlier, "files"))
        change->kind = CHANGE_NONE;
    else if (basis->suite->plan.traces && find_changed_pieces(basis, earlier, change->names))
        change->is_touched = find_touched_tests(basis, change->names);
    if (change->is_touched)
        change->kind = CHANGE_PIECES;
    g_autoptr(GPtrArray) names = list_pieces(earlier);
    FOR_EACH (const char, name, names) {
        bool is_changed = g_hash_table_contains(change->names, name);
        g_array_append_val(change->is_changed, is_changed);
        g_ptr_array_add(change->pieces, (gpointer)g_intern_string(name));
    }
    return change;
}

void change_free(Change *change)
{
    g_hash_table_unref(change->names);
    g_ptr_array_unref(change->pieces);
    g_array_unref(change->is_changed);
    g_free(change->is_touched);
    g_free(change);
}
