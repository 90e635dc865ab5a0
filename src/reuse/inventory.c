#include "reuse/inventory.h"

#include "base/files.h"
#include "base/parallel.h"
#include "mutate/language.h"
#include "sandbox/system.h"
#include "source/glob.h"
#include "source/tree.h"

#include <unistd.h>

/* Larger files that git ignores are products of a build, and are known by size and time. */
#define LARGEST_IGNORED_READ ((off_t)256 * 1024)

/* What tools leave lying about. Where git ignores one, no test is taken to read it. */
static const char *const litter[] = {
    "**/{.coverage,.coverage.*,coverage.xml,htmlcov,coverage,.nyc_output,*.egg-info}",
    "**/{.idea,.vscode,.DS_Store,.eslintcache,*.swp,*~,*.tsbuildinfo}", NULL};

/* These differ between machines, shells or jobs, and say nothing of how the tests should go. */
#define PASSING_VARIABLES                                                                          \
    "\\A(?:_|HOME|PATH|(?:OLD)?PWD|USER|LOGNAME|SHELL|SHLVL|TERM\\w*|TMPDIR|HOSTNAME|"             \
    "VIRTUAL_ENV|COLUMNS|LINES|(?:GITHUB|RUNNER|CI|SLURM|JOB|SSH|XDG)_\\w*)\\z"

typedef struct {
    const char *root;
    GPtrArray *entries;
    char **digests;
    GRegex *names; /* of the variables that are set */
    GHashTable *named;
    GMutex lock;
} Taking;

void digest_add_stamps(Digest *digest, const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return;
    gint64 stamp[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    if (!S_ISDIR(status.st_mode))
        digest_add_part(digest, (const char *)stamp, sizeof stamp);
    g_auto(GStrv) names = S_ISDIR(status.st_mode) ? folder_list(path) : NULL;
    FOR_EACH_STRING (name, names) {
        g_autofree char *child = path_join(path, name);
        if (name[0] == '.' || same(name, BYTECODE_CACHE) || same(name, "node_modules"))
            continue;
        digest_add(digest, name);
        digest_add_stamps(digest, child);
    }
}

static void note_variables(Taking *taking, const char *text, gsize length)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(taking->names, text, (gssize)length, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        HOLD(&taking->lock);
        g_hash_table_add(taking->named, g_match_info_fetch(match, 0));
    }
}

static void add_contents(Digest *digest, Taking *taking, const Entry *entry, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return;
    if (!S_ISREG(status.st_mode) || (entry->git_ignored && status.st_size > LARGEST_IGNORED_READ)) {
        digest_add_stamps(digest, path);
        return;
    }
    digest_add(digest, status.st_mode & S_IXUSR ? "program" : "file");
    g_autoptr(GMappedFile) large =
        status.st_size > SOURCE_SIZE_LIMIT ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    g_autofree char *text = NULL;
    gsize length = 0;
    if (large)
        digest_add_part(digest, g_mapped_file_get_contents(large), g_mapped_file_get_length(large));
    else if (g_file_get_contents(path, &text, &length, NULL))
        digest_add_part(digest, text, length);
    if (text && language_of_file(entry->path))
        note_variables(taking, text, length);
}

static void take_entry(void *data, guint index)
{
    Taking *taking = data;
    const Entry *entry = taking->entries->pdata[index];
    g_autofree char *path = path_join(taking->root, entry->path);
    g_autofree char *target = entry->kind == ENTRY_LINK ? path_resolve(path) : NULL;
    const char *inside = target ? path_below(taking->root, target) : NULL;
    g_autoptr(Digest) digest = digest_new();
    if (inside)
        digest_add(digest, inside);
    else
        add_contents(digest, taking, entry, target ? target : path);
    taking->digests[index] = digest_text(digest, DIGEST_LENGTH);
}

static GRegex *names_of_variables(void)
{
    g_auto(GStrv) names = g_listenv();
    g_autoptr(GRegex) passing = g_regex_new(PASSING_VARIABLES "|\\W", G_REGEX_RAW, 0, NULL);
    g_autoptr(GString) pattern = g_string_new("\\b(?:(?!)");
    FOR_EACH_STRING (name, names) {
        if (*name && !g_regex_match(passing, name, 0, NULL))
            g_string_append_printf(pattern, "|%s", name);
    }
    return g_regex_new(g_string_append(pattern, ")\\b")->str, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0,
                       NULL);
}

/* As after `sabot run > log.txt`. */
static bool is_own_output(const char *path)
{
    struct stat file;
    struct stat stream;
    for (int each = STDOUT_FILENO; each <= STDERR_FILENO; each++) {
        if (fstat(each, &stream) == 0 && S_ISREG(stream.st_mode) && lstat(path, &file) == 0 &&
            file.st_dev == stream.st_dev && file.st_ino == stream.st_ino)
            return true;
    }
    return false;
}

static GPtrArray *entries_that_count(const Config *config, const GPtrArray *entries)
{
    g_autoptr(GRegex) littered = glob_compile(litter, NULL);
    g_autofree char *reports = config_path_at(config, OPTION_REPORT_DIR);
    g_autofree char *baseline = config_path_at(config, OPTION_BASELINE);
    bool has_own_folder = reports && !path_below(reports, config->root);
    GPtrArray *kept = g_ptr_array_new();
    FOR_EACH (Entry, entry, entries) {
        g_autofree char *path = path_join(config->root, entry->path);
        bool is_sabots = (has_own_folder && path_below(reports, path)) || same(path, baseline) ||
                         is_own_output(path);
        if ((entry->kind == ENTRY_FILE || entry->kind == ENTRY_LINK) && !is_sabots &&
            !(entry->git_ignored && glob_matches(littered, entry->path)))
            g_ptr_array_add(kept, entry);
    }
    return kept;
}

Inventory *inventory_take(const Config *config, const GPtrArray *entries)
{
    g_autoptr(GPtrArray) counted = entries_that_count(config, entries);
    g_autofree char **digests = g_new0(char *, counted->len + 1);
    g_autoptr(GRegex) names = names_of_variables();
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Taking taking = {config->root, counted, digests, names, .named = named};
    g_mutex_init(&taking.lock);
    parallel_for(counted->len, system_available_cores(), take_entry, &taking);
    g_mutex_clear(&taking.lock);
    g_autofree char **variables = (char **)g_hash_table_get_keys_as_array(named, NULL);
    Inventory *inventory = g_new(Inventory, 1);
    *inventory =
        (Inventory){g_ptr_array_new(), g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                    g_strdupv(variables)};
    for (guint i = 0; i < counted->len; i++) {
        char *path = ((Entry *)counted->pdata[i])->path;
        g_ptr_array_add(inventory->paths, path);
        g_hash_table_insert(inventory->digests, path, digests[i]);
    }
    return inventory;
}

void inventory_free(Inventory *inventory)
{
    g_ptr_array_unref(inventory->paths);
    g_hash_table_unref(inventory->digests);
    g_strfreev(inventory->variables);
    g_free(inventory);
}

char *inventory_digest(const Inventory *inventory, const json_t *except)
{
    g_autoptr(Digest) digest = digest_new();
    FOR_EACH (const char, path, inventory->paths) {
        digest_add(digest, path);
        if (!json_object_get(except, path))
            digest_add(digest, g_hash_table_lookup(inventory->digests, path));
    }
    return digest_text(digest, DIGEST_LENGTH);
}
