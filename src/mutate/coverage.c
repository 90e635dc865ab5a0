#include "mutate/coverage.h"

#include "mutate/language.h"
#include "source/tree.h"

typedef struct {
    GHashTable *lines;
    bool lists_only_run;
} Covered;

struct Coverage {
    GHashTable *files;     /* of Covered, by the project's path */
    GHashTable *languages; /* the names of those that the reports speak of */
};

static void covered_free(gpointer covered)
{
    g_hash_table_unref(((Covered *)covered)->lines);
    g_free(covered);
}

static const char *base_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* Two for each name that both paths end in, and one more if that is all of the project's. */
static guint likeness(const char *reported, const char *own)
{
    const char *a = reported + strlen(reported);
    const char *b = own + strlen(own);
    guint score = 0;
    for (; a > reported && b > own && a[-1] == b[-1]; a--, b--)
        score += 2 * (a[-1] == '/');
    bool ends_at_name = (a == reported || a[-1] == '/') && (b == own || b[-1] == '/');
    return score + (ends_at_name ? 2 + (b == own) : 0);
}

static void merge(Coverage *coverage, const char *path, GHashTable *lines, bool lists_only_run)
{
    Covered *covered = g_hash_table_lookup(coverage->files, path);
    if (!covered) {
        covered = g_new(Covered, 1);
        *covered = (Covered){g_hash_table_new(NULL, NULL), lists_only_run};
        g_hash_table_insert(coverage->files, (gpointer)path, covered);
    }
    GHashTableIter each;
    gpointer line;
    gpointer state;
    for (g_hash_table_iter_init(&each, lines); g_hash_table_iter_next(&each, &line, &state);) {
        if (GPOINTER_TO_INT(g_hash_table_lookup(covered->lines, line)) < GPOINTER_TO_INT(state))
            g_hash_table_insert(covered->lines, line, state);
    }
    if (language_of_file(path))
        g_hash_table_add(coverage->languages, (gpointer)language_of_file(path)->name);
}

/* Reports name files from another machine's root, or by package. Returns how many were found. */
static guint adopt(Coverage *coverage, const CoverageReport *report, GHashTable *by_base_name)
{
    GHashTableIter each;
    gpointer name;
    gpointer lines;
    guint found = 0;
    for (g_hash_table_iter_init(&each, report->files);
         g_hash_table_iter_next(&each, &name, &lines);) {
        const GPtrArray *paths = g_hash_table_lookup(by_base_name, base_name(name));
        guint best = 0;
        for (guint i = 0; paths && i < paths->len; i++)
            best = MAX(best, likeness(name, paths->pdata[i]));
        for (guint i = 0; paths && i < paths->len; i++) {
            if (likeness(name, paths->pdata[i]) == best)
                merge(coverage, paths->pdata[i], lines, report->lists_only_run);
        }
        found += paths != NULL;
    }
    return found;
}

Coverage *coverage_read(const char *root, GStrv reports, const GPtrArray *entries, GError **error)
{
    g_autoptr(GHashTable) by_base_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (const Entry, entry, entries) {
        GPtrArray *paths = g_hash_table_lookup(by_base_name, base_name(entry->path));
        if (!paths)
            g_hash_table_insert(by_base_name, (gpointer)base_name(entry->path),
                                paths = g_ptr_array_new());
        g_ptr_array_add(paths, entry->path);
    }
    g_autoptr(Coverage) coverage = g_new(Coverage, 1);
    *coverage = (Coverage){g_hash_table_new_full(g_str_hash, g_str_equal, NULL, covered_free),
                           g_hash_table_new(NULL, NULL)};
    FOR_EACH_STRING (name, reports) {
        g_autofree char *path = g_canonicalize_filename(name, root);
        g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                            (GDestroyNotify)g_hash_table_unref);
        CoverageReport report = {files, false};
        if (!coverage_parse(path, name, &report, error) ||
            !(adopt(coverage, &report, by_base_name) ||
              fail(error, FAULT_USAGE, "%s has no coverage of any file in this project", name)))
            return NULL;
    }
    return g_steal_pointer(&coverage);
}

void coverage_free(Coverage *coverage)
{
    g_hash_table_unref(coverage->files);
    g_hash_table_unref(coverage->languages);
    g_free(coverage);
}

static LineState state_of(const Covered *covered, guint line)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(covered->lines, GUINT_TO_POINTER(line)));
}

/* Of code that spans lines, reports know only the first. Code that they do not know is kept. */
static bool has_run(const Covered *covered, const Edit *edit, const TSTree *tree)
{
    LineState state = state_of(covered, source_line_of(edit->source, edit->start));
    TSNode node = tree ? ts_node_descendant_for_byte_range(ts_tree_root_node(tree), edit->start,
                                                           edit->start + 1)
                       : (TSNode){0};
    for (; state == LINE_UNKNOWN && !ts_node_is_null(node); node = ts_node_parent(node)) {
        const char *kind = ts_node_type(node);
        if (ts_node_is_null(ts_node_parent(node)))
            break;
        state = state_of(covered, source_line_of(edit->source, ts_node_start_byte(node)));
        if (covered->lists_only_run && state == LINE_UNKNOWN &&
            (g_str_has_suffix(kind, "_statement") || g_str_has_suffix(kind, "_definition")))
            state = LINE_MISSED;
    }
    return state != LINE_MISSED;
}

void coverage_filter(const Coverage *coverage, const Source *source, const GPtrArray *mutants)
{
    const Covered *covered = g_hash_table_lookup(coverage->files, source->path);
    if (!covered && !g_hash_table_contains(coverage->languages, source->language->name))
        return;
    const TSLanguage *grammar = source->language->grammar;
    g_autoptr(TSTree) tree = covered && grammar ? syntax_parse(source, grammar) : NULL;
    FOR_EACH (Mutant, mutant, mutants) {
        if (mutant->verdict.status == STATUS_PENDING &&
            !(covered && has_run(covered, mutant->edits, tree)))
            mutant->verdict = (Verdict){.status = STATUS_IGNORED, .reason = "coverage"};
    }
}
