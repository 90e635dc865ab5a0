#include "mutate/proposals.h"

#include "mutate/template.h"

#define LONGEST_SWAP 64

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

static bool would_fuse(char left, char right)
{
    return ((g_ascii_isalnum(left) || left == '_') && (g_ascii_isalnum(right) || right == '_')) ||
           (left == right && (left == '+' || left == '-')) || (left == '/' && right == '*');
}

/* `if(x)` must become `if True`, and `a-0` not `a--1`. Takes `replacement`. */
static char *kept_apart(const Source *source, Span span, char *replacement)
{
    const char *text = source->text;
    size_t length = strlen(replacement);
    bool left = length && span.start > 0 && would_fuse(text[span.start - 1], replacement[0]) &&
                !would_fuse(text[span.start - 1], text[span.start]);
    bool right = length && would_fuse(replacement[length - 1], text[span.end]) &&
                 !would_fuse(text[span.end - 1], text[span.end]);
    if (!left && !right)
        return replacement;
    g_autofree char *joined = replacement;
    return g_strconcat(left ? " " : "", joined, right ? " " : "", NULL);
}

static void propose(Findings *findings, const Rule *rule, const Match *match, Span span,
                    const json_t *templates)
{
    size_t count = json_is_string(templates) ? 1 : json_array_size(templates);
    for (size_t i = 0; i < count; i++) {
        const char *template =
            json_string_value(json_is_string(templates) ? templates : json_array_get(templates, i));
        g_autofree char *replacement = template ? template_expand(template, match) : NULL;
        if (!replacement || text_is(findings->source, span, replacement))
            continue;
        Proposal proposal = {
            span, kept_apart(findings->source, span, g_steal_pointer(&replacement)),
            rule->together ? template_expand(rule->key ? rule->key : "", match) : NULL, rule,
            findings->proposals->len};
        g_array_append_val(findings->proposals, proposal);
    }
}

static void apply_at(Findings *findings, const Rule *rule, const Match *match, Span site)
{
    Span from;
    if (match_span(match, "from", &from))
        site.start = from.start;
    if (site.start >= site.end)
        return;
    if (rule->separator)
        site = with_separator(findings->source, site, rule->separator);
    if (rule->is_filter) {
        Exemption exemption = {site, rule->op ? rule->op->name : NULL, rule->operators};
        g_array_append_val(findings->exemptions, exemption);
        return;
    }
    propose(findings, rule, match, site, rule->replacements);
    if (rule->swaps && site.end - site.start < LONGEST_SWAP) {
        char text[LONGEST_SWAP] = "";
        memcpy(text, findings->source->text + site.start, site.end - site.start);
        propose(findings, rule, match, site, json_object_get(rule->swaps, text));
    }
}

static void apply_within(Findings *findings, const Rule *rule, Match *match, Span span)
{
    guint count = match->count;
    Span found;
    for (guint from = span.start; finder_next(rule->find, span, &from, match, &found);) {
        const Capture *group = match_capture(match, "site");
        if (group && group >= match->captures + count)
            found = group->span;
        match_add(match, (Capture){.name = "site", found});
        apply_at(findings, rule, match, found);
        match->count = count;
    }
}

static bool meets_conditions(const Rule *rule, Match *match)
{
    for (guint i = 0; i < rule->conditions->len; i++) {
        const Condition *condition = &g_array_index(rule->conditions, Condition, i);
        Span span;
        bool is_met = match_span(match, condition->capture, &span) &&
                      finder_next(condition->finder, span, &(guint){span.start}, match, &span);
        if (is_met == condition->is_negated)
            return false;
    }
    return true;
}

static void apply_rule(Findings *findings, const Rule *rule, Match *match)
{
    guint count = match->count;
    Span site;
    if (meets_conditions(rule, match) &&
        (rule->at ? match_span(match, rule->at, &site)
                  : match_span(match, "site", &site) || match_span(match, "skip", &site))) {
        if (rule->at)
            match_add(match, (Capture){.name = "site", site});
        if (rule->find)
            apply_within(findings, rule, match, site);
        else
            apply_at(findings, rule, match, site);
    }
    match->count = count;
}

static void on_match(Match *match, void *data)
{
    Findings *findings = data;
    const Shape *shape = match->tag;
    const Capture *site = match_capture(match, "site");
    Definition definition = {0};
    /* A comment can stand wherever a query allows any node. */
    if (site && !ts_node_is_null(site->node) && ts_node_is_extra(site->node))
        return;
    if (shape->defines && match_span(match, "definition", &definition.span)) {
        match_span(match, "name", &definition.name);
        match_span(match, "type", &definition.type);
        g_array_append_val(findings->definitions, definition);
    }
    FOR_EACH (const Rule, rule, shape->rules)
        apply_rule(findings, rule, match);
}

int span_compare(gconstpointer first, gconstpointer second)
{
    const Span *a = first;
    const Span *b = second;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(b->end, a->end);
}

static int compare_proposals(gconstpointer first, gconstpointer second)
{
    const Proposal *a = first;
    const Proposal *b = second;
    int order = span_compare(&a->span, &b->span);
    order = order ? order : COMPARE(a->rule->rank, b->rule->rank);
    return order ? order : COMPARE(a->rank, b->rank);
}

static void proposal_clear(gpointer data)
{
    Proposal *proposal = data;
    g_free(proposal->replacement);
    g_free(proposal->key);
}

GArray *proposals_new(void)
{
    GArray *proposals = array_of(Proposal);
    g_array_set_clear_func(proposals, proposal_clear);
    return proposals;
}

static void exempt_errors(Findings *findings, TSNode root)
{
    g_autoptr(GArray) errors = array_of(Span);
    syntax_find_errors(root, errors);
    for (guint i = 0; i < errors->len; i++) {
        Exemption exemption = {.span = g_array_index(errors, Span, i)};
        g_array_append_val(findings->exemptions, exemption);
        if (i == 0)
            findings->unparsed_line = source_line_of(findings->source, exemption.span.start);
    }
}

Findings findings_gather(const Rulebook *rulebook, const Source *source, GArray *extra)
{
    Findings findings = {source,
                         proposals_new(),
                         array_of(Definition),
                         array_of(Exemption),
                         g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
                         0,
                         false};
    g_autoptr(TSTree) tree =
        rulebook->query ? syntax_parse(source, rulebook->language->grammar) : NULL;
    TSNode root = tree ? ts_tree_root_node(tree) : (TSNode){0};
    findings.is_too_deep = tree && syntax_is_too_deep(root);
    if (tree && !findings.is_too_deep) {
        exempt_errors(&findings, root);
        query_run(rulebook->query, source, root, on_match, &findings);
    }
    Match whole = {.source = source, .tag = rulebook->whole_file};
    match_add(&whole, (Capture){.name = "site", {0, source->length}});
    on_match(&whole, &findings);
    if (extra)
        g_array_append_vals(findings.proposals, extra->data, extra->len);
    if (findings.is_too_deep)
        g_array_set_size(findings.proposals, 0);
    else
        findings_add_comments(&findings, root);
    g_array_sort(findings.proposals, compare_proposals);
    g_array_sort(findings.definitions, span_compare);
    g_array_sort(findings.exemptions, span_compare);
    return findings;
}

void findings_clear(Findings *findings)
{
    g_array_unref(findings->proposals);
    g_array_unref(findings->definitions);
    g_array_unref(findings->exemptions);
    g_ptr_array_unref(findings->operator_lists);
}
