#include "report/mutants.h"

#include "base/parallel.h"
#include "base/text.h"
#include "mutate/definitions.h"
#include "mutate/language.h"
#include "sandbox/system.h"
#include "store/manifest.h"

#define CHANGE_WIDTH 36
/* A long list is written on all cores, a page by each. */
#define PAGE_LENGTH 512
#define PAGES_AT_ONCE 64

char *verdict_describe(const Verdict *verdict)
{
    const char *name = status_names[verdict->status];
    return verdict->reason ? g_strdup_printf("%s (%s)", name, verdict->reason) : g_strdup(name);
}

char *opinion_describe(Opinion opinion)
{
    return opinion.model
               ? g_strdup_printf("In the opinion of the model %s, it is %sequivalent: %s\n",
                                 opinion.model, opinion.is_equivalent ? "" : "not ",
                                 opinion.reasoning)
               : NULL;
}

void report_mutant(const Output *out, const Mutant *mutant, DiffSize size)
{
    g_autofree char *location = mutant_location(mutant);
    g_autofree char *status = verdict_describe(&mutant->verdict);
    bool is_markdown = out->format == FORMAT_MARKDOWN;
    g_autofree char *verdict = is_markdown ? markdown_text(status) : g_strdup(status);
    g_autofree char *kind =
        is_markdown ? markdown_text(mutant->op->name) : g_strdup(mutant->op->name);
    g_autofree char *place =
        is_markdown ? markdown_code(location) : g_strconcat("  ", location, NULL);
    output_print(out, COLOR_BOLD, "%s", place);
    output_print(out, status_is_undetected(mutant->verdict.status) ? COLOR_YELLOW : COLOR_NONE,
                 "  %s", verdict);
    output_print(out, COLOR_FAINT, "  %s  %.*s", kind, SHORT_ID_LENGTH, mutant->id);
    const char *killer = mutant->verdict.killed_by;
    g_autofree char *name = killer && is_markdown ? markdown_code(killer) : g_strdup(killer);
    if (name)
        output_print(out, COLOR_NONE, "  by %s", name);
    fputs(is_markdown ? "\n\n" : "\n", out->file);
    diff_print(out, mutant, size);
    g_autofree char *opinion = opinion_describe(mutant->opinion);
    if (opinion && is_markdown)
        output_block(out, "", opinion);
    else if (opinion)
        output_print(out, COLOR_FAINT, "    %s", opinion);
    if (is_markdown)
        fputc('\n', out->file);
}

static char *describe_change(const Mutant *mutant)
{
    const Edit *edit = mutant->edits;
    g_autofree char *more =
        mutant->edit_count > 1 ? g_strdup_printf(" (and %u more)", mutant->edit_count - 1) : NULL;
    /* Enough for any width, without reading a whole function body for each of its mutants. */
    const char *start = edit->source->text + edit->start;
    g_autofree char *before =
        text_one_line(start, MIN(edit->end - edit->start, 1024), CHANGE_WIDTH);
    g_autofree char *after = text_one_line(edit->replacement, -1, CHANGE_WIDTH);
    return g_strconcat(before, " -> ", *after ? after : "(nothing)", more, NULL);
}

/* "src/age.py:2:16 - 2:18" */
static char *describe_place(const Mutant *mutant)
{
    g_autofree char *location = g_strdelimit(mutant_location(mutant), "\n", ' ');
    Position end = source_position(mutant->edits->source, mutant->edits->end);
    return g_strdup_printf("%s - %u:%u", location, end.line, end.column);
}

/* `score` is empty, or ends in two spaces. */
static void report_row(const Output *out, const Mutant *mutant, const char *score, GPtrArray *rows)
{
    g_autofree char *id = g_strdup_printf("%s%.*s", score, SHORT_ID_LENGTH, mutant->id);
    g_autofree char *place = describe_place(mutant);
    g_autofree char *change = describe_change(mutant);
    bool is_ignored = mutant->verdict.status == STATUS_IGNORED;
    g_autofree char *reason = is_ignored ? verdict_describe(&mutant->verdict) : NULL;
    g_autofree char *shown = reason ? text_one_line(reason, -1, 2 * CHANGE_WIDTH) : NULL;
    if (!shown && mutant->opinion.is_equivalent)
        shown =
            g_strconcat(status_names[mutant->verdict.status], " (equivalent, says a model)", NULL);
    const char *status = shown ? shown : status_names[mutant->verdict.status];
    const char *language = mutant->edits->source->language->name;
    if (out->format == FORMAT_MARKDOWN)
        table_add(rows, id, language, place, status, mutant->op->name, change, NULL);
    else
        fprintf(out->file, "%s  %s  %s  %s  %s  %s\n", id, language, place, status,
                mutant->op->name, change);
}

typedef struct {
    const Output *out;
    const GPtrArray *mutants;
    const double *scores;
    GPtrArray *rows; /* for Markdown */
    guint first;     /* of the pages that are being written */
    char *pages[PAGES_AT_ONCE];
} Listing;

static void report_item(const Listing *listing, const Output *out, guint index)
{
    const Mutant *mutant = listing->mutants->pdata[index];
    char score[sizeof "1.00  "] = "";
    if (listing->scores)
        g_snprintf(score, sizeof score, "%.2f  ", listing->scores[index]);
    if (out->format == FORMAT_JSON) {
        g_autoptr(json_t) item = mutant_to_json(mutant);
        if (listing->scores)
            json_object_set_new(item, "score", json_real(listing->scores[index]));
        g_autofree char *text = json_dumps(item, JSON_REAL_PRECISION(4));
        fprintf(out->file, "%s\n  %s", index ? "," : "", text);
    } else if (out->format == FORMAT_VERBOSE) {
        fputs(score, out->file);
        report_mutant(out, mutant, DIFF_FULL);
    } else {
        report_row(out, mutant, score, listing->rows);
    }
}

static void write_page(void *data, guint page)
{
    Listing *listing = data;
    Output out = *listing->out;
    size_t size;
    out.file = open_memstream(&listing->pages[page], &size);
    guint first = listing->first + page * PAGE_LENGTH;
    for (guint i = first; i < MIN(first + PAGE_LENGTH, listing->mutants->len); i++)
        report_item(listing, &out, i);
    fclose(out.file);
}

void report_mutants(const Output *out, const GPtrArray *mutants, const double *scores)
{
    g_autoptr(GPtrArray) rows = table_new();
    Listing listing = {out, mutants, scores, rows, 0, {0}};
    bool is_table = out->format == FORMAT_MARKDOWN;
    fputs(out->format == FORMAT_JSON ? "[" : "", out->file);
    for (; listing.first < mutants->len; listing.first += PAGES_AT_ONCE * PAGE_LENGTH) {
        guint count = MIN(PAGES_AT_ONCE, (mutants->len - listing.first - 1) / PAGE_LENGTH + 1);
        parallel_for(count, is_table ? 1 : system_available_cores(), write_page, &listing);
        for (guint page = 0; page < count; page++) {
            fputs(listing.pages[page], out->file);
            free(listing.pages[page]);
        }
    }
    fputs(out->format == FORMAT_JSON ? "\n]\n" : "", out->file);
    const char *titles[] = {
        scores ? "score, id" : "id", "language", "place", "status", "operator", "change", NULL};
    if (is_table)
        output_table(out, titles, rows);
}

void report_surroundings(const Output *out, const Mutant *mutant)
{
    const Edit *end = mutant->edits + mutant->edit_count;
    for (const Edit *edit = mutant->edits; edit < end;) {
        const Source *source = edit->source;
        g_autoptr(GArray) definitions = definitions_find(source);
        Span span = definitions_around(definitions, edit);
        g_autofree char *before =
            g_strdup_printf("%.*s\n", (int)(span.end - span.start), source->text + span.start);
        g_autoptr(GString) after = g_string_new(NULL);
        guint copied = span.start;
        for (; edit < end && edit->source == source && edit->end <= span.end; edit++) {
            g_string_append_len(after, source->text + copied, edit->start - copied);
            g_string_append(after, edit->replacement);
            copied = edit->end;
        }
        g_string_append(after, before + (copied - span.start));
        g_autofree char *path = markdown_code(source->path);
        output_print(out, COLOR_NONE, "Before, in %s:\n\n", path);
        output_block(out, source->language->name, before);
        output_print(out, COLOR_NONE, "\nAfter:\n\n");
        output_block(out, source->language->name, after->str);
        fputc('\n', out->file);
    }
}
