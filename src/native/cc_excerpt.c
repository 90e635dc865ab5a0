/* The other functions become declarations, and what was static is not, or the compiler would take
 * it for unchanging. */
#include "native/cc_excerpt.h"

#include "base/text.h"
#include "mutate/proposals.h"
#include "mutate/query.h"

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
    g_ptr_array_unref(excerpt->originals);
    g_free(excerpt);
}

static void on_match(Match *match, void *data)
{
    Excerpt *excerpt = data;
    Cut cut = {.rest = ""};
    if (match_span(match, "unset", &cut.span)) {
        g_array_append_val(excerpt->unset, cut.span);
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
                         .originals = g_ptr_array_new_with_free_func(g_free)};
    query_run(query, source, ts_tree_root_node(tree), on_match, excerpt);
    g_array_sort(excerpt->cuts, span_compare);
    return excerpt;
}

static bool holds(Span span, guint start, guint end)
{
    return span.start <= start && end <= span.end;
}

static char *write_alone(const Excerpt *excerpt, const Edit *edit)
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

bool excerpt_run(Build *build, const Edit *edit, const char *script, char **output, GError **error)
{
    g_autofree char *text = write_alone(build->excerpt, edit);
    g_autoptr(GBytes) bytes = source_encode(edit->source, text);
    Build own = *build;
    g_autoptr(GString) log = own.log = g_string_new(NULL);
    if (!workspace_edit(build->workspace, edit->source, bytes, error) ||
        !build_run(&own, script, error))
        return false;
    *output = own.has_failed ? NULL : g_strdup(log->str);
    return workspace_restore(build->workspace, NULL, error);
}
