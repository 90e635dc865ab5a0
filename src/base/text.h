/* Texts, most of them for people. Each function that returns `char *` returns a new string. */
#pragma once

#include "base/base.h"

/* The candidate that takes the fewest keystrokes to reach from `word`. Borrowed. */
const char *text_nearest(const char *word, const char *const *candidates);

/* The position of `word` among `choices`, or -1 with an error that names the nearest. */
int text_choose(const char *what, const char *word, const char *const *choices, GError **error);

/* Both take the text as bytes. There is no match if the pattern or the text is NULL. */
bool text_matches(const char *pattern, const char *text);
char *text_replace(const char *pattern, const char *text, const char *replacement);

/* Valid UTF-8 without control characters but newline and tab: safe to show on a terminal. */
char *text_printable(const char *text, gssize length);

/* Printable, on one line, with runs of white space joined, and at most `width` characters. */
char *text_one_line(const char *text, gssize length, int width);

/* Its first lines, without the last break. */
char *text_head(const char *text, guint lines);

/* "0.4 s", "12 s", "3 min 5 s", "2 h 10 min" */
char *text_duration(double seconds);

/* The seconds in "90", "90s", "10m" or "1.5h"; 0 for any other text. */
double text_seconds(const char *text);

/* A command line that a shell would split into `words` again. */
char *text_command(char *const *words);

static inline const char *plural(gint64 count)
{
    return count == 1 ? "" : "s";
}
