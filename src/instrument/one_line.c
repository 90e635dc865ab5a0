#include "instrument/one_line.h"

#include "base/text.h"

typedef struct {
    const json_t *rules;
    const Source *source;
    GString *out;
} Writing;

static bool lists(const json_t *kinds, TSNode node)
{
    size_t i;
    const json_t *kind;
    json_array_foreach (kinds, i, kind) {
        if (same(json_string_value(kind), ts_node_type(node)))
            return true;
    }
    return false;
}

/* Between two parts of a node. `text_rules` is set where that is text, and not just space. */
static void append_gap(Writing *writing, Span span, const json_t *text_rules)
{
    g_autofree char *gap = g_strndup(writing->source->text + span.start, span.end - span.start);
    bool has_break = strpbrk(gap, "\r\n") != NULL;
    const char *pattern;
    const json_t *replacement;
    json_object_foreach (has_break ? json_object_get(text_rules, "line_breaks") : NULL, pattern,
                         replacement) {
        g_autofree char *before = gap;
        gap = text_replace(pattern, before, json_string_value(replacement));
    }
    const char *ends = json_text_at(writing->rules, "ends_line");
    const char *last = writing->out->str + writing->out->len - MIN(writing->out->len, 2);
    if (has_break && text_matches(ends, last))
        g_string_append_c(writing->out, ';');
    g_string_append(writing->out, has_break && !text_rules ? " " : gap);
}

static void append_node(Writing *writing, TSNode node);

static void append_children(Writing *writing, TSNode node, Span span)
{
    const json_t *text_rules =
        json_object_get(json_object_get(writing->rules, "texts"), ts_node_type(node));
    guint copied = span.start;
    TSTreeCursor cursor = ts_tree_cursor_new(node);
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
         more = ts_tree_cursor_goto_next_sibling(&cursor)) {
        TSNode child = ts_tree_cursor_current_node(&cursor);
        if (ts_node_is_extra(child) || lists(json_object_get(text_rules, "parts"), child))
            continue;
        Span own = syntax_span(writing->source, child);
        append_gap(writing, (Span){copied, own.start}, text_rules);
        append_node(writing, child);
        copied = own.end;
    }
    ts_tree_cursor_delete(&cursor);
    append_gap(writing, (Span){copied, MAX(copied, span.end)}, text_rules);
}

static void append_node(Writing *writing, TSNode node)
{
    Span span = syntax_span(writing->source, node);
    const char *text = writing->source->text;
    size_t length = span.end - span.start;
    if (ts_node_child_count(node))
        append_children(writing, node, span);
    else
        g_string_append_len(writing->out, text + span.start, (gssize)length);
    char next = text[span.end + strspn(text + span.end, " \t\r\n")];
    if (length && text[span.end - 1] != ';' && next != ';' && next != ',' &&
        lists(json_object_get(writing->rules, "ends_with_semicolon"), node))
        g_string_append_c(writing->out, ';');
}

char *one_line(const json_t *rules, const Source *source, TSNode node)
{
    Span span = syntax_span(source, node);
    if (strcspn(source->text + span.start, "\r\n") >= span.end - span.start)
        return g_strndup(source->text + span.start, span.end - span.start);
    g_autofree char *text = g_strndup(source->text + span.start, span.end - span.start);
    const char *needs_line = json_text_at(rules, "needs_line");
    if (text_matches(needs_line, text))
        return NULL;
    const char *keeps_lines = json_text_at(rules, "keeps_lines");
    if (text_matches(keeps_lines, text))
        return g_steal_pointer(&text);
    Writing writing = {rules, source, g_string_new(NULL)};
    append_node(&writing, node);
    return g_string_free(writing.out, strpbrk(writing.out->str, "\r\n") != NULL);
}
