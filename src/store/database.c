#include "store/database.h"

#include "base/files.h"
#include "store/folder.h"

#include <sqlite3.h>

#define DATABASE_NAME "sabot.db"
#define FORMAT 2
#define BUSY_MILLISECONDS 10000

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

struct Database {
    sqlite3 *connection;
};

static const char schema[] =
    "PRAGMA journal_mode = WAL;"
    "CREATE TABLE IF NOT EXISTS verdicts (id TEXT PRIMARY KEY, file_hash TEXT NOT NULL,"
    "  status TEXT NOT NULL, reason TEXT, runner TEXT, killed_by TEXT) WITHOUT ROWID;"
    "CREATE TABLE IF NOT EXISTS applications (id TEXT NOT NULL, path TEXT NOT NULL,"
    "  before BLOB, after BLOB, PRIMARY KEY (id, path));"
    "CREATE TABLE IF NOT EXISTS memories (id TEXT PRIMARY KEY, line TEXT NOT NULL) WITHOUT ROWID;"
    "CREATE TABLE IF NOT EXISTS bases (id TEXT PRIMARY KEY, text TEXT NOT NULL, made INTEGER);"
    "PRAGMA user_version = " G_STRINGIFY(FORMAT);

static bool fail_database(const Database *database, GError **error)
{
    int code = sqlite3_errcode(database->connection);
    int cause = code == SQLITE_IOERR ? sqlite3_system_errno(database->connection) : 0;
    return fail(error, FAULT_INTERNAL, STORE_FOLDER "/" DATABASE_NAME ": %s%s",
                cause ? g_strerror(cause) : sqlite3_errmsg(database->connection),
                code == SQLITE_CORRUPT || code == SQLITE_NOTADB ? ". Delete it, and run again"
                                                                : "");
}

/* Binds `count` texts to the first parameters. NULL on failure, which finish() reports. */
static sqlite3_stmt *prepare(const Database *database, const char *sql, const char *const *texts,
                             int count)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(database->connection, sql, -1, &statement, NULL);
    for (int i = 0; statement && i < count; i++)
        sqlite3_bind_text(statement, i + 1, texts[i], -1, SQLITE_STATIC);
    return statement;
}

static bool finish(const Database *database, sqlite3_stmt *taken, GError **error)
{
    g_autoptr(sqlite3_stmt) statement = taken;
    return (statement && sqlite3_step(statement) == SQLITE_DONE) || fail_database(database, error);
}

static const char *interned_column(sqlite3_stmt *row, int column)
{
    return g_intern_string((const char *)sqlite3_column_text(row, column));
}

static char *copied_column(sqlite3_stmt *row, int column)
{
    return g_strdup((const char *)sqlite3_column_text(row, column));
}

bool database_exists(const char *root)
{
    return path_has(root, STORE_FOLDER "/" DATABASE_NAME);
}

static bool set_up(const Database *database, GError **error)
{
    sqlite3_busy_timeout(database->connection, BUSY_MILLISECONDS);
    sqlite3_stmt *query = prepare(database, "PRAGMA user_version", NULL, 0);
    int format = query && sqlite3_step(query) == SQLITE_ROW ? sqlite3_column_int(query, 0) : -1;
    sqlite3_finalize(query);
    if (format > FORMAT)
        return fail(error, FAULT_USAGE, STORE_FOLDER "/" DATABASE_NAME " is from a newer sabot");
    /* In WAL mode a crash of the machine can lose the last verdicts, and damages nothing. */
    return (format >= 0 &&
            !sqlite3_exec(database->connection, "PRAGMA synchronous = NORMAL", NULL, NULL, NULL) &&
            (format == FORMAT || !sqlite3_exec(database->connection, schema, NULL, NULL, NULL))) ||
           fail_database(database, error);
}

Database *database_open(const char *root, GError **error)
{
    g_autofree char *path = store_path_for_writing(root, DATABASE_NAME, error);
    if (!path)
        return NULL;
    /* SQLite does not wait where two runs would both set a new file up. */
    g_auto(Descriptor) lock = store_lock(root, error);
    if (lock < 0)
        return NULL;
    g_autoptr(Database) database = g_new0(Database, 1);
    bool opened = sqlite3_open(path, &database->connection) == SQLITE_OK
                      ? set_up(database, error)
                      : fail_database(database, error);
    return opened ? g_steal_pointer(&database) : NULL;
}

void database_close(Database *database)
{
    sqlite3_close(database->connection);
    g_free(database);
}

bool database_save_verdict(Database *database, const Mutant *mutant, GError **error)
{
    const Verdict *verdict = &mutant->verdict;
    const char *values[] = {mutant->id,
                            mutant->edits->source->hash,
                            status_names[verdict->status],
                            verdict->reason,
                            verdict->runner,
                            verdict->killed_by};
    const char *sql = "INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?, ?, ?, ?)";
    return finish(database, prepare(database, sql, values, G_N_ELEMENTS(values)), error);
}

bool database_forget_verdict(Database *database, const Mutant *mutant, GError **error)
{
    const char *id = mutant->id;
    return finish(database, prepare(database, "DELETE FROM verdicts WHERE id = ?", &id, 1), error);
}

bool database_keep_only(Database *database, const GPtrArray *mutants, guint *removed,
                        GError **error)
{
    g_autoptr(json_t) kept = json_array();
    FOR_EACH (const Mutant, mutant, mutants)
        json_array_append_new(kept, json_sprintf("%s%s", mutant->id, mutant->edits->source->hash));
    g_autofree char *list = json_dumps(kept, JSON_COMPACT);
    const char *sql =
        "DELETE FROM verdicts WHERE id || file_hash NOT IN (SELECT value FROM json_each(?))";
    bool is_done = finish(database, prepare(database, sql, (const char *[]){list}, 1), error);
    *removed = sqlite3_changes(database->connection);
    return is_done;
}

bool database_load_verdicts(Database *database, const GPtrArray *mutants, GError **error)
{
    g_autoptr(GHashTable) by_id = mutants_by_id(mutants);
    g_autoptr(sqlite3_stmt) row = prepare(
        database, "SELECT id, file_hash, status, reason, runner, killed_by FROM verdicts", NULL, 0);
    int step;
    while ((step = sqlite3_step(row)) == SQLITE_ROW) {
        Mutant *mutant = g_hash_table_lookup(by_id, sqlite3_column_text(row, 0));
        Status status = status_from_name(interned_column(row, 2));
        if (mutant && mutant->verdict.status == STATUS_PENDING && status < STATUS_COUNT &&
            same(mutant->edits->source->hash, interned_column(row, 1)))
            mutant->verdict = (Verdict){status, interned_column(row, 3), interned_column(row, 4),
                                        interned_column(row, 5)};
    }
    return step == SQLITE_DONE || fail_database(database, error);
}

bool database_save_memory(Database *database, const char *id, const char *line, GError **error)
{
    const char *sql = line ? "INSERT OR REPLACE INTO memories VALUES (?, ?)"
                           : "DELETE FROM memories WHERE id = ?";
    return finish(database, prepare(database, sql, (const char *[]){id, line}, line ? 2 : 1),
                  error);
}

bool database_load_memories(Database *database, GHashTable *lines, GError **error)
{
    g_autoptr(sqlite3_stmt) row = prepare(database, "SELECT id, line FROM memories", NULL, 0);
    int step;
    while ((step = sqlite3_step(row)) == SQLITE_ROW)
        g_hash_table_insert(lines, copied_column(row, 0), copied_column(row, 1));
    return step == SQLITE_DONE || fail_database(database, error);
}

bool database_save_basis(Database *database, const char *id, const char *text, GError **error)
{
    const char *sql = "INSERT OR REPLACE INTO bases VALUES (?, ?, strftime('%s'))";
    return finish(database, prepare(database, sql, (const char *[]){id, text}, 2), error);
}

char *database_load_basis(Database *database, const char *id)
{
    g_autoptr(sqlite3_stmt) row = prepare(database, "SELECT text FROM bases WHERE id = ?", &id, 1);
    return sqlite3_step(row) == SQLITE_ROW ? copied_column(row, 0) : NULL;
}

bool database_tidy(Database *database, const GPtrArray *all, GError **error)
{
    g_autoptr(json_t) ids = json_array();
    for (guint i = 0; all && i < all->len; i++)
        json_array_append_new(ids, json_string(((Mutant *)all->pdata[i])->id));
    g_autofree char *list = json_dumps(ids, JSON_COMPACT);
    const char *memories = "DELETE FROM memories WHERE id NOT IN (SELECT value FROM json_each(?))";
    /* Another run may have yet to name its own. */
    const char *bases = "DELETE FROM bases WHERE made < strftime('%s') - 3600 AND id NOT IN "
                        "(SELECT json_extract(line, '$.basis') FROM memories)";
    return (!all ||
            finish(database, prepare(database, memories, (const char *[]){list}, 1), error)) &&
           finish(database, prepare(database, bases, NULL, 0), error);
}

bool database_save_application(Database *database, const Application *application, GError **error)
{
    const char *values[] = {application->id, application->path};
    sqlite3_stmt *statement =
        prepare(database, "INSERT OR REPLACE INTO applications VALUES (?, ?, ?, ?)", values, 2);
    GBytes *contents[] = {application->before, application->after};
    for (int i = 0; statement && i < 2; i++)
        sqlite3_bind_blob64(statement, 3 + i, g_bytes_get_data(contents[i], NULL),
                            g_bytes_get_size(contents[i]), SQLITE_STATIC);
    return finish(database, statement, error);
}

bool database_forget_applications(Database *database, const char *id, GError **error)
{
    return finish(database, prepare(database, "DELETE FROM applications WHERE id = ?", &id, 1),
                  error);
}

static void application_free(gpointer data)
{
    Application *application = data;
    g_free(application->id);
    g_free(application->path);
    g_bytes_unref(application->before);
    g_bytes_unref(application->after);
    g_free(application);
}

static GBytes *bytes_column(sqlite3_stmt *row, int column)
{
    const void *data = sqlite3_column_blob(row, column);
    return g_bytes_new(data, sqlite3_column_bytes(row, column));
}

GPtrArray *database_load_applications(Database *database, const char *prefix, GError **error)
{
    g_autoptr(GPtrArray) applications = g_ptr_array_new_with_free_func(application_free);
    g_autoptr(sqlite3_stmt) row = prepare(database,
                                          "SELECT id, path, before, after FROM applications "
                                          "WHERE substr(id, 1, length(?1)) = lower(?1) ORDER BY id",
                                          &prefix, 1);
    int step;
    while ((step = sqlite3_step(row)) == SQLITE_ROW) {
        Application found = {copied_column(row, 0), copied_column(row, 1), bytes_column(row, 2),
                             bytes_column(row, 3)};
        g_ptr_array_add(applications, g_memdup2(&found, sizeof found));
    }
    return step == SQLITE_DONE || fail_database(database, error) ? g_steal_pointer(&applications)
                                                                 : NULL;
}
