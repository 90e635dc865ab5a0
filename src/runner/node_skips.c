#include "runner/node_skips.h"

#include "base/files.h"
#include "base/text.h"
#include "config/node.h"

/* Between a test's file, its suites and its own title, in its name. */
#define SEPARATOR " > "

static const char *titles_of(const ListedTest *test)
{
    const char *separator = strstr(test->name, SEPARATOR);
    return separator ? separator + strlen(SEPARATOR) : NULL;
}

/* What a framework may hold a pattern against. node:test runs a test if any of them matches. */
static GStrv spellings_of(const ListedTest *test, bool is_node)
{
    g_auto(GStrv) titles = g_strsplit(titles_of(test), SEPARATOR, -1);
    g_autoptr(GStrvBuilder) spellings = g_strv_builder_new();
    g_autoptr(GString) joined = g_string_new(NULL);
    FOR_EACH_STRING (title, titles) {
        g_string_append_printf(joined, "%s%s", joined->len ? " " : "", title);
        if (is_node)
            g_strv_builder_add_many(spellings, title, joined->str, NULL);
    }
    g_strv_builder_add_many(spellings, joined->str, titles_of(test), NULL);
    return g_strv_builder_end(spellings);
}

static GPtrArray *tests_of_command(const GArray *roster, guint command)
{
    g_autofree char *prefix = g_strdup_printf("%u:", command);
    GPtrArray *tests = g_ptr_array_new();
    for (guint i = 0; i < roster->len; i++) {
        ListedTest *test = &g_array_index(roster, ListedTest, i);
        if (g_str_has_prefix(test->key, prefix) && titles_of(test))
            g_ptr_array_add(tests, test);
    }
    return tests;
}

/* Matches the titles of all other tests. Empty if none is left out. */
static char *pattern_for_others(const GPtrArray *tests, const Trial *trial, bool is_node)
{
    g_autoptr(GString) choices = g_string_new(NULL);
    FOR_EACH (const ListedTest, test, tests) {
        g_auto(GStrv) spellings =
            trial_leaves_out(trial, test) ? spellings_of(test, is_node) : NULL;
        FOR_EACH_STRING (spelling, spellings) {
            g_autofree char *escaped = g_regex_escape_string(spelling, -1);
            g_string_append_printf(choices, "|%s", escaped);
        }
    }
    /* The suites of node:test lie in one of this name. */
    return choices->len ? g_strdup_printf("^(?! *(?:<root>|%s)$)", choices->str) : g_strdup("");
}

static bool keeps_others(const char *pattern, const GPtrArray *tests, const Trial *trial,
                         bool is_node)
{
    /* jest takes no notice of case. */
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS, 0, NULL);
    FOR_EACH (const ListedTest, test, tests) {
        g_auto(GStrv) spellings = spellings_of(test, is_node);
        bool is_kept = trial_leaves_out(trial, test);
        FOR_EACH_STRING (spelling, spellings)
            is_kept = is_kept || (regex && g_regex_match(regex, spelling, 0, NULL));
        if (!is_kept)
            return false;
    }
    return true;
}

/* False if the command has a pattern of its own. */
static bool add_pattern(Step *step, const char *pattern, const Sandbox *sandbox)
{
    g_autofree char *quoted = g_shell_quote(pattern);
    g_autoptr(GString) command = g_string_new(step->command);
    bool is_mocha = same(step->framework, "mocha");
    if (is_mocha) {
        g_autofree char *plugin = path_join(sandbox->folder, "agents/js/frameworks/mocha-skip.js");
        g_autofree char *word = g_shell_quote(plugin);
        g_string_printf(command, "SABOT_WANTED=%s %s --require %s", quoted, step->command, word);
    } else if (same(step->framework, "node")) {
        /* Node takes what follows a file for a file. */
        g_autofree char *option = g_strconcat(" --test-name-pattern=", quoted, NULL);
        g_string_insert(command, (gssize)strcspn(command->str, " "), option);
    } else {
        g_string_append_printf(command, " --testNamePattern=%s", quoted);
    }
    g_free(step->command);
    step->command = g_strdup(command->str);
    return is_mocha || !text_matches("(?i) (-t|--test-?name-?pattern)\\b", step->arguments);
}

char *node_script_with_skips(const Setting *setting, const Trial *trial)
{
    g_autoptr(GPtrArray) steps = runner_node_steps(setting->workspace);
    guint command = 0;
    FOR_EACH (Step, step, steps) {
        if (step->kind != STEP_FRAMEWORK)
            continue;
        bool is_node = same(step->framework, "node");
        g_autoptr(GPtrArray) tests = tests_of_command(setting->roster, command++);
        g_autofree char *pattern = pattern_for_others(tests, trial, is_node);
        if (*pattern && !(keeps_others(pattern, tests, trial, is_node) &&
                          add_pattern(step, pattern, setting->workspace->sandbox)))
            return NULL;
    }
    return node_steps_join(steps);
}
