#include "base/text.h"

static size_t edit_distance(const char *a, const char *b)
{
    size_t length = strlen(b);
    g_autofree size_t *row = g_new(size_t, length + 1);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(*a) != b[j - 1]);
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

const char *text_nearest(const char *word, const char *const *candidates)
{
    const char *nearest = NULL;
    size_t least = G_MAXSIZE;
    FOR_EACH_STRING (candidate, candidates) {
        /* Someone who types "timeout" means "timeout_seconds", however long the rest is. */
        size_t distance = g_str_has_prefix(candidate, word) ? 1 : edit_distance(word, candidate);
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

int text_choose(const char *what, const char *word, const char *const *choices, GError **error)
{
    for (int i = 0; choices[i]; i++) {
        if (same(choices[i], word))
            return i;
    }
    fail(error, FAULT_USAGE, "unknown %s '%s'. Did you mean '%s'?", what, word,
         text_nearest(word, choices));
    return -1;
}

bool text_matches(const char *pattern, const char *text)
{
    return pattern && text && g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

char *text_replace(const char *pattern, const char *text, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL);
}

char *text_printable(const char *text, gssize length)
{
    gssize plain = 0;
    while (plain != length && g_ascii_isprint(text[plain]))
        plain++;
    if (plain == length || (length < 0 && !text[plain]))
        return g_strndup(text, plain);
    g_autofree char *valid = g_utf8_make_valid(text, length);
    GString *out = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c == '\r' && at[1] == '\n')
            continue;
        if (g_unichar_iscntrl(c) && c != '\n' && c != '\t')
            g_string_append_printf(out, "\\x%02x", c);
        else
            g_string_append_unichar(out, c);
    }
    return g_string_free(out, FALSE);
}

char *text_one_line(const char *text, gssize length, int width)
{
    g_autofree char *printable = text_printable(text, length);
    GString *out = g_string_new(NULL);
    for (const char *at = g_strstrip(printable); *at; at++) {
        if (!g_ascii_isspace(*at))
            g_string_append_c(out, *at);
        else if (!g_ascii_isspace(at[1]))
            g_string_append_c(out, ' ');
    }
    if (out->len > (gsize)width && g_utf8_strlen(out->str, -1) > width) {
        g_string_truncate(out, g_utf8_offset_to_pointer(out->str, MAX(width - 3, 0)) - out->str);
        g_string_append(out, "...");
    }
    return g_string_free(out, FALSE);
}

double text_seconds(const char *text)
{
    char *unit;
    double number = g_ascii_strtod(text, &unit);
    bool is_time = number > 0 && text_matches("^ ?(s|m|min|h)?\\z", unit);
    return is_time ? number * (strchr(unit, 'h') ? 3600 : strchr(unit, 'm') ? 60 : 1) : 0;
}

char *text_head(const char *text, guint lines)
{
    const char *end = text;
    for (; lines > 0 && *end; lines--) {
        end += strcspn(end, "\n");
        end += *end != '\0';
    }
    return g_strndup(text, end - text - (end > text && end[-1] == '\n'));
}

char *text_duration(double seconds)
{
    long whole = (long)seconds;
    if (seconds < 10)
        return g_strdup_printf("%ld.%ld s", whole, (long)(seconds * 10) % 10);
    if (seconds < 60)
        return g_strdup_printf("%ld s", whole);
    if (seconds < 3600)
        return g_strdup_printf("%ld min %ld s", whole / 60, whole % 60);
    return g_strdup_printf("%ld h %ld min", whole / 3600, whole % 3600 / 60);
}

char *text_command(char *const *words)
{
    GString *out = g_string_new(NULL);
    FOR_EACH_STRING (word, words) {
        bool plain = text_matches("^[\\w./=:,@%+-]+\\z", word);
        g_autofree char *shown = plain ? g_strdup(word) : g_shell_quote(word);
        g_string_append_printf(out, "%s%s", out->len ? " " : "", shown);
    }
    return g_string_free(out, FALSE);
}
