#include "report/mutants.h"

#include "base/text.h"
#include "store/manifest.h"

#define CHANGE_WIDTH 36

char *verdict_describe(const Verdict *verdict)
{
    const char *name = status_names[verdict->status];
    return verdict->reason ? g_strdup_printf("%s (%s)", name, verdict->reason) : g_strdup(name);
}

void report_mutant(const Output *out, const Mutant *mutant, DiffSize size)
{
    g_autofree char *location = mutant_location(mutant);
    g_autofree char *verdict = verdict_describe(&mutant->verdict);
    bool is_markdown = out->format == FORMAT_MARKDOWN;
    g_autofree char *place =
        is_markdown ? markdown_code(location) : g_strconcat("  ", location, NULL);
    output_print(out, COLOR_BOLD, "%s", place);
    output_print(out, status_is_undetected(mutant->verdict.status) ? COLOR_YELLOW : COLOR_NONE,
                 "  %s", verdict);
    output_print(out, COLOR_FAINT, "  %s  %.*s", mutant->operator_name, SHORT_ID_LENGTH,
                 mutant->id);
    const char *killer = mutant->verdict.killed_by;
    g_autofree char *name = killer && is_markdown ? markdown_code(killer) : g_strdup(killer);
    if (name)
        output_print(out, COLOR_NONE, "  by %s", name);
    fputs(is_markdown ? "\n\n" : "\n", out->file);
    diff_print(out, mutant, size);
    if (is_markdown)
        fputc('\n', out->file);
}

static char *describe_change(const Edit *edit)
{
    /* Enough for any width, without reading a whole function body for each of its mutants. */
    const char *start = edit->source->text + edit->start;
    g_autofree char *before =
        text_one_line(start, MIN(edit->end - edit->start, 1024), CHANGE_WIDTH);
    g_autofree char *after = text_one_line(edit->replacement, -1, CHANGE_WIDTH);
    return g_strdup_printf("%s -> %s", before, *after ? after : "(nothing)");
}

static void report_json(const Output *out, const GPtrArray *mutants)
{
    fputc('[', out->file);
    for (guint i = 0; i < mutants->len; i++) {
        g_autoptr(json_t) item = mutant_to_json(mutants->pdata[i]);
        g_autofree char *text = json_dumps(item, 0);
        fprintf(out->file, "%s\n  %s", i ? "," : "", text);
    }
    fputs("\n]\n", out->file);
}

void report_mutants(const Output *out, const GPtrArray *mutants)
{
    if (out->format == FORMAT_JSON) {
        report_json(out, mutants);
        return;
    }
    g_autoptr(GPtrArray) rows = table_new();
    FOR_EACH (const Mutant, mutant, mutants) {
        if (out->format == FORMAT_VERBOSE) {
            report_mutant(out, mutant, DIFF_FULL);
            continue;
        }
        g_autofree char *id = g_strndup(mutant->id, SHORT_ID_LENGTH);
        g_autofree char *location = mutant_location(mutant);
        g_autofree char *change = describe_change(mutant->edits);
        const char *status = status_names[mutant->verdict.status];
        if (out->format == FORMAT_MARKDOWN)
            table_add(rows, id, location, status, mutant->operator_name, change, NULL);
        else
            fprintf(out->file, "%s  %s  %s  %s  %s\n", id, g_strdelimit(location, "\n", ' '),
                    status, mutant->operator_name, change);
    }
    if (out->format == FORMAT_MARKDOWN)
        output_table(out, (const char *[]){"id", "place", "status", "operator", "change", NULL},
                     rows);
}
