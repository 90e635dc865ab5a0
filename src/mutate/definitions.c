#include "mutate/definitions.h"

#include "mutate/proposals.h"

static void on_match(Match *match, void *spans)
{
    Span span;
    if (match_capture(match, "name") && match_span(match, "definition", &span))
        g_array_append_val((GArray *)spans, span);
}

GArray *definitions_find(const Source *source)
{
    const Language *language = source->language;
    const char *patterns = json_text_at(json_object_get(language->data, "shapes"), "definition");
    GArray *spans = array_of(Span);
    if (!language->grammar || !patterns)
        return spans;
    g_autoptr(Query) query = query_new(language->grammar);
    g_autoptr(GError) error = NULL;
    query_add(query, patterns, NULL);
    query_compile(query, language->name, &error);
    g_assert_no_error(error);
    g_autoptr(TSTree) tree = syntax_parse(source, language->grammar);
    query_run(query, source, ts_tree_root_node(tree), on_match, spans);
    g_array_sort(spans, span_compare);
    return spans;
}

Span definitions_around(const GArray *definitions, const Edit *edit)
{
    const Source *source = edit->source;
    Span span = {edit->start, edit->end};
    for (guint i = 0; i < definitions->len; i++) {
        Span each = g_array_index(definitions, Span, i);
        if (each.start > edit->start)
            break;
        span = edit->end <= each.end ? each : span;
    }
    return (Span){source_line_start(source, source_line_of(source, span.start)),
                  MAX(source_line_end(source, source_line_of(source, span.end)), span.end)};
}
