#include "llm/ideas.h"

#include "llm/answers.h"
#include "mutate/filters.h"

/* Edits that have applied, for one mutant. */
typedef struct {
    const Operator *op;
    GArray *edits;
} Idea;

static void edit_clear(gpointer edit)
{
    g_free(((Edit *)edit)->replacement);
}

static void idea_clear(gpointer idea)
{
    g_array_unref(((Idea *)idea)->edits);
}

GArray *ideas_add(GArray *ideas, const Operator *op)
{
    Idea idea = {op, array_of(Edit)};
    g_array_set_clear_func(idea.edits, edit_clear);
    g_array_append_val(ideas, idea);
    return idea.edits;
}

void idea_add_edit(GArray *edits, const Source *source, Span span, const char *text)
{
    g_array_append_vals(edits, &(Edit){source, span.start, span.end, answer_in_style(source, text)},
                        1);
}

GPtrArray *ideas_new(const GArray *canvases)
{
    GPtrArray *ideas = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    while (ideas->len < canvases->len) {
        g_ptr_array_add(ideas, array_of(Idea));
        g_array_set_clear_func(ideas->pdata[ideas->len - 1], idea_clear);
    }
    return ideas;
}

static Canvas *canvas_of(GArray *canvases, const Source *source)
{
    Canvas *canvas = (Canvas *)canvases->data;
    while (canvas->source != source)
        canvas++;
    return canvas;
}

/* `known` has the changes of one edit that have been made already. */
static bool is_sound(const Idea *idea, GHashTable *known, ParseFilter *filter)
{
    for (guint i = 0; i < idea->edits->len; i++) {
        const Edit *edit = &g_array_index(idea->edits, Edit, i);
        if (edit_changes_nothing(edit) || parse_filter_drops_edit(filter, edit))
            return false;
    }
    return idea->edits->len > 1 ||
           g_hash_table_add(known, edit_least_change((Edit *)idea->edits->data));
}

static void propose(GArray *canvases, const Idea *idea, GPtrArray *rules)
{
    const Edit *edits = (Edit *)idea->edits->data;
    Rule rule = {idea->op, .is_answer = true,
                 .together = idea->edits->len > 1 ? TOGETHER_IN_FILE : TOGETHER_NEVER};
    for (guint i = 0; i < idea->edits->len; i++)
        rule.together = edits[i].source == edits->source ? rule.together : TOGETHER_IN_PROJECT;
    g_ptr_array_add(rules, g_memdup2(&rule, sizeof rule));
    for (guint i = 0; i < idea->edits->len; i++) {
        Proposal proposal = {{edits[i].start, edits[i].end},
                             g_strdup(edits[i].replacement),
                             rule.together ? g_strdup_printf("%u", rules->len) : NULL,
                             rules->pdata[rules->len - 1],
                             rules->len};
        g_array_append_val(canvas_of(canvases, edits[i].source)->proposals, proposal);
    }
}

static void propose_sound_ones(GArray *canvases, guint index, const GArray *ideas, GPtrArray *rules)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(ParseFilter) filter = {0};
    FOR_EACH (const Mutant, mutant, g_array_index(canvases, Canvas, index).mutants) {
        if (ideas->len)
            g_hash_table_add(known, edit_least_change(mutant->edits));
    }
    for (guint i = 0; i < ideas->len; i++) {
        if (is_sound(&g_array_index(ideas, Idea, i), known, &filter))
            propose(canvases, &g_array_index(ideas, Idea, i), rules);
    }
}

GPtrArray *ideas_propose(const GPtrArray *ideas, GArray *canvases)
{
    GPtrArray *rules = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < canvases->len; i++)
        propose_sound_ones(canvases, i, ideas->pdata[i], rules);
    return rules;
}
