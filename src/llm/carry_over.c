/* A model's mutants of an earlier run, in the code of today. */
#include "llm/answers.h"
#include "llm/creative.h"
#include "mutate/definitions.h"

static bool is_of_model(const Canvas *canvas, const Operator *op)
{
    for (guint i = 0; i < canvas->prompts->len; i++) {
        if (same(g_array_index(canvas->prompts, Proposal, i).rule->op->name, op->name))
            return true;
    }
    return same(op->category, CATEGORY_CREATIVE);
}

/* It moves with its function, as long as that is the same. */
static bool carry_over(const Edit *edit, const Canvas *canvas, GArray *edits)
{
    Span home = {0};
    Span found = {0};
    if (!same(edit->source->hash, canvas->source->hash)) {
        g_autoptr(GArray) definitions = definitions_find(edit->source);
        home = definitions_around(definitions, edit);
        g_autofree char *code = g_strndup(edit->source->text + home.start, home.end - home.start);
        if (!answer_find(canvas->source, (Span){0, canvas->source->length}, code, &found) ||
            found.end - found.start != home.end - home.start)
            return false;
    }
    guint shift = found.start - home.start;
    idea_add_edit(edits, canvas->source, (Span){edit->start + shift, edit->end + shift},
                  edit->replacement);
    return true;
}

GPtrArray *creative_recall(const GPtrArray *mutants, GArray *canvases)
{
    g_autoptr(GPtrArray) ideas = ideas_new(canvases);
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    Canvas *all = (Canvas *)canvases->data;
    for (guint i = 0; i < canvases->len; i++)
        g_hash_table_insert(by_path, all[i].source->path, &all[i]);
    FOR_EACH (const Mutant, mutant, mutants) {
        const Canvas *first = g_hash_table_lookup(by_path, mutant->edits->source->path);
        if (!first || !is_of_model(first, mutant->op))
            continue;
        GArray *own = ideas->pdata[first - all];
        GArray *edits = ideas_add(own, mutant->op);
        bool applies = true;
        for (guint i = 0; applies && i < mutant->edit_count; i++) {
            const Canvas *canvas = g_hash_table_lookup(by_path, mutant->edits[i].source->path);
            applies = canvas && carry_over(&mutant->edits[i], canvas, edits);
        }
        if (!applies)
            g_array_remove_index(own, own->len - 1);
    }
    return ideas_propose(ideas, canvases);
}
