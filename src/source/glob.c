#include "source/glob.h"

/* Returns the closing bracket, or NULL if `open` begins no set. */
static const char *append_set(GString *regex, const char *open)
{
    bool negated = open[1] == '!' || open[1] == '^';
    const char *first = open + 1 + negated;
    const char *close = *first ? strchr(first + 1, ']') : NULL;
    if (!close)
        return NULL;
    g_string_append(regex, negated ? "(?!/)[^" : "[");
    for (const char *at = first; at < close; at++)
        g_string_append_printf(regex, strchr("\\[]^", *at) ? "\\%c" : "%c", *at);
    g_string_append_c(regex, ']');
    return close;
}

static bool append_glob(GString *regex, const char *glob)
{
    int braces = 0;
    for (const char *at = g_str_has_prefix(glob, "./") ? glob + 2 : glob; *at; at++) {
        if (g_str_has_prefix(at, "**")) {
            bool folders = at[2] == '/';
            g_string_append(regex, folders ? "(?:.*/)?" : ".*");
            at += 1 + folders;
        } else if (*at == '*' || *at == '?') {
            g_string_append(regex, *at == '*' ? "[^/]*" : "[^/]");
        } else if (*at == '[') {
            at = append_set(regex, at);
            if (!at)
                return false;
        } else if (*at == '{' || (braces && *at == '}')) {
            braces += *at == '{' ? 1 : -1;
            g_string_append(regex, *at == '{' ? "(?:" : ")");
        } else if (braces && *at == ',') {
            g_string_append_c(regex, '|');
        } else if (*at != '/' || at[1]) {
            g_string_append_printf(regex, g_ascii_ispunct(*at) ? "\\%c" : "%c", *at);
        }
    }
    return braces == 0;
}

GRegex *glob_compile(const char *const *globs, GError **error)
{
    g_autoptr(GString) regex = g_string_new("^(?:(?!)");
    FOR_EACH_STRING (glob, globs) {
        g_string_append_c(regex, '|');
        if (!append_glob(regex, glob)) {
            fail(error, FAULT_USAGE, "the glob '%s' has a bracket that is never closed", glob);
            return NULL;
        }
    }
    g_string_append(regex, ")(?:/|\\z)");
    return g_regex_new(regex->str, G_REGEX_DOTALL, 0, error);
}

bool glob_matches(const GRegex *glob, const char *path)
{
    g_autofree char *valid = g_utf8_make_valid(path, -1);
    return g_regex_match(glob, valid, 0, NULL);
}
