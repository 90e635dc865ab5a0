#include "base/large_json.h"

#define LIST_DEPTH 2

/* The next bracket or line break outside a string, or the end of the text. */
static const char *next_landmark(const char *at)
{
    while (*(at += strcspn(at, "[]{}\n\"")) == '"') {
        while (*(at += 1 + strcspn(at + 1, "\"\\")) == '\\' && at[1])
            at++;
        at += *at != '\0';
    }
    return at;
}

json_t *large_json_outline(const char *text, json_error_t *cause)
{
    g_autoptr(GString) outline = g_string_new(NULL);
    const char *rest = text;
    const char *item = NULL;
    bool is_list = false;
    gssize depth = 0;
    for (const char *at = text; *(at = next_landmark(at)); at++) {
        bool opens = *at == '[' || *at == '{';
        if (opens && ++depth == LIST_DEPTH) {
            is_list = *at == '[';
        } else if (opens && depth == LIST_DEPTH + 1 && is_list) {
            g_string_append_len(outline, rest, at - rest);
            rest = item = at;
        } else if (*at == '\n' && item) {
            /* So that an error is still reported on its own line. */
            g_string_append_c(outline, '\n');
        } else if (!opens && *at != '\n' && --depth == LIST_DEPTH && item) {
            rest = at + 1;
            g_string_append_printf(outline, "[%td,%td]", item - text, rest - item);
            item = NULL;
        }
    }
    /* An item that does not end leaves its list open. */
    g_string_append(outline, item ? "" : rest);
    return json_loads(outline->str, 0, cause);
}

json_t *large_json_item(const char *text, const json_t *mark)
{
    return json_is_array(mark) ? json_loadb(text + json_integer_value(json_array_get(mark, 0)),
                                            json_integer_value(json_array_get(mark, 1)), 0, NULL)
                               : NULL;
}
