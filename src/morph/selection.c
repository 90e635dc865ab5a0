#include "morph/morph.h"

#include "base/parallel.h"
#include "engine/parts.h"
#include "engine/scope.h"
#include "morph/operations.h"
#include "mutate/sample.h"
#include "sandbox/system.h"

typedef struct {
    const Choice *choice;
    Source *source;
    GPtrArray *variants; /* NULL if it is generated, or after an error */
    GError *error;
} File;

typedef struct {
    Morph *morph;
    const Wish *wish;
    GArray *files;
} Search;

static void file_clear(gpointer data)
{
    File *file = data;
    g_clear_pointer(&file->variants, g_ptr_array_unref);
    g_clear_pointer(&file->source, source_free);
    g_clear_error(&file->error);
}

static void keep_variants(GPtrArray *variants, bool (*is_wanted)(const Mutant *, const void *data),
                          const void *data)
{
    gsize total;
    g_autofree Variant **all = (Variant **)g_ptr_array_steal(variants, &total);
    for (gsize i = 0; i < total; i++) {
        if (is_wanted(all[i]->mutant, data))
            g_ptr_array_add(variants, all[i]);
        else
            variant_free(all[i]);
    }
}

static bool is_on_chosen_line(const Mutant *mutant, const void *choice)
{
    return choice_has_line(choice, source_line_of(mutant->edits->source, mutant->edits->start));
}

static void search_file(void *data, guint index)
{
    const Search *search = data;
    File *file = &g_array_index(search->files, File, index);
    const Choice *choice = file->choice;
    file->source = source_read(search->morph->project->config->root, choice->path,
                               choice->language->encodings, &file->error);
    if (!file->source)
        return;
    file->source->language = choice->language;
    file->source->part = choice->part;
    if (choice->is_named || !language_is_generated(file->source))
        file->variants =
            operations_apply(g_hash_table_lookup(search->morph->guides, choice->language),
                             file->source, search->wish->operations, &file->error);
    if (file->variants)
        keep_variants(file->variants, is_on_chosen_line, choice);
}

static void pick_one(Search *search)
{
    const Wish *wish = search->wish;
    guint count = MIN(search->files->len, wish->most_files ? wish->most_files : G_MAXUINT);
    for (guint i = 0; i < count && !search->morph->variants->len; i++) {
        search_file(search, i);
        GPtrArray *own = g_array_index(search->files, File, i).variants;
        if (!own || !own->len)
            continue;
        g_autoptr(GRand) random = g_rand_new_with_seed((guint32)wish->seed);
        guint place = wish->is_random ? g_rand_int(random) % own->len : wish->place;
        g_ptr_array_add(search->morph->variants,
                        g_ptr_array_steal_index(own, MIN(place, own->len - 1)));
    }
}

static bool is_drawn(const Mutant *mutant, const void *drawn)
{
    return g_hash_table_contains((GHashTable *)drawn, mutant);
}

static void pick_several(Search *search)
{
    GPtrArray *variants = search->morph->variants;
    parallel_for(search->files->len, system_available_cores(), search_file, search);
    for (guint i = 0; i < search->files->len; i++) {
        File *file = &g_array_index(search->files, File, i);
        if (file->variants)
            g_ptr_array_extend_and_steal(variants, g_steal_pointer(&file->variants));
    }
    if (!search->wish->sample)
        return;
    g_autoptr(GPtrArray) mutants = g_ptr_array_new();
    FOR_EACH (const Variant, variant, variants)
        g_ptr_array_add(mutants, variant->mutant);
    g_autoptr(GPtrArray) shuffled = sample_shuffle(mutants, search->wish->seed);
    g_autoptr(GHashTable) drawn = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < MIN(shuffled->len, search->wish->sample); i++)
        g_hash_table_add(drawn, shuffled->pdata[i]);
    keep_variants(variants, is_drawn, drawn);
}

static bool adopt_sources(Search *search, GError **error)
{
    Project *project = search->morph->project;
    g_autoptr(GHashTable) edited = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Variant, variant, search->morph->variants)
        g_hash_table_add(edited, (gpointer)variant->mutant->edits->source);
    for (guint i = 0; i < search->files->len; i++) {
        File *file = &g_array_index(search->files, File, i);
        if (file->error && file->choice->is_named)
            return fail(error, FAULT_USAGE, "%s", file->error->message);
        if (file->error)
            events_say(project->events, EVENT_WARNING, "%s. It gets no variant",
                       file->error->message);
        bool stands_in = !search->morph->variants->len && !project->sources->len;
        if (file->source && (stands_in || g_hash_table_contains(edited, file->source))) {
            file->source->index = project->sources->len;
            g_ptr_array_add(project->sources, g_steal_pointer(&file->source));
        }
    }
    project_distribute(project);
    return project->sources->len || fail(error, FAULT_USAGE, "none of the files can be read");
}

static void add_guide(Morph *morph, const Wish *wish, const Language *language)
{
    if (g_hash_table_contains(morph->guides, language))
        return;
    Guide *guide = guide_new(language);
    if (wish->operations & (1U << OPERATION_RENAME_PARAM))
        guide_read_calls(guide, morph->project->config->root, morph->project->entries);
    g_hash_table_insert(morph->guides, (gpointer)language, guide);
}

static GPtrArray *choose_files(Project *project, const Wish *wish, GError **error)
{
    g_autoptr(GPtrArray) choices = scope_choose(project->config, project->entries, wish->paths,
                                                (Breadth){.takes_tests = wish->takes_tests}, error);
    if (!choices)
        return NULL;
    for (guint i = choices->len; i-- > 0;) {
        Choice *choice = choices->pdata[i];
        /* Even without tests. */
        choice->is_wanted = true;
        if (!guide_exists(choice->language))
            g_ptr_array_remove_index(choices, i);
    }
    parts_assign(project, choices);
    if (!choices->len)
        fail(error, FAULT_USAGE,
             "found no file in Java, Kotlin, Python, JavaScript or TypeScript, which are the "
             "languages of `sabot morph`");
    return choices->len ? g_steal_pointer(&choices) : NULL;
}

Morph *morph_choose(Project *project, const Wish *wish, GError **error)
{
    g_autoptr(GPtrArray) choices = choose_files(project, wish, error);
    if (!choices)
        return NULL;
    g_autoptr(Morph) morph = g_new(Morph, 1);
    *morph = (Morph){project, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)guide_free),
                     g_ptr_array_new_with_free_func((GDestroyNotify)variant_free), NULL};
    g_autoptr(GArray) files = array_of(File);
    g_array_set_clear_func(files, file_clear);
    FOR_EACH (const Choice, choice, choices) {
        add_guide(morph, wish, choice->language);
        g_array_append_vals(files, &(File){.choice = choice}, 1);
    }
    Search search = {morph, wish, files};
    (wish->is_single ? pick_one : pick_several)(&search);
    return adopt_sources(&search, error) ? g_steal_pointer(&morph) : NULL;
}

void morph_free(Morph *morph)
{
    g_hash_table_unref(morph->guides);
    g_ptr_array_unref(morph->variants);
    g_clear_pointer(&morph->baseline, printout_unref);
    g_free(morph);
}
