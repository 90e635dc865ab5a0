/* Which code a model is asked about, and how its answers join the other mutants. */
#include "base/files.h"
#include "engine/mutation.h"
#include "llm/creative.h"
#include "store/folder.h"
#include "store/manifest.h"

static void canvas_clear(gpointer data)
{
    Canvas *canvas = data;
    g_ptr_array_unref(canvas->wanted);
    g_array_unref(canvas->prompts);
    g_array_unref(canvas->proposals);
}

static Canvas canvas_of(const Work *work, const File *file)
{
    const Harvest *harvest = &file->harvest;
    Canvas canvas = {file->source, harvest->mutants, g_ptr_array_new(), array_of(Proposal),
                     array_of(Proposal)};
    FOR_EACH (Mutant, mutant, harvest->mutants) {
        if (mutant->verdict.status == STATUS_PENDING &&
            choice_has_line(file->choice, source_line_of(file->source, mutant->edits->start)))
            g_ptr_array_add(canvas.wanted, mutant);
    }
    for (guint i = 0; i < harvest->prompts->len; i++) {
        const Proposal *prompt = &g_array_index(harvest->prompts, Proposal, i);
        if (is_chosen(work, prompt->rule->op) &&
            choice_has_line(file->choice, source_line_of(file->source, prompt->span.start)))
            g_array_append_vals(canvas.prompts, prompt, 1);
    }
    return canvas;
}

/* Beside `creative`, the user's categories say which kinds of bug are wanted. */
static GStrv creative_categories(const Work *work)
{
    g_auto(GStrv) all = g_strsplit(CATEGORIES, " ", -1);
    g_autoptr(GStrvBuilder) wanted = g_strv_builder_new();
    FOR_EACH_STRING (category, all) {
        if (is_chosen(work, operator_of_model(category)) &&
            (g_strv_length(work->categories) == 1 || is_among(work->categories, category)))
            g_strv_builder_add(wanted, category);
    }
    return g_strv_builder_end(wanted);
}

static void add_answers(const Work *work, File *file, GArray *answers)
{
    Harvest own =
        generate_answers(book_of(work, file->source->language)->rulebook, file->source, answers);
    if (work->coverage)
        coverage_filter(work->coverage, file->source, own.mutants);
    g_ptr_array_extend_and_steal(file->harvest.mutants, g_steal_pointer(&own.mutants));
    g_ptr_array_extend_and_steal(file->harvest.pieces, g_steal_pointer(&own.pieces));
    g_ptr_array_sort(file->harvest.mutants, mutants_compare);
    harvest_clear(&own);
}

/* The last run's, if a model may have had a part in it. */
static Manifest *load_last_run(const Project *project)
{
    const char *root = project->config->root;
    return !project->may_ask_model && !project->replayed &&
                   path_has(root, STORE_FOLDER "/" REPLIES_FOLDER)
               ? manifest_load(root, NULL)
               : NULL;
}

void consult_model(const Work *work)
{
    const Project *project = work->project;
    g_autoptr(Model) model =
        project->may_ask_model ? model_open(project->config, project->events) : NULL;
    g_autoptr(Manifest) last = load_last_run(project);
    const GPtrArray *earlier = last ? last->mutants : project->replayed;
    if (!model && !earlier)
        return;
    g_autoptr(GArray) canvases = array_of(Canvas);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_array_set_clear_func(canvases, canvas_clear);
    for (guint i = 0; i < work->files->len; i++) {
        File *file = &g_array_index(work->files, File, i);
        if (file->source) {
            Canvas canvas = canvas_of(work, file);
            g_array_append_val(canvases, canvas);
            g_ptr_array_add(files, file);
        }
    }
    g_auto(GStrv) categories = creative_categories(work);
    g_autoptr(GPtrArray) rules =
        model ? creative_propose(model, project->config, categories, canvases)
              : creative_recall(earlier, canvases);
    for (guint i = 0; i < canvases->len; i++) {
        if (g_array_index(canvases, Canvas, i).proposals->len)
            add_answers(work, files->pdata[i], g_array_index(canvases, Canvas, i).proposals);
    }
}
