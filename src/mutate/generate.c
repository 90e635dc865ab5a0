#include "mutate/generate.h"

#include "mutate/filters.h"
#include "mutate/template.h"

/* The state of a walk over one file's proposals, in order. */
typedef struct {
    const Rulebook *rulebook;
    Findings *findings;
    guint next_exemption, next_definition;
    GPtrArray *open_exemptions, *open_definitions;
    GHashTable *occurrences;
    GHashTable *results; /* see filter_reason() */
    Harvest *harvest;
} Sweep;

static bool covers(const Exemption *exemption, const Proposal *proposal)
{
    /* A comment speaks of what begins on its line, wherever that ends. */
    bool is_comment = exemption->reason && g_str_has_prefix(exemption->reason, SKIP_COMMENT);
    return (is_comment || proposal->span.end <= exemption->span.end) &&
           (!exemption->operators || !exemption->operators[0] ||
            g_strv_contains((const char *const *)exemption->operators, proposal->rule->op->name));
}

/* One without a reason comes before the others. NULL if there is none. */
static const Exemption *exemption_of(Sweep *sweep, const Proposal *proposal)
{
    GArray *all = sweep->findings->exemptions;
    GPtrArray *open = sweep->open_exemptions;
    for (; sweep->next_exemption < all->len; sweep->next_exemption++) {
        Exemption *next = &g_array_index(all, Exemption, sweep->next_exemption);
        if (next->span.start > proposal->span.start)
            break;
        g_ptr_array_add(open, next);
    }
    const Exemption *found = NULL;
    for (guint i = open->len; i-- > 0;) {
        const Exemption *exemption = open->pdata[i];
        if (exemption->span.end <= proposal->span.start)
            g_ptr_array_remove_index(open, i);
        else if ((!found || found->reason) && covers(exemption, proposal))
            found = exemption;
    }
    return found;
}

static const Definition *open_definition_at(Sweep *sweep, guint offset)
{
    static const Definition top = {{0, G_MAXUINT}, .qualified_name = ""};
    GPtrArray *open = sweep->open_definitions;
    for (; open->len; g_ptr_array_remove_index(open, open->len - 1)) {
        const Definition *innermost = open->pdata[open->len - 1];
        if (innermost->span.end > offset)
            return innermost;
    }
    return &top;
}

static char *text_of(const Source *source, Span span)
{
    return g_strndup(source->text + span.start, span.end - span.start);
}

/* The innermost one around `span`. A function that is the whole of it is only a value there. */
static const Definition *definition_of(Sweep *sweep, Span span)
{
    GArray *definitions = sweep->findings->definitions;
    for (; sweep->next_definition < definitions->len; sweep->next_definition++) {
        Definition *next = &g_array_index(definitions, Definition, sweep->next_definition);
        if (next->span.start > span.start ||
            (next->span.start == span.start && next->span.end <= span.end))
            break;
        const Definition *outer = open_definition_at(sweep, next->span.start);
        if (span_compare(&outer->span, &next->span) == 0)
            continue;
        g_autofree char *own = text_of(sweep->findings->source, next->name);
        g_autofree char *name = g_strconcat(outer->qualified_name,
                                            *outer->qualified_name && *own ? "." : "", own, NULL);
        next->qualified_name = g_intern_string(name);
        g_ptr_array_add(sweep->open_definitions, next);
    }
    return open_definition_at(sweep, span.start);
}

/* False if the definition's type has no default, or the code has that value already. */
static bool fill_in_default(const Sweep *sweep, Proposal *proposal, const Definition *definition)
{
    if (!strstr(proposal->replacement, TEMPLATE_DEFAULT))
        return true;
    const Source *source = sweep->findings->source;
    g_autofree char *type = text_of(source, definition->type);
    g_autofree char *value = rulebook_default(sweep->rulebook, type);
    if (!value)
        return false;
    GString *text = g_string_new(proposal->replacement);
    g_string_replace(text, TEMPLATE_DEFAULT, value, 0);
    g_free(proposal->replacement);
    proposal->replacement = g_string_free(text, FALSE);
    g_autofree char *original = text_of(source, proposal->span);
    return !same(original, proposal->replacement) && !(same(original, "NULL") && same(value, "0"));
}

static bool repeats_an_edit(const GArray *proposals, guint index)
{
    const Proposal *proposal = &g_array_index(proposals, Proposal, index);
    for (const Proposal *other = proposal; index-- > 0;) {
        other--;
        if (span_compare(&other->span, &proposal->span) != 0)
            break;
        if (same(other->replacement, proposal->replacement) && same(other->key, proposal->key) &&
            (!other->key || other->rule->op == proposal->rule->op))
            return true;
    }
    return false;
}

static void piece_free(gpointer data)
{
    Piece *piece = data;
    mutant_free(piece->mutant);
    g_free(piece->key);
    g_free(piece);
}

static void consider(Sweep *sweep, guint index)
{
    Proposal *proposal = &g_array_index(sweep->findings->proposals, Proposal, index);
    const Exemption *exemption = exemption_of(sweep, proposal);
    const Definition *definition = definition_of(sweep, proposal->span);
    if (proposal->rule->asks && !exemption) {
        Proposal prompt = {proposal->span, g_strdup(proposal->replacement), .rule = proposal->rule};
        g_array_append_val(sweep->harvest->prompts, prompt);
    }
    if (proposal->rule->asks || (exemption && !exemption->reason) ||
        !fill_in_default(sweep, proposal, definition) ||
        repeats_an_edit(sweep->findings->proposals, index))
        return;
    Mutant *mutant = mutant_new(1);
    mutant->op = proposal->rule->op;
    mutant->definition = definition->qualified_name;
    mutant->edits[0] = (Edit){sweep->findings->source, proposal->span.start, proposal->span.end,
                              g_strdup(proposal->replacement)};
    mutant_assign_id(mutant, sweep->occurrences);
    const char *reason = exemption       ? exemption->reason
                         : proposal->key ? NULL
                                         : filter_reason(sweep->rulebook, mutant, sweep->results);
    if (reason)
        mutant->verdict = (Verdict){.status = STATUS_IGNORED, .reason = reason};
    if (!proposal->key) {
        g_ptr_array_add(sweep->harvest->mutants, mutant);
        return;
    }
    Piece *piece = g_new(Piece, 1);
    *piece = (Piece){mutant, proposal->rule->together, g_strdup(proposal->key), definition->span};
    g_ptr_array_add(sweep->harvest->pieces, piece);
}

static Harvest sweep_findings(const Rulebook *rulebook, Findings *findings)
{
    g_autoptr(GPtrArray) open_exemptions = g_ptr_array_new();
    g_autoptr(GPtrArray) open_definitions = g_ptr_array_new();
    g_autoptr(GHashTable) occurrences =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) results = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Harvest harvest = {g_ptr_array_new(),       g_ptr_array_new_with_free_func(piece_free),
                       proposals_new(),         g_ptr_array_ref(findings->operator_lists),
                       findings->unparsed_line, findings->is_too_deep};
    Sweep sweep = {rulebook,
                   findings,
                   .open_exemptions = open_exemptions,
                   .open_definitions = open_definitions,
                   .occurrences = occurrences,
                   .results = results,
                   .harvest = &harvest};
    for (guint i = 0; i < findings->proposals->len; i++)
        consider(&sweep, i);
    return harvest;
}

Harvest generate_mutants(const Rulebook *rulebook, const Source *source, GArray *extra)
{
    g_auto(Findings) findings = findings_gather(rulebook, source, extra);
    return sweep_findings(rulebook, &findings);
}

Harvest generate_answers(const Rulebook *rulebook, const Source *source, GArray *answers)
{
    g_auto(Findings) findings = findings_gather(rulebook, source, answers);
    for (guint i = findings.proposals->len; i-- > 0;) {
        if (!g_array_index(findings.proposals, Proposal, i).rule->is_answer)
            g_array_remove_index(findings.proposals, i);
    }
    return sweep_findings(rulebook, &findings);
}

void harvest_clear(Harvest *harvest)
{
    g_clear_pointer(&harvest->mutants, g_ptr_array_unref);
    g_clear_pointer(&harvest->pieces, g_ptr_array_unref);
    g_clear_pointer(&harvest->prompts, g_array_unref);
    g_clear_pointer(&harvest->operator_lists, g_ptr_array_unref);
}
