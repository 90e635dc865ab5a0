#include "mutate/query.h"

typedef enum {
    TEST_TEXT,
    TEST_REGEX,
    TEST_KIND,
    TEST_TWIN, /* has the text of another capture */
} Test;

typedef struct {
    Test test;
    bool negated;
    guint capture, other;
    GStrv values;
    GRegex *regex;
} Predicate;

typedef struct {
    guint offset; /* where it begins in the query's text */
    const void *tag;
    const char *origin;
} Part;

typedef struct {
    const void *tag;
    GArray *predicates;
} Pattern;

struct Query {
    const TSLanguage *grammar;
    GString *text;
    GArray *parts;
    const char *origin;
    TSQuery *compiled;
    GArray *patterns;
};

static void predicate_clear(gpointer data)
{
    Predicate *predicate = data;
    g_strfreev(predicate->values);
    g_clear_pointer(&predicate->regex, g_regex_unref);
}

static void pattern_clear(gpointer pattern)
{
    g_array_unref(((Pattern *)pattern)->predicates);
}

Query *query_new(const TSLanguage *grammar)
{
    Query *query = g_new0(Query, 1);
    query->grammar = grammar;
    query->text = g_string_new(NULL);
    query->parts = array_of(Part);
    query->patterns = array_of(Pattern);
    g_array_set_clear_func(query->patterns, pattern_clear);
    return query;
}

void query_free(Query *query)
{
    g_string_free(query->text, TRUE);
    g_array_unref(query->parts);
    g_array_unref(query->patterns);
    g_clear_pointer(&query->compiled, ts_query_delete);
    g_free(query);
}

void query_add(Query *query, const char *patterns, const void *tag)
{
    Part part = {query->text->len, tag, query->origin};
    g_array_append_val(query->parts, part);
    g_string_append_printf(query->text, "%s\n", patterns);
}

void query_name_origin(Query *query, const char *origin)
{
    query->origin = origin;
}

static const Part *part_at(const Query *query, guint offset)
{
    guint i = query->parts->len - 1;
    while (g_array_index(query->parts, Part, i).offset > offset)
        i--;
    return &g_array_index(query->parts, Part, i);
}

static const char *step_text(const Query *query, const TSQueryPredicateStep *step)
{
    uint32_t length;
    return step->type == TSQueryPredicateStepTypeString
               ? ts_query_string_value_for_id(query->compiled, step->value_id, &length)
               : NULL;
}

static bool read_predicate(const Query *query, const TSQueryPredicateStep *steps, guint count,
                           Predicate *predicate, GError **error)
{
    const char *name = step_text(query, steps);
    predicate->values = g_new0(char *, count);
    for (guint i = 2; i < count && step_text(query, &steps[i]); i++)
        predicate->values[i - 2] = g_strdup(step_text(query, &steps[i]));
    predicate->negated = g_str_has_prefix(name, "not-");
    const char *test = name + (predicate->negated ? strlen("not-") : 0);
    bool is_twin = count == 3 && !predicate->values[0] && same(test, "eq?");
    if (count < 3 || steps[1].type != TSQueryPredicateStepTypeCapture ||
        (!is_twin && g_strv_length(predicate->values) != count - 2))
        return fail(error, FAULT_USAGE, "#%s takes a capture, then strings", name);
    predicate->capture = steps[1].value_id;
    predicate->other = steps[2].value_id;
    if (same(test, "match?")) {
        predicate->test = TEST_REGEX;
        predicate->regex =
            g_regex_new(predicate->values[0], G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, error);
        return predicate->regex != NULL;
    }
    predicate->test = is_twin ? TEST_TWIN : same(test, "kind-of?") ? TEST_KIND : TEST_TEXT;
    return same(test, "kind-of?") || same(test, "eq?") || same(test, "any-of?") ||
           fail(error, FAULT_USAGE, "unknown predicate #%s", name);
}

static bool read_pattern(Query *query, guint index, GError **error)
{
    const Part *part = part_at(query, ts_query_start_byte_for_pattern(query->compiled, index));
    Pattern pattern = {part->tag, g_array_new(FALSE, TRUE, sizeof(Predicate))};
    g_array_set_clear_func(pattern.predicates, predicate_clear);
    g_array_append_val(query->patterns, pattern);
    uint32_t count;
    const TSQueryPredicateStep *steps =
        ts_query_predicates_for_pattern(query->compiled, index, &count);
    for (guint first = 0, i = 0; i < count; i++) {
        if (steps[i].type != TSQueryPredicateStepTypeDone)
            continue;
        Predicate predicate = {0};
        bool understood = read_predicate(query, steps + first, i - first, &predicate, error);
        g_array_append_val(pattern.predicates, predicate);
        if (!understood) {
            g_prefix_error(error, "%s: ", part->origin ? part->origin : "built-in rule");
            return false;
        }
        first = i + 1;
    }
    return true;
}

bool query_compile(Query *query, const char *language, GError **error)
{
    uint32_t offset;
    TSQueryError kind;
    query->compiled =
        ts_query_new(query->grammar, query->text->str, query->text->len, &offset, &kind);
    if (!query->compiled) {
        const char *rest = query->text->str + offset;
        const char *origin = part_at(query, offset)->origin;
        return fail(error, FAULT_USAGE, "%s: the grammar of %s allows no query at: %.*s",
                    origin ? origin : "built-in rule", language, (int)strcspn(rest, "\n"), rest);
    }
    for (guint i = 0; i < ts_query_pattern_count(query->compiled); i++) {
        if (!read_pattern(query, i, error))
            return false;
    }
    return true;
}

static bool node_passes(const Predicate *predicate, const Source *source, const TSQueryMatch *raw,
                        TSNode node)
{
    if (predicate->test == TEST_KIND)
        return g_strv_contains((const char *const *)predicate->values, ts_node_type(node));
    Span span = syntax_span(source, node);
    const char *text = source->text + span.start;
    guint length = span.end - span.start;
    if (predicate->test == TEST_REGEX)
        return g_regex_match_full(predicate->regex, text, length, 0, 0, NULL, NULL);
    for (guint i = 0; predicate->test == TEST_TWIN && i < raw->capture_count; i++) {
        Span other = syntax_span(source, raw->captures[i].node);
        if (raw->captures[i].index == predicate->other && other.end - other.start == length &&
            memcmp(source->text + other.start, text, length) == 0)
            return true;
    }
    FOR_EACH_STRING (value, predicate->values) {
        if (strlen(value) == length && memcmp(value, text, length) == 0)
            return true;
    }
    return false;
}

static bool match_passes(const Pattern *pattern, const Source *source, const TSQueryMatch *raw)
{
    for (guint i = 0; i < pattern->predicates->len; i++) {
        const Predicate *predicate = &g_array_index(pattern->predicates, Predicate, i);
        for (guint j = 0; j < raw->capture_count; j++) {
            const TSQueryCapture *capture = &raw->captures[j];
            if (capture->index == predicate->capture &&
                node_passes(predicate, source, raw, capture->node) == predicate->negated)
                return false;
        }
    }
    return true;
}

static void add_captures(const Query *query, const TSQueryMatch *raw, Match *match)
{
    for (guint i = 0; i < raw->capture_count; i++) {
        uint32_t length;
        TSNode node = raw->captures[i].node;
        const char *name =
            ts_query_capture_name_for_id(query->compiled, raw->captures[i].index, &length);
        Span span = syntax_span(match->source, node);
        Capture *known = match_capture(match, name);
        if (known)
            known->span =
                (Span){MIN(known->span.start, span.start), MAX(known->span.end, span.end)};
        else
            match_add(match, (Capture){name, span, node});
    }
}

void query_run(const Query *query, const Source *source, TSNode root,
               void (*visit)(Match *match, void *data), void *data)
{
    TSQueryCursor *cursor = ts_query_cursor_new();
    Match match = {.source = source};
    ts_query_cursor_exec(cursor, query->compiled, root);
    for (TSQueryMatch raw; ts_query_cursor_next_match(cursor, &raw);) {
        const Pattern *pattern = &g_array_index(query->patterns, Pattern, raw.pattern_index);
        if (!match_passes(pattern, source, &raw))
            continue;
        match.tag = pattern->tag;
        match.count = 0;
        add_captures(query, &raw, &match);
        visit(&match, data);
    }
    ts_query_cursor_delete(cursor);
}
