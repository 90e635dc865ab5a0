#include "server/lsp_views.h"

#include "base/text.h"
#include "report/diff.h"
#include "report/review.h"

#define MOST_HOVERED 10

enum {
    SEVERITY_WARNING = 2,
    SEVERITY_INFORMATION = 3,
};

static json_t *position_of(const Document *document, guint offset)
{
    Position at = source_utf16_position(document->draft, offset);
    return json_pack("{si si}", "line", at.line - 1, "character", at.column - 1);
}

json_t *lsp_range(const Document *document, Span span)
{
    return json_pack("{so so}", "start", position_of(document, span.start), "end",
                     position_of(document, span.end));
}

json_t *lsp_call(const char *title, const char *name, const Document *document, const Site *site)
{
    return json_pack("{ss ss s[s*s*]}", "title", title, "command", name, "arguments",
                     document ? document->uri : NULL, site ? site->mutant->id : NULL);
}

/* Its first line, or a whole function would be underlined. */
static Span mark_of(const Document *document, const Site *site)
{
    Span span = site_span(site, site->mutant->edits->start, site->mutant->edits->end);
    guint end = source_line_end(document->draft, source_line_of(document->draft, span.start));
    return (Span){span.start, MAX(MIN(span.end, end), span.start)};
}

json_t *lsp_diagnostics(const Document *document)
{
    json_t *all = json_array();
    FOR_EACH (const Site, site, document->sites) {
        if (!site_is_undetected(site))
            continue;
        const Mutant *mutant = site->mutant;
        g_autofree char *sentence = review_sentence(mutant);
        int severity =
            mutant->verdict.status == STATUS_SURVIVED ? SEVERITY_WARNING : SEVERITY_INFORMATION;
        json_array_append_new(all,
                              json_pack("{so si ss ss ss s{ss}}", "range",
                                        lsp_range(document, mark_of(document, site)), "severity",
                                        severity, "source", "sabot", "code", mutant->op->name,
                                        "message", sentence, "data", "id", mutant->id));
    }
    return all;
}

static bool is_at(const Document *document, const Site *site, const json_t *position)
{
    Span mark = mark_of(document, site);
    Position start = source_utf16_position(document->draft, mark.start);
    gint64 column = json_integer_at(position, "character");
    return json_integer_at(position, "line") == start.line - 1 && start.column - 1 <= column &&
           column < MAX(source_utf16_position(document->draft, mark.end).column - 1, start.column);
}

json_t *lsp_hover(const Document *document, const json_t *position)
{
    char *text = NULL;
    size_t size;
    Output out = {open_memstream(&text, &size), FORMAT_MARKDOWN, false};
    guint count = 0;
    FOR_EACH (const Site, site, document->sites) {
        if (!site_is_undetected(site) || !is_at(document, site, position) || ++count > MOST_HOVERED)
            continue;
        const Mutant *mutant = site->mutant;
        g_autofree char *name = markdown_text(mutant->op->name);
        output_print(&out, COLOR_NONE, "**%s**: %s, `%.*s`\n\n",
                     status_names[mutant->verdict.status], name, SHORT_ID_LENGTH, mutant->id);
        diff_print(&out, mutant, DIFF_SMALL);
    }
    fclose(out.file);
    json_t *hover =
        count ? json_pack("{s{ss ss}}", "contents", "kind", "markdown", "value", text) : NULL;
    free(text);
    return hover;
}

static char *title_of(const Tally *tally)
{
    guint open = tally->of[STATUS_PENDING];
    guint scored = tally_detected(tally) + tally_undetected(tally);
    if (!scored)
        return open ? g_strdup_printf("sabot: test %u mutant%s", open, plural(open)) : NULL;
    g_autofree char *rest = open ? g_strdup_printf(", %u untested", open) : g_strdup("");
    return g_strdup_printf("sabot: %u%%, %u of %u detected%s", 100 * tally_detected(tally) / scored,
                           tally_detected(tally), scored, rest);
}

static void add_lens(json_t *lenses, const Document *document, const Site *site, const Tally *tally,
                     bool is_running)
{
    g_autofree char *score = title_of(tally);
    gint64 start = site->home.start + site->shift;
    if (!score || !document->draft || start < 0 || start > document->draft->length)
        return;
    g_autofree char *title = is_running        ? g_strconcat(score, " (cancel the run)", NULL)
                             : site->is_edited ? g_strdup("sabot: edited; save to test it")
                                               : g_strdup(score);
    guint line = source_line_start(document->draft, source_line_of(document->draft, start));
    json_array_append_new(
        lenses,
        json_pack("{so so}", "range", lsp_range(document, (Span){line, line}), "command",
                  lsp_call(title, is_running ? COMMAND_CANCEL : COMMAND_FUNCTION, document, site)));
}

json_t *lsp_lenses(const Document *document, bool is_running)
{
    json_t *lenses = json_array();
    Tally tally = {0};
    for (guint i = 0; i < document->sites->len; i++) {
        const Site *site = document->sites->pdata[i];
        tally_add(&tally, site->mutant->verdict.status);
        if (i + 1 < document->sites->len && sites_share_home(site, document->sites->pdata[i + 1]))
            continue;
        if (*site->mutant->definition)
            add_lens(lenses, document, site, &tally, is_running);
        tally = (Tally){0};
    }
    return lenses;
}
