/* From a project's chosen files to its mutants, on all cores. */
#include "engine/mutation.h"

#include "base/digest.h"
#include "base/parallel.h"
#include "base/text.h"
#include "engine/parts.h"
#include "mutate/sample.h"
#include "sandbox/system.h"
#include "source/changes.h"
#include "store/notes.h"

static void in_parallel(Work *work, void (*step)(void *, guint), guint count)
{
    guint wanted = config_integer(work->project->config, OPTION_THREADS);
    parallel_for(count, wanted ? wanted : system_available_cores(), step, work);
}

static void compile_book(void *data, guint index)
{
    Work *work = data;
    Book *book = &g_array_index(work->books, Book, index);
    g_autoptr(GPtrArray) own = plugins_rule_files(work->plugins, book->language);
    book->rulebook = rulebook_new(book->language, own, work->disabled_filters, &book->error);
}

static bool is_selected(const Work *work, const Mutant *mutant, const Choice *choice)
{
    const Edit *edit = mutant->edits;
    return choice_has_line(choice, source_line_of(edit->source, edit->start)) &&
           is_chosen(work, mutant->op);
}

static void mutate_file(void *data, guint index)
{
    Work *work = data;
    File *file = &g_array_index(work->files, File, index);
    const Choice *choice = file->choice;
    g_autoptr(Source) source = source_read(work->project->config->root, choice->path,
                                           choice->language->encodings, &file->error);
    if (!source)
        return;
    source->language = choice->language;
    source->part = choice->part;
    if (!choice->is_named && choice->language->grammar && language_is_generated(source))
        return;
    g_autoptr(GArray) extra = plugins_propose(work->plugins, source);
    file->harvest = generate_mutants(book_of(work, choice->language)->rulebook, source, extra);
    if (file->harvest.is_too_deep) {
        fail(&file->error, FAULT_USAGE, "%s is nested deeper than the limit of %d levels",
             source->path, SYNTAX_DEPTH_LIMIT);
        return;
    }
    if (work->coverage)
        coverage_filter(work->coverage, source, file->harvest.mutants);
    file->source = g_steal_pointer(&source);
}

static void warn_of_file(const Project *project, const File *file)
{
    const Language *language = file->choice->language;
    if (file->error)
        events_say(project->events, EVENT_WARNING, "%s. It is not mutated", file->error->message);
    else if (file->harvest.unparsed_line && !json_object_get(language->data, "has_preprocessor"))
        events_say(
            project->events, EVENT_WARNING,
            "%s:%u does not parse, so that part is not mutated. Correct it or, if it is valid "
            "code that sabot's grammar lacks, add the file to `exclude` in " CONFIG_NAME,
            file->source->path, file->harvest.unparsed_line);
}

static void warn_of_comments(const Work *work, const File *file)
{
    g_auto(GStrv) known =
        file->harvest.operator_lists->len ? plugins_names(work->plugins, "operators") : NULL;
    FOR_EACH (char *, names, file->harvest.operator_lists) {
        FOR_EACH_STRING (name, names) {
            if (*name && !is_among(known, name))
                events_say(work->project->events, EVENT_WARNING,
                           "a skip comment in %s names no operator with '%s'. Did you mean '%s'?",
                           file->source->path, name,
                           text_nearest(name, (const char *const *)known));
        }
    }
}

static void keep_if_selected(Work *work, Mutant *mutant, const Choice *choice)
{
    if (is_selected(work, mutant, choice))
        g_ptr_array_add(work->project->mutants, mutant);
    else
        mutant_free(mutant);
}

static bool collect(Work *work, GError **error)
{
    Project *project = work->project;
    g_autoptr(GPtrArray) pieces = g_ptr_array_new();
    g_autoptr(GPtrArray) choices = g_ptr_array_new();
    bool is_whole = true;
    for (guint i = 0; i < work->files->len; i++) {
        const File *file = &g_array_index(work->files, File, i);
        if (file->error && file->choice->is_named)
            is_whole = is_whole && fail(error, FAULT_USAGE, "%s", file->error->message);
        else
            warn_of_file(project, file);
        if (!file->source)
            continue;
        warn_of_comments(work, file);
        file->source->index = project->sources->len;
        g_ptr_array_add(project->sources, file->source);
        g_ptr_array_add(choices, (gpointer)file->choice);
        g_ptr_array_extend(pieces, file->harvest.pieces, NULL, NULL);
        FOR_EACH (Mutant, mutant, file->harvest.mutants)
            keep_if_selected(work, mutant, file->choice);
    }
    g_autoptr(GPtrArray) joined = g_ptr_array_new();
    pieces_join(pieces, joined);
    FOR_EACH (Mutant, mutant, joined)
        keep_if_selected(work, mutant, choices->pdata[mutant->edits->source->index]);
    if (joined->len)
        g_ptr_array_sort(project->mutants, mutants_compare);
    return is_whole;
}

static void book_clear(gpointer data)
{
    Book *book = data;
    g_clear_pointer(&book->rulebook, rulebook_free);
    g_clear_error(&book->error);
}

static void file_clear(gpointer data)
{
    File *file = data;
    g_clear_error(&file->error);
    harvest_clear(&file->harvest);
}

/* The user's own operators may be named too, so this waits until they are known. */
static bool check_names(const Work *work, OptionId option, const char *kind, GError **error)
{
    const Config *config = work->project->config;
    g_auto(GStrv) known = plugins_names(work->plugins, kind);
    g_auto(GStrv) names = config_list(config, option);
    FOR_EACH_STRING (name, names) {
        if (!g_strv_contains((const char *const *)known, name))
            return fail(error, FAULT_USAGE, "%s: '%s' has no value '%s'. Did you mean '%s'?",
                        config->origins[option], options[option].key, name,
                        text_nearest(name, (const char *const *)known));
    }
    return true;
}

static void list_operators(Work *work, const Rulebook *rulebook)
{
    FOR_EACH (const Rule, rule, rulebook->rules) {
        if (!rule->is_filter && !g_ptr_array_find(work->project->operators, rule->op, NULL))
            g_ptr_array_add(work->project->operators, (gpointer)rule->op);
    }
}

static bool mutate_choices(Work *work, const GPtrArray *choices, GError **error)
{
    g_autoptr(GArray) books = array_of(Book);
    g_autoptr(GArray) files = array_of(File);
    g_array_set_clear_func(work->books = books, book_clear);
    g_array_set_clear_func(work->files = files, file_clear);
    FOR_EACH (const Choice, choice, choices) {
        if (!book_of(work, choice->language))
            g_array_append_vals(books, &(Book){.language = choice->language}, 1);
        g_array_append_vals(files, &(File){.choice = choice}, 1);
    }
    in_parallel(work, compile_book, books->len);
    for (guint i = 0; i < books->len; i++) {
        const Book *book = &g_array_index(books, Book, i);
        if (book->error)
            return fail(error, FAULT_USAGE, "%s", book->error->message);
        list_operators(work, book->rulebook);
    }
    plugins_list_operators(work->plugins, work->project->operators);
    in_parallel(work, mutate_file, files->len);
    consult_model(work);
    return collect(work, error);
}

static void take_sample(Project *project)
{
    const Config *config = project->config;
    Quota quota = {config_integer(config, OPTION_PER_FILE_PER_CATEGORY),
                   config_integer(config, OPTION_PER_FILE),
                   config_integer(config, OPTION_MAX_MUTANTS)};
    bool is_fair = !quota.per_file && !quota.per_file_per_category;
    bool is_shard = config_text(config, OPTION_SHARD) != NULL;
    FOR_EACH (const Mutant, mutant, project->mutants) {
        Project *part = project->parts->pdata[mutant->edits->source->part];
        part->population += is_fair && !is_shard && mutant->verdict.status == STATUS_PENDING;
    }
    if (!is_fair || quota.in_all)
        sample_keep(project->mutants, quota, config_integer(config, OPTION_SEED));
    project->is_narrowed |= !is_fair || quota.in_all;
}

static void take_shard(Project *project)
{
    Shard shard;
    shard_parse(config_text(project->config, OPTION_SHARD), &shard);
    if (!shard.count)
        return;
    g_autoptr(Digest) plan = digest_new();
    FOR_EACH (const Source, source, project->sources)
        digest_add(plan, source->hash);
    FOR_EACH (const Mutant, mutant, project->mutants) {
        digest_add(plan, mutant->id);
        digest_add(plan, status_names[mutant->verdict.status]);
    }
    FOR_EACH (const Project, part, project->parts) {
        g_autoptr(json_t) settings = config_deciding(part->config);
        digest_add_json(plan, settings);
    }
    project->plan = digest_text(plan, DIGEST_LENGTH);
    sample_keep_shard(project->mutants, shard.number, shard.count);
    project->is_narrowed = project->may_be_empty = true;
}

static bool narrow_to_changes(Project *project, GPtrArray *choices, GError **error)
{
    const char *ref = config_text(project->config, OPTION_SINCE);
    g_autoptr(GHashTable) changes = ref ? changes_since(project->config->root, ref, error) : NULL;
    if (changes)
        scope_narrow(choices, changes);
    project->is_narrowed |= ref != NULL;
    project->may_be_empty |= ref != NULL;
    return !ref || changes;
}

/* Only packages in the environment of a Python part can offer operators by entry point. */
static const Python *find_python(const Project *project)
{
    FOR_EACH (Project, part, project->parts) {
        if (part_has_language(part, "python"))
            return part->python =
                       python_find(part->config, part->config->root, part->entries, NULL);
    }
    return NULL;
}

bool project_mutate(Project *project, char *const *paths, const Language *language, GError **error)
{
    const Config *config = project->config;
    g_autoptr(GPtrArray) choices =
        scope_choose(config, project->entries, paths, (Breadth){.only = language}, error);
    if (!choices)
        return false;
    parts_assign(project, choices);
    project->is_narrowed = paths && paths[0];
    if (!narrow_to_changes(project, choices, error))
        return false;
    g_autoptr(Plugins) plugins = plugins_load(config, find_python(project), project->events, error);
    g_auto(GStrv) reports = config_list(config, OPTION_COVERAGE_FILES);
    g_autoptr(Coverage) coverage =
        plugins && reports[0] ? coverage_read(config->root, reports, project->entries, error)
                              : NULL;
    if (!plugins || (reports[0] && !coverage))
        return false;
    g_auto(GStrv) operators = config_list(config, OPTION_OPERATORS);
    g_auto(GStrv) categories = config_list(config, OPTION_CATEGORIES);
    g_auto(GStrv) disabled = config_list(config, OPTION_DISABLED_FILTERS);
    Work work = {project, plugins, coverage, operators, categories, .disabled_filters = disabled};
    if (!check_names(&work, OPTION_OPERATORS, "operators", error) ||
        !check_names(&work, OPTION_DISABLED_FILTERS, "filters", error) ||
        !mutate_choices(&work, choices, error) ||
        !notes_apply(config->root, project->mutants, error))
        return false;
    take_sample(project);
    take_shard(project);
    project_distribute(project);
    return true;
}
