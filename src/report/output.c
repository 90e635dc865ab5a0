#include "report/output.h"

#include "base/text.h"

#include <unistd.h>

const char *const format_names[] = {"terse", "verbose", "markdown", "json", NULL};

bool output_wants_color(FILE *file)
{
    const char *refusal = g_getenv("NO_COLOR");
    return isatty(fileno(file)) && !(refusal && *refusal) && !same(g_getenv("TERM"), "dumb");
}

void output_print(const Output *out, Color color, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = text_printable(raw, -1);
    if (out->has_color && color)
        fprintf(out->file, "\033[%dm%s\033[0m", color, text);
    else
        fputs(text, out->file);
}

void output_json(const Output *out, json_t *taken)
{
    g_autoptr(json_t) value = taken;
    json_dumpf(value, out->file, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    fputc('\n', out->file);
}

void output_heading(const Output *out, const char *text)
{
    output_print(out, COLOR_BOLD, out->format == FORMAT_MARKDOWN ? "\n### %s\n\n" : "\n%s\n", text);
}

static char *fence_for(const char *text, size_t least)
{
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        least = MAX(least, strspn(at, "`") + 1);
    return g_strnfill(least, '`');
}

char *markdown_code(const char *text)
{
    g_autofree char *line = text_one_line(text, -1, G_MAXINT);
    g_autofree char *fence = fence_for(line, 1);
    const char *pad = fence[1] ? " " : "";
    return *line ? g_strconcat(fence, pad, line, pad, fence, NULL) : g_strdup("");
}

char *markdown_text(const char *text)
{
    bool is_plain = text_matches("\\A(?:[a-z0-9 %()-]|(?<=\\d)\\.)*\\z", text);
    return is_plain ? g_strdup(text) : markdown_code(text);
}

void output_block(const Output *out, const char *language, const char *text)
{
    g_autofree char *fence = fence_for(text, 3);
    if (out->format == FORMAT_MARKDOWN)
        output_print(out, COLOR_NONE, "%s%s\n%s%s\n", fence, language, text, fence);
    else
        output_print(out, COLOR_NONE, "%s", text);
}

GPtrArray *table_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
}

void table_add(GPtrArray *rows, ...)
{
    g_autoptr(GStrvBuilder) cells = g_strv_builder_new();
    va_list arguments;
    va_start(arguments, rows);
    for (const char *cell; (cell = va_arg(arguments, const char *));)
        g_strv_builder_add(cells, cell);
    va_end(arguments);
    g_ptr_array_add(rows, g_strv_builder_end(cells));
}

static void print_markdown_row(const Output *out, const char *const *cells)
{
    FOR_EACH_STRING (cell, cells) {
        g_autofree char *code = markdown_text(cell);
        g_autoptr(GString) escaped = g_string_new(code);
        g_string_replace(escaped, "|", "\\|", 0);
        output_print(out, COLOR_NONE, "| %s ", escaped->str);
    }
    fputs("|\n", out->file);
}

static void print_row(const Output *out, Color color, const char *const *cells, const glong *widths)
{
    for (guint i = 0; cells[i]; i++) {
        glong padding = cells[i + 1] ? widths[i] - g_utf8_strlen(cells[i], -1) : 0;
        output_print(out, color, "  %s%*s", cells[i], (int)padding, "");
    }
    fputc('\n', out->file);
}

void output_table(const Output *out, const char *const *titles, const GPtrArray *rows)
{
    guint count = g_strv_length((char **)titles);
    if (out->format == FORMAT_MARKDOWN) {
        print_markdown_row(out, titles);
        for (guint i = 0; i <= count; i++)
            fputs(i < count ? "|---" : "|\n", out->file);
        FOR_EACH (const char *const, cells, rows)
            print_markdown_row(out, cells);
        return;
    }
    g_autofree glong *widths = g_new0(glong, count);
    for (guint i = 0; i < count; i++) {
        widths[i] = g_utf8_strlen(titles[i], -1);
        FOR_EACH (const char *const, cells, rows)
            widths[i] = MAX(widths[i], g_utf8_strlen(cells[i], -1));
    }
    print_row(out, COLOR_FAINT, titles, widths);
    FOR_EACH (const char *const, cells, rows)
        print_row(out, COLOR_NONE, cells, widths);
}
