#include "server/lsp_views.h"

#include "base/text.h"
#include "mutate/language.h"

#define MOST_OFFERED 10
#define QUOTED_WIDTH 30
#define SKIP_LIST "sabot: skip["

static json_t *text_edit(const Document *document, Span span, const char *text)
{
    return json_pack("{so ss}", "range", lsp_range(document, span), "newText", text);
}

/* Takes `edits`, which may be NULL for no action. */
static void offer_edits(json_t *actions, const Document *document, const char *verb,
                        const char *change, json_t *edits)
{
    if (edits)
        json_array_append_new(actions,
                              json_pack("{ss+ ss s{s{so}}}", "title", verb, change, "kind",
                                        "quickfix", "edit", "changes", document->uri, edits));
}

static void offer_command(json_t *actions, const char *title, const char *name,
                          const Document *document, const Site *site)
{
    json_array_append_new(actions, json_pack("{ss so}", "title", title, "command",
                                             lsp_call(title, name, document, site)));
}

/* NULL if it reaches beyond its function, where the text may have changed. */
static json_t *edits_to_apply(const Document *document, const Site *site)
{
    const Mutant *mutant = site->mutant;
    g_autoptr(json_t) edits = json_array();
    for (const Edit *edit = mutant->edits; edit < mutant->edits + mutant->edit_count; edit++) {
        if (edit->source != mutant->edits->source || edit->end > site->home.end)
            return NULL;
        json_array_append_new(
            edits, text_edit(document, site_span(site, edit->start, edit->end), edit->replacement));
    }
    return g_steal_pointer(&edits);
}

/* Not within a string, say, or after a line that goes on. */
static bool takes_comment(const Source *draft, const Language *language, guint at, const char *line)
{
    g_autoptr(TSTree) before = syntax_parse(draft, language->grammar);
    g_autoptr(TSTree) after = syntax_parse_edited(draft, before, (Span){at, at}, line);
    TSNode root = ts_tree_root_node(after);
    return strstr(ts_node_type(ts_node_descendant_for_byte_range(root, at, at + 1)), "comment") &&
           (!ts_node_has_error(root) || ts_node_has_error(ts_tree_root_node(before)));
}

/* NULL where no comment can stand. */
static json_t *edits_to_skip(const Document *document, const Site *site, guint line)
{
    const Source *draft = document->draft;
    const Language *language = site->mutant->edits->source->language;
    const char *name = site->mutant->op->name;
    guint start = source_line_start(draft, line);
    guint above = source_line_start(draft, MAX(line, 2) - 1);
    above += strspn(draft->text + above, " \t");
    g_autofree char *opening = g_strconcat(language->comment, " " SKIP_LIST, NULL);
    if (!language->grammar)
        return NULL;
    if (above < start && g_str_has_prefix(draft->text + above, opening)) {
        g_autofree char *item = g_strconcat(name, ", ", NULL);
        guint at = above + strlen(opening);
        return json_pack("[o]", text_edit(document, (Span){at, at}, item));
    }
    guint indent = strspn(draft->text + start, " \t");
    guint at = start + indent;
    g_autofree char *comment =
        g_strdup_printf("%s%s]%s%.*s", opening, name, strchr(draft->text, '\r') ? "\r\n" : "\n",
                        (int)indent, draft->text + start);
    bool is_continued = line > 1 && source_line_end(draft, line - 1) > 0 &&
                        draft->text[source_line_end(draft, line - 1) - 1] == '\\';
    return !is_continued && takes_comment(draft, language, at, comment)
               ? json_pack("[o]", text_edit(document, (Span){at, at}, comment))
               : NULL;
}

static void offer_for_mutant(json_t *actions, const Document *document, const Site *site,
                             guint line, bool is_running)
{
    const Edit *edit = site->mutant->edits;
    g_autofree char *before = text_one_line(edit->source->text + edit->start,
                                            MIN(edit->end - edit->start, 1024), QUOTED_WIDTH);
    g_autofree char *after = text_one_line(edit->replacement, -1, QUOTED_WIDTH);
    g_autofree char *change = g_strconcat(before, " -> ", *after ? after : "(nothing)", NULL);
    g_autofree char *title = g_strconcat("Test the mutant again: ", change, NULL);
    if (!is_running)
        offer_command(actions, title, COMMAND_MUTANT, document, site);
    offer_edits(actions, document, "Skip the mutant: ", change,
                edits_to_skip(document, site, line));
    offer_edits(actions, document, "Apply the mutant: ", change, edits_to_apply(document, site));
}

static guint line_at(const Document *document, const Site *site, guint offset)
{
    return source_line_of(document->draft, site_span(site, offset, offset).start);
}

json_t *lsp_actions(const Document *document, const json_t *range, bool is_running)
{
    gint64 first = json_integer_at(json_object_get(range, "start"), "line");
    gint64 last = json_integer_at(json_object_get(range, "end"), "line");
    json_t *actions = json_array();
    const Site *innermost = NULL;
    guint count = 0;
    FOR_EACH (const Site, site, document->sites) {
        if (site->is_edited)
            continue;
        guint line = line_at(document, site, site->mutant->edits->start);
        if (site_is_undetected(site) && first < line && line - 1 <= last && count++ < MOST_OFFERED)
            offer_for_mutant(actions, document, site, line, is_running);
        if (line_at(document, site, site->home.start) - 1 <= first &&
            first < line_at(document, site, site->home.end))
            innermost = site;
    }
    if (is_running)
        offer_command(actions, "Cancel the mutation test", COMMAND_CANCEL, NULL, NULL);
    if (!is_running && innermost)
        offer_command(actions, "Test the mutants here", COMMAND_FUNCTION, document, innermost);
    if (!is_running && document->sites->len)
        offer_command(actions, "Test the mutants of this file", COMMAND_FILE, document, NULL);
    return actions;
}
