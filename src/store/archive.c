#include "store/archive.h"

#include "store/folder.h"
#include "store/state.h"

struct Archive {
    const char *root;
    Database *database;
    const GPtrArray *sources;
    GHashTable *lines[SHELF_COUNT]; /* by id */
    GHashTable *news;               /* by source: its new lines for the state folder, by id */
    GMutex lock;
};

static GHashTable *lines_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

Archive *archive_open(const char *root, Database *database, const GPtrArray *sources,
                      GError **error)
{
    g_autoptr(Archive) archive = g_new(Archive, 1);
    *archive = (Archive){
        root,
        database,
        sources,
        {lines_new(), lines_new()},
        .news = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref)};
    g_mutex_init(&archive->lock);
    FOR_EACH (const Source, source, sources) {
        state_read(root, source->path, archive->lines[SHELF_STATE]);
        g_hash_table_insert(archive->news, (gpointer)source, lines_new());
    }
    return database_load_memories(database, archive->lines[SHELF_DATABASE], error)
               ? g_steal_pointer(&archive)
               : NULL;
}

void archive_free(Archive *archive)
{
    for (Shelf shelf = 0; shelf < SHELF_COUNT; shelf++)
        g_hash_table_unref(archive->lines[shelf]);
    g_hash_table_unref(archive->news);
    g_mutex_clear(&archive->lock);
    g_free(archive);
}

json_t *archive_memory(Archive *archive, Shelf shelf, const Mutant *mutant)
{
    HOLD(&archive->lock);
    const char *line = g_hash_table_lookup(archive->lines[shelf], mutant->id);
    return line ? json_loads(line, 0, NULL) : NULL;
}

json_t *archive_basis(Archive *archive, const char *id)
{
    HOLD(&archive->lock);
    g_autofree char *own = database_load_basis(archive->database, id);
    g_autofree char *text = own ? g_steal_pointer(&own) : state_read_basis(archive->root, id);
    return text ? json_loads(text, 0, NULL) : NULL;
}

bool archive_add_basis(Archive *archive, const char *id, const json_t *basis, GError **error)
{
    g_autofree char *text = json_dumps(basis, JSON_INDENT(1));
    HOLD(&archive->lock);
    return database_save_basis(archive->database, id, text, error);
}

bool archive_put(Archive *archive, Shelf shelf, const Mutant *mutant, const json_t *memory,
                 GError **error)
{
    g_autofree char *line = memory ? json_dumps(memory, JSON_COMPACT) : NULL;
    HOLD(&archive->lock);
    g_hash_table_remove(archive->lines[shelf], mutant->id);
    if (shelf == SHELF_DATABASE)
        return database_save_memory(archive->database, mutant->id, line, error);
    g_hash_table_insert(g_hash_table_lookup(archive->news, mutant->edits->source),
                        g_strdup(mutant->id), g_steal_pointer(&line));
    return true;
}

static gboolean is_absent(gpointer id, [[maybe_unused]] gpointer line, gpointer ids)
{
    return !g_hash_table_contains(ids, id);
}

/* The file is read again, since another run may have written it. */
static bool publish_source(Archive *archive, const Source *source, GHashTable *ids, GError **error)
{
    g_autoptr(GHashTable) lines = lines_new();
    state_read(archive->root, source->path, lines);
    GHashTableIter news;
    gpointer id;
    gpointer line;
    g_hash_table_iter_init(&news, g_hash_table_lookup(archive->news, source));
    while (g_hash_table_iter_next(&news, &id, &line)) {
        if (line)
            g_hash_table_insert(lines, g_strdup(id), g_strdup(line));
        else
            g_hash_table_remove(lines, id);
    }
    if (ids)
        g_hash_table_foreach_remove(lines, is_absent, ids);
    return state_write(archive->root, source->path, lines, error);
}

static char *find_basis(const char *id, void *database)
{
    return database_load_basis(database, id);
}

bool archive_publish(Archive *archive, const GPtrArray *all, GError **error)
{
    g_autoptr(GHashTable) ids = all ? mutants_by_id(all) : NULL;
    g_auto(Descriptor) lock = store_lock(archive->root, error);
    if (lock < 0)
        return false;
    FOR_EACH (const Source, source, archive->sources) {
        if (!publish_source(archive, source, ids, error))
            return false;
    }
    return state_tidy(archive->root, find_basis, archive->database, error) &&
           database_tidy(archive->database, all, error);
}
