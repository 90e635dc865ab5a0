#include "mutate/match.h"

void match_add(Match *match, Capture capture)
{
    if (match->count < MOST_CAPTURES)
        match->captures[match->count++] = capture;
}

static Capture *capture_named(const Match *match, const char *name, size_t length)
{
    for (guint i = match->count; i-- > 0;) {
        const char *own = match->captures[i].name;
        if (own[0] == name[0] && strncmp(own, name, length) == 0 && !own[length])
            return (Capture *)&match->captures[i];
    }
    return NULL;
}

Capture *match_capture(const Match *match, const char *name)
{
    return capture_named(match, name, strlen(name));
}

static bool child_span(const Source *source, TSNode parent, guint64 place, Span *span)
{
    for (guint i = 0; !ts_node_is_null(parent) && i < ts_node_named_child_count(parent); i++) {
        TSNode child = ts_node_named_child(parent, i);
        if (!ts_node_is_extra(child) && --place == 0) {
            *span = syntax_span(source, child);
            return true;
        }
    }
    return false;
}

bool match_span(const Match *match, const char *name, Span *span)
{
    size_t length = strcspn(name, ".");
    const Capture *capture = capture_named(match, name, length);
    if (capture && name[length])
        return child_span(match->source, capture->node,
                          g_ascii_strtoull(name + length + 1, NULL, 10), span);
    if (capture)
        *span = capture->span;
    return capture != NULL;
}

Finder *finder_new(const char *pattern, GError **error)
{
    g_autoptr(GError) cause = NULL;
    GRegex *regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, &cause);
    if (!regex) {
        fail(error, FAULT_USAGE, "%s", cause->message);
        return NULL;
    }
    g_autoptr(GStrvBuilder) groups = g_strv_builder_new();
    for (const char *at = pattern; (at = strstr(at, "(?<"));) {
        at += strlen("(?<");
        g_autofree char *name = g_strndup(at, strcspn(at, ">"));
        if (g_regex_get_string_number(regex, name) > 0)
            g_strv_builder_add(groups, name);
    }
    Finder *finder = g_new(Finder, 1);
    *finder = (Finder){regex, g_strv_builder_end(groups)};
    return finder;
}

void finder_free(Finder *finder)
{
    g_regex_unref(finder->regex);
    g_strfreev(finder->groups);
    g_free(finder);
}

bool finder_next(const Finder *finder, Span span, guint *from, Match *match, Span *found)
{
    g_autoptr(GMatchInfo) info = NULL;
    int start;
    int end;
    if (*from > span.end ||
        !g_regex_match_full(finder->regex, match->source->text + span.start, span.end - span.start,
                            (int)(*from - span.start), 0, &info, NULL))
        return false;
    FOR_EACH_STRING (group, finder->groups) {
        if (g_match_info_fetch_named_pos(info, group, &start, &end) && start >= 0)
            match_add(match, (Capture){.name = group, {span.start + start, span.start + end}});
    }
    g_match_info_fetch_pos(info, 0, &start, &end);
    *found = (Span){span.start + start, span.start + end};
    *from = found->end + (start == end);
    return true;
}
