#include "mutate/template.h"

#include <errno.h>

static bool append_shifted_integer(GString *out, const char *digits, int shift)
{
    const char *prefixes = "xob";
    const guint bases[] = {16, 8, 2};
    const char *prefix =
        digits[0] == '0' && digits[1] ? strchr(prefixes, g_ascii_tolower(digits[1])) : NULL;
    guint64 value;
    if (!g_ascii_string_to_unsigned(prefix ? digits + 2 : digits,
                                    prefix ? bases[prefix - prefixes] : 10, 0, G_MAXUINT64 - 1,
                                    &value, NULL))
        return false;
    if (value == 0 && shift < 0)
        g_string_append(out, "-1");
    else if (prefix && *prefix == 'x')
        g_string_append_printf(out, "0x%" G_GINT64_MODIFIER "x", value + shift);
    else
        g_string_append_printf(out, "%" G_GUINT64_FORMAT, value + shift);
    return true;
}

static bool append_shifted_real(GString *out, const char *digits, int shift)
{
    char *end;
    errno = 0;
    double value = g_ascii_strtod(digits, &end);
    if (*end || errno || !strpbrk(digits, ".eE") || value >= 1e15)
        return false;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.15g", value + shift);
    g_string_append_printf(out, "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
    return true;
}

static bool append_shifted(GString *out, const char *literal, int shift)
{
    g_autoptr(GString) digits = g_string_new(literal);
    g_string_replace(digits, "_", "", 0);
    return append_shifted_integer(out, digits->str, shift) ||
           append_shifted_real(out, digits->str, shift);
}

static bool append_field(GString *out, const char *field, const char *end, const Match *match)
{
    g_autofree char *name = g_strndup(field, end - field);
    int shift = g_str_has_suffix(name, "+1") - g_str_has_suffix(name, "-1");
    if (shift)
        name[strlen(name) - 2] = '\0';
    Span span;
    if (!match_span(match, name, &span))
        return false;
    g_autofree char *text = g_strndup(match->source->text + span.start, span.end - span.start);
    if (shift)
        return append_shifted(out, text, shift);
    g_string_append(out, text);
    return true;
}

char *template_expand(const char *template, const Match *match)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (const char *at = template; *at; at++) {
        const char *end = g_str_has_prefix(at, "${") ? strchr(at, '}') : NULL;
        if (!end)
            g_string_append_c(out, *at);
        else if (append_field(out, at + 2, end, match))
            at = end;
        else
            return NULL;
    }
    return g_string_free(g_steal_pointer(&out), FALSE);
}
