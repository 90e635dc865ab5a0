#include "morph/operations.h"

#include "morph/scopes.h"

#define SUFFIX "_mt"
#define COMMENT "This comment changes nothing."
#define NAME_PART "[\\w$\\x80-\\xff]"
#define DOCUMENTED_PARAMETER "@param\\s+(?:\\{.*\\}\\s+)?\\[?(" NAME_PART "+)"
#define LINE_BREAKS "\r\n"

typedef struct {
    const Guide *guide;
    const Source *source;
    guint wanted;
    Scopes *scopes;
    GPtrArray *variants;
    GArray *edits; /* of the variant that is being made */
} Work;

static bool wants(const Work *work, Operation operation)
{
    return work->wanted & (1U << operation);
}

/* Takes `replacement`. */
static void add_edit(Work *work, Span span, char *replacement)
{
    g_array_append_vals(work->edits, &(Edit){work->source, span.start, span.end, replacement}, 1);
}

static void add_variant(Work *work, Operation operation, const char *before, const char *after)
{
    g_ptr_array_add(work->variants, variant_new(operation, work->edits, before, after));
    g_array_set_size(work->edits, 0);
}

static char *text_at(const Work *work, Span span)
{
    return g_strndup(work->source->text + span.start, span.end - span.start);
}

static bool matches(const Work *work, const GRegex *regex, Span span)
{
    return regex && g_regex_match_full(regex, work->source->text + span.start,
                                       span.end - span.start, 0, 0, NULL, NULL);
}

static guint line_start_at(const Work *work, guint offset)
{
    return source_line_start(work->source, source_line_of(work->source, offset));
}

/* The line break and the indentation before code that begins its line, as a new string; or NULL. */
static char *lead_of(const Work *work, guint offset)
{
    const char *text = work->source->text;
    guint start = line_start_at(work, offset);
    if (start == 0 || start + strspn(text + start, " \t") != offset)
        return NULL;
    bool is_pair = start > 1 && g_str_has_prefix(text + start - 2, LINE_BREAKS);
    return text_at(work, (Span){start - 1 - is_pair, offset});
}

static bool capture_code(const Match *match, const char *name, Span *span)
{
    const Capture *capture = match_capture(match, name);
    return capture && !ts_node_is_extra(capture->node) && match_span(match, name, span);
}

static bool may_negate(const Work *work, Span condition)
{
    return !matches(work, work->guide->unsure_condition, condition);
}

/* `key` names the guide's text that opens the negation. */
static void negate(Work *work, Span condition, const char *key)
{
    const char *opening = json_text_at(work->guide->data, key);
    bool would_fuse = g_ascii_isalpha(work->source->text[condition.start - 1]);
    GString *text = g_string_new(would_fuse ? " " : "");
    g_string_append_len(g_string_append(text, opening), work->source->text + condition.start,
                        condition.end - condition.start);
    for (const char *at = opening; (at = strchr(at, '(')); at++)
        g_string_append_c(text, ')');
    add_edit(work, condition, g_string_free(text, FALSE));
}

/* Without braces, an `else` could join another `if`. */
static char *in_braces(const Work *work, Span branch)
{
    g_autofree char *text = text_at(work, branch);
    return text[0] == '{' ? g_steal_pointer(&text) : g_strdup_printf("{ %s }", text);
}

/* `other` is empty for an `if` without `else`. */
static void flip_braces(Work *work, Span condition, Span then, Span other)
{
    g_autofree char *first = in_braces(work, then);
    negate(work, condition, "negation");
    add_edit(work, then, other.end ? in_braces(work, other) : g_strconcat("{} else ", first, NULL));
    if (other.end)
        add_edit(work, other, g_steal_pointer(&first));
}

static Span to_line_end(const Work *work, Span span)
{
    return (Span){span.start, span.end + strcspn(work->source->text + span.end, LINE_BREAKS)};
}

static void flip_indented(Work *work, Span condition, Span then, Span other)
{
    g_autofree char *lead = lead_of(work, then.start);
    g_autofree char *other_lead = other.end ? lead_of(work, other.start) : NULL;
    guint start = line_start_at(work, condition.start);
    if (!lead || (other.end && !same(lead, other_lead)))
        return;
    then = to_line_end(work, then);
    negate(work, condition, "negation");
    if (other.end) {
        add_edit(work, then, text_at(work, to_line_end(work, other)));
        add_edit(work, to_line_end(work, other), text_at(work, then));
        return;
    }
    const char *line = work->source->text + start;
    add_edit(work, (Span){then.start, then.start},
             g_strdup_printf("pass%.*s%.*selse:%s", (int)strspn(lead, LINE_BREAKS), lead,
                             (int)strspn(line, " \t"), line, lead));
}

static void flip(Work *work, const Match *match, Span condition)
{
    Span then;
    Span other = {0};
    if (!capture_code(match, "then", &then) ||
        (match_capture(match, "else") && !capture_code(match, "else", &other)))
        return;
    guint line = source_line_of(work->source, condition.start);
    Span whole = {source_line_start(work->source, MAX(line, 2) - 1), MAX(then.end, other.end)};
    if (matches(work, work->guide->directive, whole) ||
        matches(work, work->guide->unsure_sequel, (Span){whole.end, work->source->length}))
        return;
    bool is_indented = json_object_get(work->guide->data, "is_indented");
    (is_indented ? flip_indented : flip_braces)(work, condition, then, other);
    if (work->edits->len)
        add_variant(work, OPERATION_FLIP_IF, "if", "if_negated_swapped");
}

/* Not below another comment, which may speak of the next line. */
static void insert_comment(Work *work, Span statement)
{
    const char *text = work->source->text;
    const char *comment = work->source->language->comment;
    g_autofree char *lead = lead_of(work, statement.start);
    if (!lead)
        return;
    guint end = statement.start - strlen(lead);
    g_autofree char *above = text_at(work, (Span){line_start_at(work, end), end});
    if (strstr(above, comment) || strstr(above, "*/") || (end > 0 && text[end - 1] == '\\'))
        return;
    add_edit(work, (Span){statement.start, statement.start},
             g_strdup_printf("%s " COMMENT "%s", comment, lead));
    add_variant(work, OPERATION_INSERT_COMMENT, "comment", "comment_inserted");
}

static void on_match(Match *match, void *data)
{
    Work *work = data;
    Span span;
    scopes_note(work->scopes, match);
    if (wants(work, OPERATION_INSERT_COMMENT) && capture_code(match, "statement", &span))
        insert_comment(work, span);
    if (wants(work, OPERATION_FLIP_IF) && capture_code(match, "condition", &span) &&
        may_negate(work, span))
        flip(work, match, span);
    if (wants(work, OPERATION_DOUBLE_NEGATE_IF) && capture_code(match, "test", &span) &&
        may_negate(work, span)) {
        negate(work, span, "double_negation");
        add_variant(work, OPERATION_DOUBLE_NEGATE_IF, "if", "if_double_negated");
    }
}

static GHashTable *find_taken_names(const Source *source)
{
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRegex) regex = g_regex_new("[\\w\\x80-\\xff]++", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, strstr(source->text, SUFFIX) ? source->text : "", 0, &match);
         g_match_info_matches(match); g_match_info_next(match, NULL))
        g_hash_table_add(names, g_match_info_fetch(match, 0));
    return names;
}

/* One that stands nowhere in the file. A `$` may begin a name or only lead to it. */
static char *new_name(const char *name, GHashTable *taken)
{
    char *candidate = g_strconcat(name, SUFFIX, NULL);
    gsize skipped = strrchr(name, '$') ? strrchr(name, '$') + 1 - name : 0;
    for (guint number = 2; g_hash_table_contains(taken, candidate + skipped); number++) {
        g_free(candidate);
        candidate = g_strdup_printf("%s" SUFFIX "%u", name, number);
    }
    return candidate;
}

/* Compilers can check the `@param` in the comment above a function. */
static void rename_in_comment(Work *work, const GRegex *tag, const Variable *variable,
                              const char *name)
{
    const char *text = work->source->text;
    guint end = line_start_at(work, variable->scope_start);
    while (end > 0 && g_ascii_isspace(text[end - 1]))
        end--;
    guint start = end >= 2 && g_str_has_prefix(text + end - 2, "*/") ? end - 2 : end;
    while (start < end && start > 0 && !g_str_has_prefix(text + start, "/*"))
        start--;
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match_full(tag, text, end, (int)start, 0, &match, NULL);
         g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *found = g_match_info_fetch(match, 1);
        int from;
        int to;
        g_match_info_fetch_pos(match, 1, &from, &to);
        if (same(found, variable->name))
            add_edit(work, (Span){from, to}, g_strdup(name));
    }
}

static void rename_all(Work *work, TSNode root)
{
    g_autoptr(GPtrArray) variables = scopes_resolve(work->scopes, root);
    g_autoptr(GHashTable) taken = find_taken_names(work->source);
    g_autoptr(GRegex) tag = g_regex_new(DOCUMENTED_PARAMETER, G_REGEX_RAW, 0, NULL);
    FOR_EACH (const Variable, variable, variables) {
        Operation operation =
            variable->is_parameter ? OPERATION_RENAME_PARAM : OPERATION_RENAME_LOCAL;
        if (!wants(work, operation))
            continue;
        g_autofree char *name = new_name(variable->name, taken);
        if (variable->is_parameter)
            rename_in_comment(work, tag, variable, name);
        for (guint i = 0; i < variable->mentions->len; i++) {
            Mention mention = g_array_index(variable->mentions, Mention, i);
            add_edit(work, mention.span,
                     mention.is_shorthand ? g_strconcat(variable->name, ": ", name, NULL)
                                          : g_strdup(name));
        }
        add_variant(work, operation, variable->name, name);
    }
}

static int compare_variants(gconstpointer first, gconstpointer second)
{
    const Mutant *a = (*(const Variant *const *)first)->mutant;
    const Mutant *b = (*(const Variant *const *)second)->mutant;
    int order = COMPARE(a->edits->start, b->edits->start);
    return order ? order : strcmp(a->op->name, b->op->name);
}

GPtrArray *operations_apply(const Guide *guide, const Source *source, guint wanted, GError **error)
{
    g_autoptr(TSTree) tree = syntax_parse(source, source->language->grammar);
    g_autoptr(GArray) errors = array_of(Span);
    syntax_find_errors(ts_tree_root_node(tree), errors);
    if (errors->len) {
        fail(error, FAULT_USAGE, "%s:%u does not parse", source->path,
             source_line_of(source, MIN(g_array_index(errors, Span, 0).start, source->length)));
        return NULL;
    }
    g_autoptr(Scopes) scopes = scopes_new(guide, source);
    g_autoptr(GArray) edits = array_of(Edit);
    Work work = {
        guide, source, wanted, scopes, g_ptr_array_new_with_free_func((GDestroyNotify)variant_free),
        edits};
    guide_run(guide, source, ts_tree_root_node(tree), on_match, &work);
    rename_all(&work, ts_tree_root_node(tree));
    g_ptr_array_sort(work.variants, compare_variants);
    g_autoptr(GHashTable) occurrences =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Variant, variant, work.variants)
        mutant_assign_id(variant->mutant, occurrences);
    return work.variants;
}
