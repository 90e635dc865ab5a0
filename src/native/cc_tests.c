#include "native/cc_tests.h"

#include "base/files.h"
#include "base/text.h"
#include "config/native.h"
#include "native/programs.h"

#define MESON_SKIP 77
/* Below this, a test's own limit may end it before sabot's does. */
#define LONG_TIMEOUT_SECONDS 60

bool cc_tests_are_listed(const Config *config)
{
    const char *command = config_text(config, OPTION_TEST_COMMAND);
    return native_is_call(command, "ctest") || native_is_call(command, "meson test");
}

static void add_variables(json_t *env, const json_t *variables)
{
    g_auto(GStrv) texts = json_to_strings(variables);
    FOR_EACH_STRING (text, texts) {
        g_auto(GStrv) parts = g_strsplit(text, "=", 2);
        if (parts[0])
            json_object_set_new(env, parts[0], json_string(parts[1] ? parts[1] : ""));
    }
}

/* Whether only the exit status decides, and the test needs no other. */
static bool is_harmless(const char *name, const json_t *value)
{
    const char *harmless[] = {
        "WORKING_DIRECTORY", "ENVIRONMENT", "LABELS",        "COST",
        "PROCESSORS",        "RUN_SERIAL",  "RESOURCE_LOCK", "DEF_SOURCE_LINE",
        "SKIP_RETURN_CODE",  NULL};
    const char *pattern = json_string_value(json_array_get(value, 0));
    return g_strv_contains(harmless, name) ||
           (same(name, "TIMEOUT") && json_number_value(value) >= LONG_TIMEOUT_SECONDS) ||
           (same(name, "SKIP_REGULAR_EXPRESSION") && same(pattern, "\\[  SKIPPED \\]"));
}

static void add_ctest(Build *build, const char *command, const json_t *test)
{
    g_autoptr(json_t) env = json_object();
    g_auto(GStrv) words = json_to_strings(json_object_get(test, "command"));
    json_t *passes = NULL;
    bool is_plain = words[0] != NULL;
    size_t i;
    const json_t *property;
    json_array_foreach (json_object_get(test, "properties"), i, property) {
        const char *name = json_text_at(property, "name");
        json_t *value = json_object_get(property, "value");
        if (same(name, "DISABLED") && json_is_true(value))
            return;
        is_plain = is_plain && is_harmless(name, value);
        passes = same(name, "SKIP_RETURN_CODE") ? value : passes;
        if (same(name, "WORKING_DIRECTORY"))
            json_object_set(env, "PWD", value);
        else if (same(name, "ENVIRONMENT"))
            add_variables(env, value);
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, (gpointer)json_text_at(test, "name"));
    g_autofree char *pattern = build_quote_names(names);
    g_autofree char *script = g_strconcat(command, " -R ", pattern, NULL);
    if (is_plain)
        json_object_set(programs_add(build, names->pdata[0], words, json_incref(env)), "passes",
                        passes);
    else
        programs_add_script(build, names->pdata[0], script);
}

static bool ask_ctest(Build *build, const char *command, GError **error)
{
    g_autofree char *path = path_join(build->folder, "tests.json");
    g_autofree char *script = g_strdup_printf("%s --show-only=json-v1 >'%s'; :", command, path);
    if (!build_run(build, script, error))
        return false;
    g_autoptr(json_t) answer = json_load_file(path, 0, NULL);
    size_t i;
    const json_t *test;
    json_array_foreach (json_object_get(answer, "tests"), i, test)
        add_ctest(build, command, test);
    return true;
}

static char *name_call([[maybe_unused]] const Build *build, [[maybe_unused]] const char *folder,
                       char *const *words)
{
    g_autoptr(GString) name = g_string_new(NULL);
    FOR_EACH_STRING (word, words) {
        g_autofree char *last = g_path_get_basename(word);
        g_string_append_printf(name, "%s%s", name->len ? " " : "", last);
    }
    return g_strdup(name->str);
}

/* The spy passes and prints nothing. Meson minds that of a test that should fail or speaks TAP. */
static bool ask_meson(Build *build, const char *command, GError **error)
{
    g_autofree char *spy = build_agent_path(build->workspace, "spy.sh");
    g_autofree char *script = g_strdup_printf("%s --wrapper \"'%s'\"", command, spy);
    if (!programs_spy(build, script, name_call, error))
        return false;
    if (build->has_failed ||
        !text_matches("(?m)^Skipped: +0\\b|\\A(?![\\s\\S]*^Skipped:)", build->log->str))
        json_array_clear(build->programs);
    build->has_failed = false;
    build->spared = (Usage){0};
    for (size_t i = 0; i < json_array_size(build->programs); i++)
        json_object_set_new(json_array_get(build->programs, i), "passes", json_integer(MESON_SKIP));
    return true;
}

bool cc_tests_find(Build *build, GError **error)
{
    g_autofree char *command =
        workspace_translate(build->workspace, config_text(build->config, OPTION_TEST_COMMAND));
    return !cc_tests_are_listed(build->config) ||
           (native_is_call(command, "ctest") ? ask_ctest : ask_meson)(build, command, error);
}
