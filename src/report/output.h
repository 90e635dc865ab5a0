/* Where results go, and in which form. */
#pragma once

#include "base/base.h"

#include <stdio.h>

typedef enum {
    FORMAT_TERSE,
    FORMAT_VERBOSE,
    FORMAT_MARKDOWN,
    FORMAT_JSON,
    FORMAT_COUNT,
} Format;

extern const char *const format_names[FORMAT_COUNT + 1];

typedef struct {
    FILE *file;
    Format format;
    bool has_color;
} Output;

typedef enum {
    COLOR_NONE = 0,
    COLOR_BOLD = 1,
    COLOR_FAINT = 2,
    COLOR_RED = 31,
    COLOR_GREEN = 32,
    COLOR_YELLOW = 33,
} Color;

/* Only on a terminal, and not under NO_COLOR. */
bool output_wants_color(FILE *file);

/* Control characters in the text are shown, not sent to the terminal. */
void output_print(const Output *out, Color color, const char *format, ...) G_GNUC_PRINTF(3, 4);

void output_json(const Output *out, json_t *taken);
void output_heading(const Output *out, const char *text);

/* Text as a Markdown code span, which nothing in it can end. A new string. */
char *markdown_code(const char *text);

/* The same, unless it is plain words and numbers. */
char *markdown_text(const char *text);

/* Text that is to stand as it is: in Markdown, within a fence that nothing in it can end. */
void output_block(const Output *out, const char *language, const char *text);

/* Rows of cells, in aligned columns or as a Markdown table. */
void output_table(const Output *out, const char *const *titles, const GPtrArray *rows);

/* A new array for such rows, and a way to add one. Its cells are copied. */
GPtrArray *table_new(void);
void table_add(GPtrArray *rows, ...) G_GNUC_NULL_TERMINATED;
