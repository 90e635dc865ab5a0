#include "engine/parts.h"

#include "base/files.h"
#include "base/text.h"
#include "config/jvm.h"
#include "config/native.h"
#include "config/node.h"
#include "config/toolchain.h"
#include "engine/scope.h"
#include "source/glob.h"
#include "source/tree.h"

#define FOLDERS_NAMED 4

/* The settings of a [suite.NAME] table or, for the files of none, the project's. */
typedef struct {
    Config *config;
    GRegex *files; /* NULL for all */
    bool is_pytest;
} Scheme;

typedef struct {
    Project *project;
    Toolchains *toolchains;
    GPtrArray *schemes;
    GHashTable *parts;      /* by a key: one more than the part's number */
    GHashTable *builds;     /* the parts' numbers with each build command that they have got */
    GHashTable *have_tests; /* by folder, for Python */
} Assignment;

static void scheme_free(gpointer data)
{
    Scheme *scheme = data;
    config_free(scheme->config);
    g_clear_pointer(&scheme->files, g_regex_unref);
    g_free(scheme);
}

/* `suite` may be NULL. */
static Scheme *scheme_new(const Config *config, const char *suite)
{
    Scheme *scheme = g_new0(Scheme, 1);
    scheme->config = config_for_suite(config, suite);
    json_t *table = suite ? json_object_get(config->values[OPTION_SUITE], suite) : NULL;
    g_auto(GStrv) globs = json_to_strings(json_object_get(table, "include"));
    const char *folder = json_text_at(table, "folder");
    if (globs[0] || (folder && *folder && !same(folder, ".")))
        scheme->files =
            glob_compile(globs[0] ? (const char **)globs : (const char *[]){folder, NULL}, NULL);
    g_autoptr(PytestCommand) command =
        pytest_command_parse(config_text(scheme->config, OPTION_TEST_COMMAND));
    scheme->is_pytest = command && !config_text(scheme->config, OPTION_BUILD_COMMAND);
    return scheme;
}

static bool has_python_tests(Assignment *assignment, const Language *python, const char *folder)
{
    gpointer known;
    if (g_hash_table_lookup_extended(assignment->have_tests, folder, NULL, &known))
        return known;
    bool found = false;
    FOR_EACH (const Entry, entry, assignment->project->entries) {
        found = found || ((!*folder || path_below(folder, entry->path)) &&
                          language_of_file(entry->path) == python &&
                          glob_matches(python->tests, entry->path));
    }
    g_hash_table_insert(assignment->have_tests, (gpointer)folder, GINT_TO_POINTER(found));
    return found;
}

static void detect(Config *config, const char *key, const char *text)
{
    const Option *option = option_find(key, NULL);
    if (text && *text && same(config->origins[option - options], ORIGIN_DEFAULT))
        config_set_text(config, key, text, ORIGIN_DETECTED, NULL);
}

/* Under a test command of the user's, only a build can tell an invalid mutant from a killed one. */
static void add_build(Assignment *assignment, guint number, Toolchain toolchain)
{
    Config *config = ((Project *)assignment->project->parts->pdata[number])->config;
    const char *origin = config->origins[OPTION_BUILD_COMMAND];
    if (!toolchain.build || !(same(origin, ORIGIN_DEFAULT) || same(origin, ORIGIN_DETECTED)) ||
        !g_hash_table_add(assignment->builds,
                          g_strdup_printf("%u %s %s", number, toolchain.folder, toolchain.build)))
        return;
    const char *folder = config_text(config, OPTION_FOLDER);
    g_autofree char *path =
        folder ? path_join(config->root, toolchain.folder) : g_strdup(toolchain.folder);
    g_autofree char *quoted = g_shell_quote(path);
    g_autofree char *own = same(folder ? folder : "", toolchain.folder)
                               ? g_strdup(toolchain.build)
                               : g_strdup_printf("(cd %s && %s)", quoted, toolchain.build);
    const char *before = config_text(config, OPTION_BUILD_COMMAND);
    g_autofree char *all = g_strconcat(before ? before : "", before ? " && " : "", own, NULL);
    config_set_text(config, "build_command", all, ORIGIN_DETECTED, NULL);
}

/* Takes `key`. */
static guint part_for(Assignment *assignment, char *key, const Scheme *scheme, bool has_tests)
{
    Project *project = assignment->project;
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(assignment->parts, key));
    if (!place) {
        Project *part = project_new_part(project, config_for_suite(scheme->config, NULL));
        part->has_tests = has_tests;
        place = project->parts->len;
    }
    g_hash_table_insert(assignment->parts, key, GUINT_TO_POINTER(place));
    return place - 1;
}

static void assign(Assignment *assignment, Choice *choice)
{
    guint nth = 0;
    const Scheme *scheme;
    while ((scheme = assignment->schemes->pdata[nth])->files &&
           !glob_matches(scheme->files, choice->path))
        nth++;
    bool is_python = same(choice->language->name, "python");
    bool is_given = config_text(scheme->config, OPTION_TEST_COMMAND) != NULL;
    Toolchain toolchain = toolchains_find(assignment->toolchains, choice->language, choice->path);
    const char *folder = toolchain.folder ? toolchain.folder : "";
    /* pytest says nothing of the scripts and style sheets that lie beside the Python. */
    bool is_aside = scheme->is_pytest && !is_python;
    bool has_tests = is_given    ? !is_aside || choice->is_wanted
                     : is_python ? has_python_tests(assignment, choice->language, folder)
                                 : toolchain.test != NULL;
    const char *kind = is_python ? "python" : toolchain.test ? toolchain.test : "";
    char *key = is_given ? g_strdup_printf("%u %d %d", nth, is_aside, has_tests)
                         : g_strdup_printf("%u %s\n%s", nth, folder, kind);
    choice->part = part_for(assignment, key, scheme, has_tests);

    Project *part = assignment->project->parts->pdata[choice->part];
    if (!g_ptr_array_find(part->languages, choice->language, NULL))
        g_ptr_array_add(part->languages, (gpointer)choice->language);
    json_object_update_missing(part->config->usual_env,
                               json_object_get(choice->language->data, "env"));
    json_t *reports = json_object_get(choice->language->data, "junit_reports");
    if (reports && same(part->config->origins[OPTION_JUNIT_REPORTS], ORIGIN_DEFAULT))
        config_set(part->config, "junit_reports", reports, ORIGIN_DETECTED, NULL);
    if (!is_given && !config_text(part->config, OPTION_TEST_COMMAND)) {
        detect(part->config, "folder", folder);
        detect(part->config, "test_command", toolchain.test);
    }
    if (!scheme->is_pytest)
        add_build(assignment, choice->part, toolchain);
}

static void drop_untested(Project *project, GPtrArray *choices)
{
    bool any_has_tests = false;
    FOR_EACH (const Project, part, project->parts)
        any_has_tests |= part->has_tests;
    guint dropped = 0;
    const char *example = NULL;
    for (guint i = choices->len; any_has_tests && i-- > 0;) {
        const Choice *choice = choices->pdata[i];
        if (((Project *)project->parts->pdata[choice->part])->has_tests || choice->is_wanted)
            continue;
        example = choice->path;
        dropped++;
        g_ptr_array_remove_index(choices, i);
    }
    if (dropped)
        events_say(project->events, EVENT_NOTE,
                   "Left out: %u file%s for which no tests were found, such as %s", dropped,
                   plural(dropped), example);
}

void parts_assign(Project *project, GPtrArray *choices)
{
    g_autoptr(Toolchains) toolchains = toolchains_new(project->config->root);
    g_autoptr(GPtrArray) schemes = g_ptr_array_new_with_free_func(scheme_free);
    g_autoptr(GHashTable) parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) builds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) have_tests = g_hash_table_new(g_str_hash, g_str_equal);
    const char *suite;
    const json_t *table;
    json_object_foreach (project->config->values[OPTION_SUITE], suite, table)
        g_ptr_array_add(schemes, scheme_new(project->config, suite));
    g_ptr_array_add(schemes, scheme_new(project->config, NULL));
    Assignment assignment = {project, toolchains, schemes, parts, builds, have_tests};
    FOR_EACH (Choice, choice, choices)
        assign(&assignment, choice);
    drop_untested(project, choices);
    FOR_EACH (const Choice, choice, choices)
        ((Project *)project->parts->pdata[choice->part])->example = choice->path;
}

bool part_has_language(const Project *part, const char *name)
{
    FOR_EACH (const Language, language, part->languages) {
        if (same(language->name, name))
            return true;
    }
    return false;
}

bool part_detect(Project *part, GError **error)
{
    Config *config = part->config;
    g_autoptr(PytestCommand) pytest =
        pytest_command_parse(config_text(config, OPTION_TEST_COMMAND));
    bool has_python = part_has_language(part, "python");
    if (!has_python && !config_text(config, OPTION_TEST_COMMAND))
        return fail(error, FAULT_USAGE,
                    "found no test command for %s. Give one with --test-command, or as "
                    "`test_command` in " CONFIG_NAME,
                    part->example);
    if ((has_python || pytest) && !part->python)
        part->python = python_find(config, config->root, part->entries, error);
    if ((has_python || pytest) && !part->python)
        return false;
    if (has_python)
        return python_detect_tests(config, part->python, part->entries, error);
    g_clear_pointer(&part->hindrance, g_free);
    if (part_has_language(part, "javascript") || part_has_language(part, "typescript"))
        return node_choose_runner(config, &part->hindrance, error);
    if (part_has_language(part, "java") || part_has_language(part, "kotlin"))
        return jvm_choose_runner(config, &part->hindrance, error);
    const char *native = native_runner_for(part->languages);
    return native ? native_choose_runner(config, native, &part->hindrance, error)
                  : config_set_text(config, "runner", "command", ORIGIN_DETECTED, error);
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

void part_describe(const Project *part)
{
    const Config *config = part->config;
    g_autofree char *places = places_of(part->sources);
    guint count = tally_mutants(part->mutants).of[STATUS_PENDING];
    events_say(part->events, EVENT_NOTE, "Sources: %u file%s (%s), %u mutant%s", part->sources->len,
               plural(part->sources->len), places, count, plural(count));
    if (config_text(config, OPTION_BUILD_COMMAND) && !jvm_is_plain_call(config))
        events_say(part->events, EVENT_NOTE, "Build: %s",
                   config_text(config, OPTION_BUILD_COMMAND));
    g_autoptr(GString) tests = g_string_new(config_text(config, OPTION_TEST_COMMAND));
    if (config_text(config, OPTION_FOLDER))
        g_string_append_printf(tests, ", in %s", config_text(config, OPTION_FOLDER));
    if (part->python)
        g_string_append_printf(tests, ", with Python %s from %s (%s)",
                               json_text_at(part->python->facts, "version"), part->python->found_in,
                               part->python->executable);
    events_say(part->events, EVENT_NOTE, "Tests: %s", tests->str);
    if (part->hindrance)
        events_say(part->events, EVENT_NOTE, "Slow: %s, so it runs for each mutant",
                   part->hindrance);
}
