/* The other functions become declarations, and what was static is not, or the compiler would take
 * it for unchanging. */
#include "native/cc_excerpt.h"

#include "base/files.h"
#include "base/text.h"
#include "mutate/proposals.h"
#include "mutate/query.h"
#include "native/cc_units.h"

#define ANONYMOUS_NAMESPACE "\\bnamespace\\s*\\{"

/* Text that goes, but for its line breaks. */
typedef struct {
    Span span;
    Span body; /* of the function that it takes away, if any */
    const char *rest;
} Cut;

void excerpt_free(Excerpt *excerpt)
{
    g_array_unref(excerpt->cuts);
    g_array_unref(excerpt->unset);
    g_hash_table_unref(excerpt->heads);
    g_ptr_array_unref(excerpt->originals);
    g_free(excerpt);
}

typedef struct {
    Excerpt *excerpt;
    GArray *directives; /* of Span */
} Search;

static void on_match(Match *match, void *data)
{
    const Search *search = data;
    Excerpt *excerpt = search->excerpt;
    Cut cut = {.rest = ""};
    bool is_unset = match_span(match, "unset", &cut.span);
    if (is_unset || match_span(match, "directive", &cut.span)) {
        g_array_append_val(is_unset ? excerpt->unset : search->directives, cut.span);
        return;
    }
    if (match_span(match, "body", &cut.body) && !match_span(match, "member", &cut.span))
        cut = (Cut){cut.body, cut.body, ";"};
    match_span(match, "static", &cut.span);
    g_array_append_val(excerpt->cuts, cut);
}

static Excerpt *excerpt_new(const Source *source)
{
    g_autoptr(Query) query = query_new(source->language->grammar);
    g_autoptr(GError) error = NULL;
    query_add(query, json_text_at(source->language->data, "separable"), NULL);
    query_compile(query, source->language->name, &error);
    g_assert_no_error(error);
    g_autoptr(TSTree) tree = syntax_parse(source, source->language->grammar);
    Excerpt *excerpt = g_new(Excerpt, 1);
    *excerpt = (Excerpt){source, array_of(Cut), array_of(Span),
                         .heads = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                         .originals = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GArray) directives = array_of(Span);
    query_run(query, source, ts_tree_root_node(tree), on_match, &(Search){excerpt, directives});
    g_array_sort(excerpt->cuts, span_compare);
    for (guint i = 0; i < directives->len && excerpt->cuts->len; i++) {
        guint end = g_array_index(directives, Span, i).end;
        if (end <= g_array_index(excerpt->cuts, Cut, 0).span.start)
            excerpt->head_end = MAX(excerpt->head_end, end);
    }
    return excerpt;
}

static bool holds(Span span, guint start, guint end)
{
    return span.start <= start && end <= span.end;
}

static char *write_alone(const Excerpt *excerpt, const Edit *edit, bool keeps_head)
{
    const char *text = excerpt->source->text;
    g_autoptr(GArray) cuts = array_of(Cut);
    if (!text_matches(ANONYMOUS_NAMESPACE, text))
        g_array_append_vals(cuts, excerpt->cuts->data, excerpt->cuts->len);
    for (guint i = cuts->len; i-- > 0;) {
        const Cut *cut = &g_array_index(cuts, Cut, i);
        if (cut->span.start < excerpt->body.end && excerpt->body.start < cut->span.end)
            g_array_remove_index_fast(cuts, i);
    }
    if (!keeps_head)
        g_array_append_vals(cuts, &(Cut){{0, excerpt->head_end}, .rest = ""}, 1);
    g_array_append_vals(cuts, &(Cut){{edit->start, edit->end}, .rest = edit->replacement}, 1);
    g_array_sort(cuts, span_compare);
    GString *out = g_string_new(NULL);
    guint copied = 0;
    for (const Cut *cut = (Cut *)cuts->data, *end = cut + cuts->len; cut < end; cut++) {
        if (cut->span.start < copied)
            continue;
        g_string_append(g_string_append_len(out, text + copied, cut->span.start - copied),
                        cut->rest);
        for (copied = cut->span.start; copied < cut->span.end; copied++)
            g_string_append(out, text[copied] == '\n' ? "\n" : "");
    }
    return g_string_free(g_string_append(out, text + copied), FALSE);
}

Excerpt *excerpt_around(Build *build, const Edit *edit)
{
    if (build->excerpt && build->excerpt->source != edit->source)
        g_clear_pointer(&build->excerpt, excerpt_free);
    Excerpt *excerpt = build->excerpt = build->excerpt ? build->excerpt : excerpt_new(edit->source);
    for (guint i = 0; i < excerpt->cuts->len && !holds(excerpt->body, edit->start, edit->end);
         i++) {
        Span body = g_array_index(excerpt->cuts, Cut, i).body;
        if (holds(body, edit->start, edit->end)) {
            excerpt->body = body;
            excerpt->unset_reads = -1;
            g_ptr_array_set_size(excerpt->originals, 0);
        }
    }
    return holds(excerpt->body, edit->start, edit->end) ? excerpt : NULL;
}

Edit excerpt_edit_at_start(const Excerpt *excerpt, const char *text)
{
    return (Edit){excerpt->source, excerpt->body.start + 1, excerpt->body.start + 1, (char *)text};
}

/* Leaves the build's own log as it is. */
static bool run_aside(const Build *build, const char *script, char **output, GError **error)
{
    Build own = *build;
    g_autoptr(GString) log = own.log = g_string_new(NULL);
    if (!build_run(&own, script, error))
        return false;
    *output = own.has_failed ? NULL : g_strdup(log->str);
    return true;
}

/* Reading the headers takes most of the time of so short a text. */
static bool precompile_head(Build *build, const char *unit, GError **error)
{
    const Excerpt *excerpt = build->excerpt;
    const Source *source = excerpt->source;
    g_autofree char *path =
        g_strdup_printf("%s/head-%u.%s", build->folder, g_hash_table_size(excerpt->heads),
                        g_str_has_suffix(source->path, ".c") ? "h" : "hpp");
    g_autofree char *text = g_strndup(source->text, excerpt->head_end);
    g_autofree char *own = path_join(build->workspace->root, source->path);
    g_autofree char *quoted = g_shell_quote(path);
    g_autofree char *folder = g_path_get_dirname(own);
    g_autofree char *quoted_folder = g_shell_quote(folder);
    /* Also where it is used: after a header that the call itself forces in, it is read as text. */
    g_autofree char *beside = g_strconcat("-iquote ", quoted_folder, NULL);
    g_autofree char *script = g_strjoin(" ", unit, beside, quoted, NULL);
    g_autofree char *output = NULL;
    if (!file_write(path, text, error) || !run_aside(build, script, &output, error))
        return false;
    g_hash_table_insert(excerpt->heads, g_strdup(unit),
                        output ? g_strconcat(beside, " -include ", quoted, NULL) : NULL);
    return true;
}

bool excerpt_compile(Build *build, const Edit *edit, const char *unit, const char *target,
                     char **output, GError **error)
{
    const Excerpt *excerpt = build->excerpt;
    if (excerpt->head_end && !g_hash_table_contains(excerpt->heads, unit) &&
        !precompile_head(build, unit, error))
        return false;
    const char *head = g_hash_table_lookup(excerpt->heads, unit);
    g_autofree char *text = write_alone(excerpt, edit, !head);
    g_autoptr(GBytes) bytes = source_encode(edit->source, text);
    g_autofree char *path = path_join(build->workspace->root, edit->source->path);
    g_autofree char *call = cc_unit_with_file(unit, path);
    g_autofree char *script = g_strdup_printf("%s %s -S -o %s", call, head ? head : "", target);
    return workspace_edit(build->workspace, edit->source, bytes, error) &&
           run_aside(build, script, output, error) &&
           workspace_restore(build->workspace, NULL, error);
}
