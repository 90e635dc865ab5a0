#include "llm/subject.h"

#include "mutate/definitions.h"

char *subject_context(const Model *model, const char *instructions, const Mutant *mutant)
{
    const Source *source = mutant->edits->source;
    GString *text = g_string_new(instructions);
    g_autofree char *title = g_strdup_printf("The whole of %s:", source->path);
    if (source->length <= model_room(model))
        prompt_add_code(text, title, source->text, source->length);
    return g_string_free(text, FALSE);
}

static void add_edit(GString *text, const Edit *edit, gsize room)
{
    const Source *source = edit->source;
    g_autoptr(GArray) definitions = definitions_find(source);
    Span home = definitions_around(definitions, edit);
    if (home.end - home.start > room)
        home = definitions_around(g_array_set_size(definitions, 0), edit);
    g_autofree char *title = g_strdup_printf("The original, in %s:", source->path);
    g_autofree char *edited =
        g_strdup_printf("%.*s%s%.*s", (int)(edit->start - home.start), source->text + home.start,
                        edit->replacement, (int)(home.end - edit->end), source->text + edit->end);
    prompt_add_code(text, title, source->text + home.start, home.end - home.start);
    prompt_add_code(text, "The mutant has this in its place:", edited, strlen(edited));
}

char *subject_text(const Model *model, const Mutant *mutant)
{
    GString *text =
        g_string_new(mutant->edit_count > 1 ? "All these edits are made at once.\n" : "");
    for (guint i = 0; i < mutant->edit_count; i++)
        add_edit(text, &mutant->edits[i], model_room(model) / 2 / mutant->edit_count);
    return g_string_free(text, FALSE);
}
