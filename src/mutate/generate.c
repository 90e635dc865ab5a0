#include "mutate/generate.h"

#include "mutate/language.h"
#include "mutate/template.h"

typedef struct {
    Span span;
    char *replacement;
    const Rule *rule;
    guint rank; /* of two equal edits, the one from the earlier rule stays */
} Proposal;

typedef struct {
    Span span, name;
    const char *qualified_name; /* interned */
} Definition;

typedef struct {
    const Source *source;
    GArray *proposals, *definitions, *skipped;
} Findings;

static bool text_is(const Source *source, Span span, const char *text)
{
    return strlen(text) == span.end - span.start &&
           memcmp(source->text + span.start, text, span.end - span.start) == 0;
}

/* An item of a list leaves with the separator after it or, if it is the last, the one before. */
static Span with_separator(const Source *source, Span span, const char *separator)
{
    const char *text = source->text;
    guint after = span.end + strspn(text + span.end, " \t\r\n");
    if (g_str_has_prefix(text + after, separator)) {
        after += strlen(separator);
        return (Span){span.start, after + strspn(text + after, " \t")};
    }
    guint before = span.start;
    while (before > 0 && (text[before - 1] == ' ' || text[before - 1] == '\t'))
        before--;
    if (before >= strlen(separator) &&
        g_str_has_prefix(text + before - strlen(separator), separator))
        span.start = before - strlen(separator);
    return span;
}

static bool is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

/* `if(x)` must become `if True`, not `ifTrue`. Takes `replacement`. */
static char *kept_apart(const Source *source, Span span, char *replacement)
{
    const char *text = source->text;
    size_t length = strlen(replacement);
    bool left = length && span.start > 0 && is_word_character(text[span.start - 1]) &&
                is_word_character(replacement[0]) && !is_word_character(text[span.start]);
    bool right =
        length && is_word_character(text[span.end]) && is_word_character(replacement[length - 1]);
    if (!left && !right)
        return replacement;
    g_autofree char *joined = replacement;
    return g_strconcat(left ? " " : "", joined, right ? " " : "", NULL);
}

static void propose(Findings *findings, const Match *match, Span span, const json_t *templates)
{
    size_t count = json_is_string(templates) ? 1 : json_array_size(templates);
    for (size_t i = 0; i < count; i++) {
        const json_t *template =
            json_is_string(templates) ? templates : json_array_get(templates, i);
        g_autofree char *replacement = template_expand(json_string_value(template), match);
        if (!replacement || text_is(findings->source, span, replacement))
            continue;
        Proposal proposal = {span,
                             kept_apart(findings->source, span, g_steal_pointer(&replacement)),
                             match->tag, (guint)match->raw->pattern_index << 8 | i};
        g_array_append_val(findings->proposals, proposal);
    }
}

static void apply_rule(Findings *findings, const Match *match, Span site)
{
    const Rule *rule = match->tag;
    Span from;
    if (match_span(match, "from", &from))
        site.start = from.start;
    if (site.start >= site.end)
        return;
    if (rule->separator)
        site = with_separator(findings->source, site, rule->separator);
    propose(findings, match, site, rule->replacements);
    if (rule->swaps) {
        g_autofree char *text =
            g_strndup(findings->source->text + site.start, site.end - site.start);
        propose(findings, match, site, json_object_get(rule->swaps, text));
    }
}

static void on_match(const Match *match, void *data)
{
    Findings *findings = data;
    Span span;
    Definition definition = {0};
    if (match->tag && match_span(match, "site", &span))
        apply_rule(findings, match, span);
    else if (match_span(match, "skip", &span))
        g_array_append_val(findings->skipped, span);
    else if (match_span(match, "definition", &definition.span) &&
             match_span(match, "name", &definition.name))
        g_array_append_val(findings->definitions, definition);
}

/* Outer spans come before those that they hold. */
static int compare_spans(gconstpointer first, gconstpointer second)
{
    const Span *a = first;
    const Span *b = second;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(b->end, a->end);
}

static int compare_proposals(gconstpointer first, gconstpointer second)
{
    const Proposal *a = first;
    const Proposal *b = second;
    int order = compare_spans(&a->span, &b->span);
    return order ? order : COMPARE(a->rank, b->rank);
}

/* The state of a walk over one file's proposals, in order. */
typedef struct {
    Findings *findings;
    guint next_skipped, skipped_until;
    guint next_definition;
    GPtrArray *open_definitions;
    GHashTable *occurrences;
} Sweep;

static bool is_skipped(Sweep *sweep, Span span)
{
    const GArray *skipped = sweep->findings->skipped;
    for (; sweep->next_skipped < skipped->len; sweep->next_skipped++) {
        Span next = g_array_index(skipped, Span, sweep->next_skipped);
        if (next.start > span.start)
            break;
        sweep->skipped_until = MAX(sweep->skipped_until, next.end);
    }
    return span.end <= sweep->skipped_until;
}

static const char *open_definition_at(Sweep *sweep, guint offset)
{
    GPtrArray *open = sweep->open_definitions;
    for (; open->len; g_ptr_array_remove_index(open, open->len - 1)) {
        const Definition *innermost = open->pdata[open->len - 1];
        if (innermost->span.end > offset)
            return innermost->qualified_name;
    }
    return "";
}

static const char *definition_at(Sweep *sweep, guint offset)
{
    GArray *definitions = sweep->findings->definitions;
    for (; sweep->next_definition < definitions->len; sweep->next_definition++) {
        Definition *next = &g_array_index(definitions, Definition, sweep->next_definition);
        if (next->span.start > offset)
            break;
        const char *outer = open_definition_at(sweep, next->span.start);
        g_autofree char *name = g_strdup_printf("%s%s%.*s", outer, *outer ? "." : "",
                                                (int)(next->name.end - next->name.start),
                                                sweep->findings->source->text + next->name.start);
        next->qualified_name = g_intern_string(name);
        g_ptr_array_add(sweep->open_definitions, next);
    }
    return g_intern_static_string(open_definition_at(sweep, offset));
}

static bool repeats_an_edit(const GArray *proposals, guint index)
{
    const Proposal *proposal = &g_array_index(proposals, Proposal, index);
    for (const Proposal *other = proposal; index-- > 0;) {
        other--;
        if (compare_spans(&other->span, &proposal->span) != 0)
            break;
        if (same(other->replacement, proposal->replacement))
            return true;
    }
    return false;
}

/* Line endings are left out, so that a checkout with CRLF has the same ids. */
static void hash_field(GChecksum *hash, const char *text, gsize length)
{
    for (const char *end = text + length; text < end;) {
        const char *stop = memchr(text, '\r', end - text);
        g_checksum_update(hash, (const guchar *)text, (stop ? stop : end) - text);
        text = stop ? stop + 1 : end;
    }
    g_checksum_update(hash, (const guchar *)"", 1);
}

static void assign_id(Sweep *sweep, Mutant *mutant)
{
    const Edit *edit = mutant->edits;
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    const char *fields[] = {edit->source->path, mutant->definition, mutant->operator_name,
                            edit->replacement, NULL};
    FOR_EACH_STRING (field, fields)
        hash_field(hash, field, strlen(field));
    hash_field(hash, edit->source->text + edit->start, edit->end - edit->start);

    g_autoptr(GChecksum) equals = g_checksum_copy(hash);
    const char *key = g_checksum_get_string(equals);
    guint occurrence = GPOINTER_TO_UINT(g_hash_table_lookup(sweep->occurrences, key));
    g_hash_table_insert(sweep->occurrences, g_strdup(key), GUINT_TO_POINTER(occurrence + 1));
    g_autofree char *number = g_strdup_printf("%u", occurrence);
    hash_field(hash, number, strlen(number));
    g_strlcpy(mutant->id, g_checksum_get_string(hash), sizeof mutant->id);
}

static void make_mutants(Findings *findings, GPtrArray *mutants)
{
    g_autoptr(GPtrArray) open_definitions = g_ptr_array_new();
    g_autoptr(GHashTable) occurrences =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Sweep sweep = {findings, .open_definitions = open_definitions, .occurrences = occurrences};
    g_array_sort(findings->proposals, compare_proposals);
    g_array_sort(findings->definitions, compare_spans);
    g_array_sort(findings->skipped, compare_spans);
    for (guint i = 0; i < findings->proposals->len; i++) {
        const Proposal *proposal = &g_array_index(findings->proposals, Proposal, i);
        if (is_skipped(&sweep, proposal->span) || repeats_an_edit(findings->proposals, i))
            continue;
        Mutant *mutant = mutant_new(1);
        mutant->operator_name = proposal->rule->operator_name;
        mutant->category = proposal->rule->category;
        mutant->definition = definition_at(&sweep, proposal->span.start);
        mutant->edits[0] = (Edit){findings->source, proposal->span.start, proposal->span.end,
                                  g_strdup(proposal->replacement)};
        assign_id(&sweep, mutant);
        g_ptr_array_add(mutants, mutant);
    }
}

static void proposal_clear(gpointer proposal)
{
    g_free(((Proposal *)proposal)->replacement);
}

bool generate_mutants(const Source *source, GPtrArray *mutants, guint *unparsed_line,
                      GError **error)
{
    const Query *query = language_query(source->language, error);
    if (!query)
        return false;
    g_autoptr(GArray) proposals = g_array_new(FALSE, FALSE, sizeof(Proposal));
    g_autoptr(GArray) definitions = g_array_new(FALSE, FALSE, sizeof(Definition));
    g_autoptr(GArray) skipped = g_array_new(FALSE, FALSE, sizeof(Span));
    g_array_set_clear_func(proposals, proposal_clear);
    Findings findings = {source, proposals, definitions, skipped};

    g_autoptr(TSTree) tree = syntax_parse(source, source->language->grammar);
    syntax_find_errors(ts_tree_root_node(tree), skipped);
    *unparsed_line =
        skipped->len ? source_line_of(source, g_array_index(skipped, Span, 0).start) : 0;
    query_run(query, source, ts_tree_root_node(tree), on_match, &findings);
    make_mutants(&findings, mutants);
    return true;
}
