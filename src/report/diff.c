#include "report/diff.h"

#define SMALL_LINES 2
#define SMALL_WIDTH 92
#define CONTEXT_LINES 2

typedef struct {
    GString *text;
    DiffSize size;
    guint indent; /* left out of each line of a small diff */
    glong column; /* of the edit */
} Diff;

static void add_line(Diff *diff, char sign, const char *line)
{
    const char *shown = line + MIN(diff->indent, strspn(line, " \t"));
    glong length = g_utf8_strlen(shown, -1);
    bool is_cut = diff->size == DIFF_SMALL && length > SMALL_WIDTH;
    glong from = is_cut ? CLAMP(diff->column - SMALL_WIDTH / 2, 0, length - SMALL_WIDTH) : 0;
    glong to = is_cut ? from + SMALL_WIDTH : length;
    g_autofree char *part = g_utf8_substring(shown, from, to);
    g_string_append_printf(diff->text, "%c %s%s%s\n", sign, from ? "..." : "", part,
                           to < length ? "..." : "");
}

static void add_lines(Diff *diff, char sign, const char *text, gsize length)
{
    g_autofree char *copy = g_strndup(text, length);
    g_auto(GStrv) lines = g_regex_split_simple("\r\n|\r|\n", copy, 0, 0);
    guint count = g_strv_length(lines);
    guint shown = diff->size == DIFF_SMALL && count > SMALL_LINES + 1 ? SMALL_LINES : count;
    for (guint i = 0; i < MAX(shown, 1); i++)
        add_line(diff, sign, count ? lines[i] : "");
    if (shown < count)
        g_string_append_printf(diff->text, "%c ... %u more lines\n", sign, count - shown);
}

static void add_context(Diff *diff, const Source *source, gint64 first, gint64 last)
{
    for (gint64 line = MAX(first, 1); line <= MIN(last, source->line_starts->len); line++) {
        guint start = source_line_start(source, line);
        if (diff->size == DIFF_FULL && start < source->length)
            add_lines(diff, ' ', source->text + start, source_line_end(source, line) - start);
    }
}

static void add_edit(Diff *diff, const Edit *edit)
{
    const Source *source = edit->source;
    guint first = source_line_of(source, edit->start);
    guint last = source_line_of(source, edit->end);
    guint start = source_line_start(source, first);
    guint end = MAX(source_line_end(source, last), edit->end);
    diff->indent = diff->size == DIFF_SMALL ? strspn(source->text + start, " \t") : 0;
    diff->column = (glong)source_position(source, edit->start).column - diff->indent;
    g_autofree char *after =
        g_strdup_printf("%.*s%s%.*s", (int)(edit->start - start), source->text + start,
                        edit->replacement, (int)(end - edit->end), source->text + edit->end);
    add_context(diff, source, (gint64)first - CONTEXT_LINES, (gint64)first - 1);
    add_lines(diff, '-', source->text + start, end - start);
    add_lines(diff, '+', after, strlen(after));
    add_context(diff, source, last + 1, last + CONTEXT_LINES);
}

void diff_print(const Output *out, const Mutant *mutant, DiffSize size)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Diff diff = {.text = text, .size = size};
    for (const Edit *edit = mutant->edits; edit < mutant->edits + mutant->edit_count; edit++) {
        g_autofree char *path = g_strdelimit(g_strdup(edit->source->path), "\n", ' ');
        if (edit > mutant->edits)
            g_string_append_printf(text, "@ %s:%u\n", path,
                                   source_line_of(edit->source, edit->start));
        add_edit(&diff, edit);
    }
    if (out->format == FORMAT_MARKDOWN) {
        output_block(out, "diff", text->str);
        return;
    }
    for (const char *line = text->str, *end; (end = strchr(line, '\n')); line = end + 1) {
        Color color = *line == '-' ? COLOR_RED : *line == '+' ? COLOR_GREEN : COLOR_FAINT;
        output_print(out, color, "    %.*s", (int)(end - line), line);
        fputc('\n', out->file);
    }
}
