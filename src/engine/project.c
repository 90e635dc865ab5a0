#include "engine/project.h"

#include "base/files.h"
#include "base/text.h"
#include "engine/scope.h"
#include "mutate/generate.h"
#include "mutate/sample.h"
#include "source/glob.h"
#include "source/tree.h"

#define FOLDERS_NAMED 4

/* A folder for workspaces inside the project must not be copied into them. */
static GRegex *not_copied(const Config *config)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(GStrv) chosen = config_list(config, OPTION_NOT_COPIED);
    g_strv_builder_addv(builder, (const char **)chosen);
    const char *name = config_text(config, OPTION_WORKSPACE_DIR);
    g_autofree char *folder = name ? config_path(config, name) : NULL;
    const char *inside = folder ? path_below(config->root, folder) : NULL;
    g_autofree char *workspaces = inside ? path_join(inside, "sabot-??????") : NULL;
    if (workspaces)
        g_strv_builder_add(builder, workspaces);
    g_auto(GStrv) globs = g_strv_builder_end(builder);
    return glob_compile((const char *const *)globs, NULL);
}

Project *project_open(Config *config, Events *events, GError **error)
{
    if (!g_utf8_validate(config->root, -1, NULL)) {
        fail(error, FAULT_USAGE, "the project's path is not UTF-8. Rename its folder");
        return NULL;
    }
    g_autoptr(GRegex) excluded = not_copied(config);
    Project *project = g_new0(Project, 1);
    project->config = config;
    project->events = events;
    project->entries = tree_list(config->root, excluded);
    project->sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    project->mutants = g_ptr_array_new_with_free_func((GDestroyNotify)mutant_free);
    return project;
}

void project_free(Project *project)
{
    g_ptr_array_unref(project->entries);
    g_ptr_array_unref(project->mutants);
    g_ptr_array_unref(project->sources);
    g_clear_pointer(&project->python, python_free);
    g_free(project);
}

static bool is_wanted(const Mutant *mutant, const Choice *choice, GStrv operators)
{
    const Edit *edit = mutant->edits;
    return choice_has_line(choice, source_line_of(edit->source, edit->start)) &&
           (!operators[0] ||
            g_strv_contains((const char *const *)operators, mutant->operator_name));
}

static bool add_source(Project *project, const Choice *choice, GStrv operators, GError **error)
{
    Language *language = language_of_file(choice->path);
    g_autoptr(GError) cause = NULL;
    Source *source =
        source_read(project->config->root, choice->path, language->encoding_declaration, &cause);
    if (!source && choice->is_named)
        return fail(error, FAULT_USAGE, "%s", cause->message);
    if (!source) {
        events_say(project->events, EVENT_WARNING, "%s. It is not mutated", cause->message);
        return true;
    }
    source->language = language;
    source->index = project->sources->len;
    g_ptr_array_add(project->sources, source);

    g_autoptr(GPtrArray) mutants = g_ptr_array_new();
    guint unparsed_line;
    if (!generate_mutants(source, mutants, &unparsed_line, error))
        return false;
    if (unparsed_line)
        events_say(project->events, EVENT_WARNING,
                   "%s:%u does not parse, and that part is not mutated. Correct it, or add the "
                   "file to `exclude` in " CONFIG_NAME,
                   source->path, unparsed_line);
    FOR_EACH (Mutant, mutant, mutants) {
        if (is_wanted(mutant, choice, operators))
            g_ptr_array_add(project->mutants, mutant);
        else
            mutant_free(mutant);
    }
    return true;
}

bool project_mutate(Project *project, char *const *paths, const Language *language, GError **error)
{
    const Config *config = project->config;
    g_autoptr(GPtrArray) choices = scope_choose(config, project->entries, paths, error);
    if (!choices)
        return false;
    g_auto(GStrv) operators = config_list(config, OPTION_OPERATORS);
    FOR_EACH (const Choice, choice, choices) {
        if ((!language || language == language_of_file(choice->path)) &&
            !add_source(project, choice, operators, error))
            return false;
    }
    guint sample = config_integer(config, OPTION_MAX_MUTANTS);
    if (sample)
        sample_keep(project->mutants, sample, config_integer(config, OPTION_SEED));
    project->is_narrowed = sample || (paths && paths[0]);
    return true;
}

bool project_detect(Project *project, GError **error)
{
    project->python = python_find(project->config, project->config->root, project->entries, error);
    return project->python &&
           python_detect_tests(project->config, project->python, project->entries, error);
}

/* "src/shop/, tools.py" */
static char *places_of(const GPtrArray *sources)
{
    g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRegex) top = g_regex_new("^(src/)?[^/]*/?", G_REGEX_DOTALL, 0, NULL);
    FOR_EACH (const Source, source, sources) {
        g_autoptr(GMatchInfo) match = NULL;
        g_regex_match(top, source->path, 0, &match);
        g_autofree char *place =
            sources->len == 1 ? g_strdup(source->path) : g_match_info_fetch(match, 0);
        bool is_new = !places->len || !same(places->pdata[places->len - 1], place);
        if (is_new && places->len <= FOLDERS_NAMED)
            g_ptr_array_add(places,
                            places->len < FOLDERS_NAMED ? g_strdup(place) : g_strdup("..."));
    }
    g_ptr_array_add(places, NULL);
    return g_strjoinv(", ", (char **)places->pdata);
}

void project_describe(const Project *project)
{
    const Config *config = project->config;
    g_autofree char *places = places_of(project->sources);
    g_autofree char *current = path_resolve(".");
    if (!same(current, config->root))
        events_say(project->events, EVENT_NOTE, "Project: %s", config->root);
    events_say(project->events, EVENT_NOTE, "Sources: %u file%s (%s), %u mutant%s",
               project->sources->len, plural(project->sources->len), places, project->mutants->len,
               plural(project->mutants->len));
    events_say(project->events, EVENT_NOTE, "Tests: %s, with Python %s from %s (%s)",
               config_text(config, OPTION_TEST_COMMAND),
               json_text_at(project->python->facts, "version"), project->python->found_in,
               project->python->executable);
}
