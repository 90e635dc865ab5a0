#include "source/syntax.h"

#define GRAMMAR(name) const TSLanguage *tree_sitter_##name(void);
#include "grammars.inc"
#undef GRAMMAR

const TSLanguage *syntax_grammar(const char *name)
{
#define GRAMMAR(known)                                                                             \
    if (same(name, #known))                                                                        \
        return tree_sitter_##known();
#include "grammars.inc"
#undef GRAMMAR
    return NULL;
}

/* The grammars of C and C++ end a macro at its first comment, and take its rest for code. */
static void blank_comments_in_macros(char *text)
{
    for (char *at = text; (at = strstr(at, "#define"));) {
        char *end = strchr(at, '\n');
        while (end[1] && (end[-1] == '\\' || (end[-1] == '\r' && end[-2] == '\\')))
            end = strchr(end + 1, '\n');
        char *close;
        while ((at = memmem(at, end - at, "/*", 2)) && (close = memmem(at, end - at, "*/", 2)) &&
               close + 2 + strspn(close + 2, " \t\r") < end) {
            for (; at < close + 2; at++)
                *at = strchr("\\\r\n", *at) ? *at : ' ';
        }
        at = end;
    }
}

/* For each comment in a row, Python's scanner reads all that follow. So they become one, but for
 * the last, which may speak of the code below. The tree's rows are then no lines. */
static void join_comments(char *text)
{
    char *gap = NULL, *gap_end = NULL, *last_end = NULL;
    for (char *line = text, *end; (end = strchr(line, '\n')); line = end + 1) {
        const char *first = line + strspn(line, " \t\r");
        if (first == end)
            continue;
        bool is_comment = *first == '#';
        if (is_comment && gap)
            memset(gap, ' ', gap_end - gap);
        gap = is_comment ? last_end : NULL;
        gap_end = line;
        last_end = is_comment ? end : NULL;
    }
}

/* Takes `text`, which ends in a newline: scanners misbehave when the input ends in mid-token. */
static TSTree *parse(char *text, const TSLanguage *grammar, const TSTree *old)
{
    g_autofree char *buffer = text;
    /* They also know no line that ends in CR. */
    for (char *at = buffer; (at = strchr(at, '\r')); at++) {
        if (at[1] != '\n')
            *at = '\n';
    }
    if (grammar == tree_sitter_c() || grammar == tree_sitter_cpp())
        blank_comments_in_macros(buffer);
    if (grammar == tree_sitter_python())
        join_comments(buffer);
    TSParser *parser = ts_parser_new();
    ts_parser_set_language(parser, grammar);
    TSTree *tree = ts_parser_parse_string(parser, old, buffer, strlen(buffer));
    ts_parser_delete(parser);
    return tree;
}

TSTree *syntax_parse(const Source *source, const TSLanguage *grammar)
{
    return parse(g_strconcat(source->text, "\n", NULL), grammar, NULL);
}

bool syntax_is_too_deep(TSNode root)
{
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    guint depth = 0;
    while (depth <= SYNTAX_DEPTH_LIMIT) {
        /* Nearly all nodes have too few below them to matter. */
        guint most = depth + ts_node_descendant_count(ts_tree_cursor_current_node(&cursor));
        if (most > SYNTAX_DEPTH_LIMIT && ts_tree_cursor_goto_first_child(&cursor)) {
            depth++;
            continue;
        }
        while (depth > 0 && !ts_tree_cursor_goto_next_sibling(&cursor))
            depth -= ts_tree_cursor_goto_parent(&cursor);
        if (depth == 0)
            break;
    }
    ts_tree_cursor_delete(&cursor);
    return depth > 0;
}

static TSPoint point_at(const Source *source, guint offset)
{
    guint line = source_line_of(source, offset);
    return (TSPoint){line - 1, offset - source_line_start(source, line)};
}

TSTree *syntax_parse_edited(const Source *source, const TSTree *tree, Span span, const char *text)
{
    TSPoint end = point_at(source, span.start);
    for (const char *at = text; *at; at++)
        end = *at == '\n' ? (TSPoint){end.row + 1, 0} : (TSPoint){end.row, end.column + 1};
    g_autoptr(TSTree) old = ts_tree_copy(tree);
    ts_tree_edit(old,
                 &(TSInputEdit){span.start, span.end, span.start + strlen(text),
                                point_at(source, span.start), point_at(source, span.end), end});
    return parse(
        g_strdup_printf("%.*s%s%s\n", (int)span.start, source->text, text, source->text + span.end),
        ts_tree_language(tree), old);
}

static guint end_of_code(TSNode node)
{
    for (guint i = ts_node_child_count(node); i > 0; i--) {
        TSNode last = ts_node_child(node, i - 1);
        /* Go's has the line break after its last statement. */
        if (!ts_node_is_extra(last))
            return ts_node_end_byte(last) == ts_node_end_byte(node) ||
                           i < ts_node_child_count(node) ||
                           same(ts_node_type(node), "statement_list")
                       ? end_of_code(last)
                       : ts_node_end_byte(node);
    }
    return ts_node_end_byte(node);
}

Span syntax_span(const Source *source, TSNode node)
{
    return (Span){MIN(ts_node_start_byte(node), source->length),
                  MIN(end_of_code(node), source->length)};
}

void syntax_find_errors(TSNode node, GArray *spans)
{
    TSTreeCursor cursor = ts_tree_cursor_new(node);
    for (bool more = true; more;) {
        TSNode at = ts_tree_cursor_current_node(&cursor);
        if (ts_node_is_error(at) || ts_node_is_missing(at)) {
            Span span = {ts_node_start_byte(at), ts_node_end_byte(at)};
            g_array_append_val(spans, span);
        } else if (ts_node_has_error(at) && ts_tree_cursor_goto_first_child(&cursor)) {
            continue;
        }
        while (more && !ts_tree_cursor_goto_next_sibling(&cursor))
            more = ts_tree_cursor_goto_parent(&cursor);
    }
    ts_tree_cursor_delete(&cursor);
}
