/* `sabot: skip`, `skip-block` and `skip-file`, each perhaps with `[operators]` and a reason. */
#include "mutate/proposals.h"

#define DIRECTIVE                                                                                  \
    "(?:sabot|ruinator)[ \\t]*:[ \\t]*skip(?:-(block|file))?\\b[ \\t]*(?:\\[([^\\]\\r\\n]*)\\])?"  \
    "[- \\t:]*(.*?)[ \\t]*(?:\\*/|\\r|$)"

/* In plain text, all that the line holds. False if the place lies in a string, say. */
static bool comment_at(const Source *source, TSNode root, guint offset, Span *span)
{
    guint line = source_line_of(source, offset);
    *span = (Span){offset, source_line_end(source, line)};
    if (ts_node_is_null(root))
        return true;
    TSNode node = ts_node_descendant_for_byte_range(root, offset, offset + 1);
    if (!strstr(ts_node_type(node), "comment"))
        return false;
    for (TSNode parent = node; strstr(ts_node_type(parent), "comment");
         parent = ts_node_parent(parent))
        *span = (Span){ts_node_start_byte(parent), MIN(ts_node_end_byte(parent), source->length)};
    return true;
}

/* Where the code begins that a comment speaks of: before it on its line, or else after it. */
static guint subject_of(const Source *source, Span comment)
{
    guint start = source_line_start(source, source_line_of(source, comment.start));
    start += strspn(source->text + start, " \t");
    return start < comment.start ? start
                                 : comment.end + strspn(source->text + comment.end, " \t\r\n");
}

/* The statement or definition that begins at `offset`, and not the list that it is first in. */
static guint end_of_block(TSNode root, guint offset)
{
    TSNode node = ts_node_descendant_for_byte_range(root, offset, offset + 1);
    for (TSNode parent; !ts_node_is_null(parent = ts_node_parent(node)); node = parent) {
        const char *kind = ts_node_type(parent);
        bool is_list = same(kind, "block") || g_str_has_suffix(kind, "statements") ||
                       same(kind, "statement_list") || same(kind, "body_statement") ||
                       same(kind, "then") || ts_node_eq(parent, root);
        if (is_list || ts_node_start_byte(parent) != offset)
            break;
    }
    return ts_node_end_byte(node);
}

static Span extent_of(const Source *source, TSNode root, Span comment, const char *kind)
{
    if (same(kind, "file"))
        return (Span){0, source->length};
    guint start = subject_of(source, comment);
    guint end = source_line_end(source, source_line_of(source, start));
    if (same(kind, "block") && !ts_node_is_null(root) && start < source->length)
        end = MAX(end, end_of_block(root, start));
    return (Span){start, end};
}

void findings_add_comments(Findings *findings, TSNode root)
{
    const Source *source = findings->source;
    if (!strstr(source->text, "sabot") && !strstr(source->text, "ruinator"))
        return;
    g_autoptr(GRegex) directive = g_regex_new(DIRECTIVE, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(directive, source->text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        int start;
        Span comment;
        g_match_info_fetch_pos(match, 0, &start, NULL);
        if (!comment_at(source, root, start, &comment))
            continue;
        GStrv operators = g_regex_split_simple("[,\\s]+", g_strstrip(parts[2]), 0, 0);
        g_ptr_array_add(findings->operator_lists, operators);
        g_autofree char *reason = g_strconcat(SKIP_COMMENT, *parts[3] ? ": " : "", parts[3], NULL);
        Exemption exemption = {extent_of(source, root, comment, parts[1]), g_intern_string(reason),
                               operators};
        g_array_append_val(findings->exemptions, exemption);
    }
}
