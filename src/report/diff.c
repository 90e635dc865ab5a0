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

static guint first_line_of(const Edit *edit)
{
    return source_line_of(edit->source, edit->start);
}

/* Adds the edits from `edit` on that share lines, and returns the next. `shown` is the last line of
 * that file so far. */
static const Edit *add_hunk(Diff *diff, const Edit *edit, const Edit *end, guint *shown)
{
    const Source *source = edit->source;
    guint first = first_line_of(edit);
    guint last = first;
    guint start = source_line_start(source, first);
    guint copied = start;
    diff->indent = diff->size == DIFF_SMALL ? strspn(source->text + start, " \t") : 0;
    diff->column = (glong)source_position(source, edit->start).column - diff->indent;
    g_autoptr(GString) after = g_string_new(NULL);
    for (; edit < end && edit->source == source && first_line_of(edit) <= last; edit++) {
        g_string_append_len(after, source->text + copied, edit->start - copied);
        g_string_append(after, edit->replacement);
        copied = edit->end;
        last = source_line_of(source, copied);
    }
    guint stop = MAX(source_line_end(source, last), copied);
    g_string_append_len(after, source->text + copied, stop - copied);
    add_context(diff, source, MAX((gint64)first - CONTEXT_LINES, *shown + 1), (gint64)first - 1);
    add_lines(diff, '-', source->text + start, stop - start);
    add_lines(diff, '+', after->str, after->len);
    *shown = last + (diff->size == DIFF_FULL ? CONTEXT_LINES : 0);
    if (edit < end && edit->source == source)
        *shown = MIN(*shown, first_line_of(edit) - 1);
    add_context(diff, source, last + 1, *shown);
    return edit;
}

char *diff_text(const Mutant *mutant, DiffSize size)
{
    Diff diff = {.text = g_string_new(NULL), .size = size};
    const Edit *end = mutant->edits + mutant->edit_count;
    guint shown = 0;
    for (const Edit *edit = mutant->edits; edit < end; edit = add_hunk(&diff, edit, end, &shown)) {
        g_autofree char *path = g_strdelimit(g_strdup(edit->source->path), "\n", ' ');
        bool opens_file = mutant_edit_opens_file(mutant, edit - mutant->edits);
        shown = opens_file ? 0 : shown;
        if (edit > mutant->edits &&
            (opens_file || first_line_of(edit) > shown + 1 + (size == DIFF_FULL) * CONTEXT_LINES))
            g_string_append_printf(diff.text, "@ %s:%u\n", path, first_line_of(edit));
    }
    return g_string_free(diff.text, FALSE);
}

void diff_print(const Output *out, const Mutant *mutant, DiffSize size)
{
    g_autofree char *text = diff_text(mutant, size);
    if (out->format == FORMAT_MARKDOWN) {
        output_block(out, "diff", text);
        return;
    }
    for (const char *line = text, *end; (end = strchr(line, '\n')); line = end + 1) {
        Color color = *line == '-' ? COLOR_RED : *line == '+' ? COLOR_GREEN : COLOR_FAINT;
        output_print(out, color, "    %.*s", (int)(end - line), line);
        fputc('\n', out->file);
    }
}
