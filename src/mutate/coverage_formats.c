#include "mutate/coverage.h"

#include "base/files.h"

#include <sqlite3.h>
#include <stdio.h>

#define SIZE_LIMIT (1024 * MEBIBYTE)
#define LONGEST_BLOCK 100000

static GHashTable *lines_of(CoverageReport *report, const char *name)
{
    char *path = g_strdelimit(g_strstrip(g_strdup(name)), "\\", '/');
    GHashTable *lines = g_hash_table_lookup(report->files, path);
    if (lines)
        g_free(path);
    else
        g_hash_table_insert(report->files, path, lines = g_hash_table_new(NULL, NULL));
    return lines;
}

static void note(GHashTable *lines, gint64 line, bool has_run)
{
    gpointer key = GUINT_TO_POINTER((guint)line);
    if (lines && line > 0 && (has_run || !g_hash_table_contains(lines, key)))
        g_hash_table_insert(lines, key, GINT_TO_POINTER(has_run ? LINE_RUN : LINE_MISSED));
}

static void read_row(sqlite3_stmt *row, CoverageReport *report)
{
    const char *name = (const char *)sqlite3_column_text(row, 0);
    GHashTable *lines = lines_of(report, name ? name : "");
    const guint8 *bits = sqlite3_column_blob(row, 1);
    for (gint64 bit = 0; bit < 8 * (gint64)sqlite3_column_bytes(row, 1); bit++) {
        if (bits[bit / 8] >> bit % 8 & 1)
            note(lines, bit, true);
    }
    note(lines, sqlite3_column_int(row, 2), true);
    note(lines, sqlite3_column_int(row, 3), true);
}

/* coverage.py has either a set of lines for each file, or the arcs between them. */
static bool read_database(const char *path, const char *name, CoverageReport *report,
                          GError **error)
{
    const char *sql =
        "SELECT path, numbits, 0, 0 FROM file LEFT JOIN line_bits ON id = file_id "
        "UNION ALL SELECT path, NULL, fromno, tono FROM file JOIN arc ON id = file_id";
    sqlite3 *database;
    sqlite3_stmt *row = NULL;
    int step = SQLITE_ERROR;
    if (sqlite3_open_v2(path, &database, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK &&
        sqlite3_prepare_v2(database, sql, -1, &row, NULL) == SQLITE_OK) {
        while ((step = sqlite3_step(row)) == SQLITE_ROW)
            read_row(row, report);
    }
    report->lists_only_run = true;
    if (step != SQLITE_DONE)
        fail(error, FAULT_USAGE, "%s is no database of coverage.py: %s", name,
             sqlite3_errmsg(database));
    sqlite3_finalize(row);
    sqlite3_close(database);
    return step == SQLITE_DONE;
}

static bool read_json(const char *text, const char *name, CoverageReport *report, GError **error)
{
    json_error_t cause;
    g_autoptr(json_t) document = json_loads(text, 0, &cause);
    const char *path;
    const json_t *file;
    json_object_foreach (json_object_get(document, "files"), path, file) {
        const char *lists[] = {"missing_lines", "executed_lines"};
        for (int has_run = 0; has_run < 2; has_run++) {
            size_t i;
            const json_t *line;
            json_array_foreach (json_object_get(file, lists[has_run]), i, line)
                note(lines_of(report, path), json_integer_value(line), has_run);
        }
    }
    return document || fail(error, FAULT_USAGE, "%s:%d: %s", name, cause.line, cause.text);
}

/* lcov's "SF:path" and "DA:line,count"; Go's "path:line.column,line.column statements count". */
static void read_lines(char *text, CoverageReport *report)
{
    GHashTable *lines = NULL;
    char *rest;
    for (char *line = strtok_r(text, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        char *colon = strrchr(g_strstrip(line), ':');
        char *at = colon ? colon + 1 : line;
        gint64 first = g_ascii_strtoll(at, &at, 10);
        if (g_str_has_prefix(line, "SF:")) {
            lines = lines_of(report, line + strlen("SF:"));
        } else if (g_str_has_prefix(line, "DA:") && *at == ',') {
            note(lines, first, g_ascii_strtod(at + 1, NULL) > 0);
        } else if (colon && *at == '.' && strchr(at, ',') && strchr(at, ' ')) {
            gint64 last = g_ascii_strtoll(strchr(at, ',') + 1, NULL, 10);
            bool has_run = g_ascii_strtod(strrchr(at, ' '), NULL) > 0;
            *colon = '\0';
            lines = lines_of(report, line);
            for (gint64 each = first; each <= last && each - first < LONGEST_BLOCK; each++)
                note(lines, each, has_run);
        }
    }
}

typedef struct {
    CoverageReport *report;
    char *package;
    GHashTable *lines;
} Xml;

static const char *attribute(const char **names, const char **values, const char *wanted)
{
    for (; *names; names++, values++) {
        if (same(*names, wanted))
            return *values;
    }
    return NULL;
}

/* Cobertura has <class filename> and <line number hits>; JaCoCo <sourcefile> and <line nr ci>. */
static void on_element([[maybe_unused]] GMarkupParseContext *context, const char *element,
                       const char **names, const char **values, gpointer data,
                       [[maybe_unused]] GError **error)
{
    Xml *xml = data;
    const char *name = attribute(names, values, "name");
    const char *number = attribute(names, values, "number");
    const char *hits = attribute(names, values, number ? "hits" : "ci");
    number = number ? number : attribute(names, values, "nr");
    if (same(element, "package")) {
        g_free(xml->package);
        xml->package = g_strdup(name);
    } else if (same(element, "class") && attribute(names, values, "filename")) {
        xml->lines = lines_of(xml->report, attribute(names, values, "filename"));
    } else if (same(element, "sourcefile") && name) {
        g_autofree char *path = path_join(xml->package ? xml->package : "", name);
        xml->lines = lines_of(xml->report, path);
    } else if (same(element, "line") && number && hits) {
        note(xml->lines, g_ascii_strtoll(number, NULL, 10), g_ascii_strtod(hits, NULL) > 0);
    }
}

static bool read_xml(const char *text, const char *name, CoverageReport *report, GError **error)
{
    Xml xml = {.report = report};
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMarkupParseContext) parser =
        g_markup_parse_context_new(&(GMarkupParser){.start_element = on_element}, 0, &xml, NULL);
    bool parsed = g_markup_parse_context_parse(parser, text, -1, &cause) &&
                  g_markup_parse_context_end_parse(parser, &cause);
    g_free(xml.package);
    return parsed || fail(error, FAULT_USAGE, "%s: %s", name, cause->message);
}

static bool is_database(const char *path)
{
    char header[sizeof "SQLite format 3"] = "";
    FILE *file = fopen(path, "rbe");
    bool has_header = file && fread(header, sizeof header - 1, 1, file) == 1;
    if (file)
        fclose(file);
    return has_header && same(header, "SQLite format 3");
}

bool coverage_parse(const char *path, const char *name, CoverageReport *report, GError **error)
{
    if (is_database(path))
        return read_database(path, name, report, error);
    g_autofree char *text = file_read_text(path, name, SIZE_LIMIT, error);
    if (!text)
        return false;
    char first = g_strchug(text)[0];
    if (first == '<' || first == '{')
        return (first == '<' ? read_xml : read_json)(text, name, report, error);
    read_lines(text, report);
    return true;
}
