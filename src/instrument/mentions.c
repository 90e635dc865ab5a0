#include "instrument/mentions.h"

#define QUOTED "\"(?:\\\\.|[^\"\\\\])*\"|'(?:\\\\.|[^'\\\\])*'|`[^`]*`"
#define LABEL_IN_CODE                                                                              \
    "(?:" QUOTED                                                                                   \
    ")(*SKIP)(*FAIL)|\\b(?:goto|break|continue)\\s+%s\\b|(?:\\A|[;{}:])\\s*%s(?=\\s*:(?![:=]))"

typedef enum {
    MENTION_LOCAL,     /* declares a name that minds losing a use */
    MENTION_QUALIFIER, /* may use an import */
    MENTION_KNOWN,     /* declares a name that is no import */
    MENTION_LABEL,     /* declares one, or jumps there */
} Kind;

typedef struct {
    Kind kind;
    Span span;
    const char *name; /* interned */
} Mention;

Query *mentions_query(const Language *language)
{
    const char *patterns = json_text_at(json_object_get(language->data, "switches"), "mentions");
    if (!patterns)
        return NULL;
    Query *query = query_new(language->grammar);
    query_add(query, patterns, NULL);
    g_autoptr(GError) error = NULL;
    query_compile(query, language->name, &error);
    g_assert_no_error(error);
    return query;
}

static void on_match(Match *match, void *data)
{
    const char *kinds[] = {"local", "qualifier", "known", "label"};
    for (Kind kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        Mention mention = {.kind = kind};
        if (!match_span(match, kinds[kind], &mention.span))
            continue;
        g_autofree char *name = g_strndup(match->source->text + mention.span.start,
                                          mention.span.end - mention.span.start);
        mention.name = g_intern_string(name);
        g_array_append_val((GArray *)data, mention);
    }
}

GArray *mentions_find(const Query *query, const Source *source)
{
    GArray *mentions = array_of(Mention);
    g_autoptr(TSTree) tree = query ? syntax_parse(source, source->language->grammar) : NULL;
    if (tree)
        query_run(query, source, ts_tree_root_node(tree), on_match, mentions);
    return mentions;
}

static bool is_in_name(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte & 0x80;
}

/* Adds the interned names in a text to the set, or takes them out. Those of members do not count.
 */
static void collect_names(GHashTable *names, const char *text, gsize length, bool adds)
{
    for (gsize start = 0, end = 0; start < length; start = ++end) {
        while (end < length && is_in_name(text[end]))
            end++;
        g_autofree char *name = g_strndup(text + start, end - start);
        if (adds)
            g_hash_table_add(names, (gpointer)g_intern_string(name));
        else if (!start || text[start - 1] != '.')
            g_hash_table_remove(names, g_intern_string(name));
    }
}

Span mentions_least_host(const GArray *mentions, const Edit *edit, Span unit)
{
    Span least = {edit->start, edit->end};
    if (!mentions->len)
        return least;
    g_autoptr(GHashTable) dropped = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) imports = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) safe = g_hash_table_new(NULL, NULL);
    collect_names(dropped, edit->source->text + edit->start, edit->end - edit->start, true);
    collect_names(dropped, edit->replacement, strlen(edit->replacement), false);
    for (guint i = 0; i < mentions->len; i++) {
        const Mention *each = &g_array_index(mentions, Mention, i);
        if (!g_hash_table_contains(dropped, each->name))
            continue;
        bool is_within = edit->start <= each->span.start && each->span.end <= edit->end;
        bool is_near = unit.start <= each->span.start && each->span.end <= unit.end;
        if (each->kind == MENTION_LABEL)
            continue;
        if (each->kind == MENTION_LOCAL && is_near)
            least.start = MIN(least.start, each->span.start);
        if (each->kind == MENTION_QUALIFIER || is_near)
            g_hash_table_add(each->kind == MENTION_QUALIFIER && is_within ? imports : safe,
                             (gpointer)each->name);
    }
    g_autoptr(GList) names = g_hash_table_get_keys(imports);
    for (const GList *name = names; name; name = name->next) {
        if (!g_hash_table_contains(safe, name->data))
            return (Span){0, edit->source->length};
    }
    return least;
}

static bool lies_in(Span inner, Span outer)
{
    return outer.start <= inner.start && inner.end <= outer.end;
}

/* The set of the interned labels that a span declares. */
static GHashTable *labels_in(const GArray *mentions, const Source *source, Span span)
{
    GHashTable *labels = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < mentions->len; i++) {
        const Mention *each = &g_array_index(mentions, Mention, i);
        const char *after = source->text + each->span.end;
        if (each->kind == MENTION_LABEL && lies_in(each->span, span) &&
            after[strspn(after, " \t")] == ':')
            g_hash_table_add(labels, (gpointer)each->name);
    }
    return labels;
}

Span mentions_with_jumps(const GArray *mentions, const Source *source, const Host *host)
{
    g_autoptr(GHashTable) labels = labels_in(mentions, source, host->span);
    Span span = host->span;
    for (guint i = 0; g_hash_table_size(labels) && i < mentions->len; i++) {
        const Mention *each = &g_array_index(mentions, Mention, i);
        if (each->kind == MENTION_LABEL && lies_in(each->span, host->unit) &&
            g_hash_table_contains(labels, each->name))
            span = (Span){MIN(span.start, each->span.start), MAX(span.end, each->span.end)};
    }
    return span;
}

char *mentions_rename_labels(const GArray *mentions, const Source *source, const Host *host,
                             char *copy, guint number)
{
    g_autoptr(GHashTable) labels = labels_in(mentions, source, host->span);
    g_autoptr(GList) names = g_hash_table_get_keys(labels);
    g_autofree char *renamed = g_strdup_printf("\\0_sabot%u", number);
    for (const GList *name = names; name; name = name->next) {
        g_autofree char *pattern =
            g_strdup_printf(LABEL_IN_CODE, (char *)name->data, (char *)name->data);
        g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
        g_autofree char *before = copy;
        copy = g_regex_replace(regex, before, -1, 0, renamed, 0, NULL);
    }
    return copy;
}
