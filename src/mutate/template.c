#include "mutate/template.h"

#include <errno.h>

/* Words may use words, but not without end. */
#define DEEPEST_WORD 4

/* Each returns the literal's suffix, as in 1L or 1u8; or NULL if it is not of its kind. */
static const char *append_shifted_integer(GString *out, const char *digits, int shift)
{
    const char *prefixes = "xob";
    const guint bases[] = {16, 8, 2};
    const char *prefix =
        digits[0] == '0' && digits[1] ? strchr(prefixes, g_ascii_tolower(digits[1])) : NULL;
    bool is_octal = digits[0] == '0' && g_ascii_isdigit(digits[1]);
    char *end;
    errno = 0;
    guint64 value = g_ascii_strtoull(prefix ? digits + 2 : digits, &end,
                                     prefix     ? bases[prefix - prefixes]
                                     : is_octal ? 8
                                                : 10);
    if (errno || value == G_MAXUINT64 || (*end && strchr(".eEpP0123456789", *end)))
        return NULL;
    if (value == 0 && shift < 0)
        g_string_append(out, "-1");
    else if (prefix && *prefix == 'x')
        g_string_append_printf(out, "0x%" G_GINT64_MODIFIER "x", value + shift);
    else
        g_string_append_printf(out, "%" G_GUINT64_FORMAT, value + shift);
    return end;
}

static const char *append_shifted_real(GString *out, const char *digits, int shift)
{
    char *end;
    errno = 0;
    double value = g_ascii_strtod(digits, &end);
    if (errno || value >= 1e15)
        return NULL;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, "%.15g", value + shift);
    g_string_append_printf(out, "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
    return end;
}

static bool append_shifted(GString *out, const char *literal, int shift)
{
    g_autoptr(GString) digits = g_string_new(literal);
    g_string_replace(digits, "_", "", 0);
    g_string_replace(digits, "'", "", 0);
    /* Some grammars count the sign to the literal. */
    if (digits->str[0] == '-') {
        if (shift < 0 || !same(digits->str, "-1"))
            g_string_append_c(out, '-');
        return !same(digits->str, "-0") && append_shifted(out, digits->str + 1, -shift);
    }
    if (!g_ascii_isdigit(digits->str[digits->str[0] == '.']))
        return false;
    const char *suffix = append_shifted_integer(out, digits->str, shift);
    suffix = suffix ? suffix : append_shifted_real(out, digits->str, shift);
    for (const char *at = suffix; at && *at; at++) {
        if (!g_ascii_isalnum(*at))
            return false;
    }
    return suffix && g_string_append(out, suffix);
}

static bool append_template(GString *out, const char *template, const Match *match, guint depth);

static bool append_word(GString *out, const char *name, const Match *match, guint depth)
{
    const json_t *language = match->source->language->data;
    if (same(name, "default") && json_object_get(language, "defaults"))
        return g_string_append(out, TEMPLATE_DEFAULT);
    const char *word = language_text_at(json_object_get(language, "words"), name);
    return word && depth < DEEPEST_WORD && append_template(out, word, match, depth + 1);
}

static bool append_field(GString *out, char *name, const Match *match, guint depth)
{
    int shift = g_str_has_suffix(name, "+1") - g_str_has_suffix(name, "-1");
    if (shift)
        name[strlen(name) - 2] = '\0';
    Span span;
    if (!match_span(match, name, &span))
        return !shift && append_word(out, name, match, depth);
    g_autofree char *text = g_strndup(match->source->text + span.start, span.end - span.start);
    return shift ? append_shifted(out, g_strstrip(text), shift) : !!g_string_append(out, text);
}

static bool append_template(GString *out, const char *template, const Match *match, guint depth)
{
    for (const char *at = template; *at; at++) {
        const char *end = at[0] == '$' && at[1] == '{' ? strchr(at, '}') : NULL;
        g_autofree char *name = end ? g_strndup(at + 2, end - at - 2) : NULL;
        if (!name)
            g_string_append_c(out, *at);
        else if (append_field(out, name, match, depth))
            at = end;
        else
            return false;
    }
    return true;
}

char *template_expand(const char *template, const Match *match)
{
    GString *out = g_string_new(NULL);
    bool applies = append_template(out, template, match, 0);
    return g_string_free(out, !applies);
}
