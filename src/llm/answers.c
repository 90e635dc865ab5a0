#include "llm/answers.h"

char *answer_in_style(const Source *source, const char *text)
{
    GString *own = g_string_new(text);
    g_string_replace(own, "\r\n", "\n", 0);
    if (strstr(source->text, "\r\n"))
        g_string_replace(own, "\n", "\r\n", 0);
    return g_string_free(own, FALSE);
}

bool answer_find(const Source *source, Span within, const char *quote, Span *found)
{
    g_autofree char *own = answer_in_style(source, quote);
    gsize length = strlen(own);
    const char *end = source->text + within.end;
    const char *at =
        length ? memmem(source->text + within.start, within.end - within.start, own, length) : NULL;
    if (!at || memmem(at + 1, end - at - 1, own, length))
        return false;
    *found = (Span){at - source->text, at - source->text + length};
    return true;
}
