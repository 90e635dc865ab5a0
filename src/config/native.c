#include "config/native.h"

#include "base/files.h"
#include "base/text.h"
#include "mutate/language.h"

#define WORD "(?:\"[^\"]*\"|'[^']*'|\\S)+"
#define ASSIGNMENTS "\\A\\s*(?:\\w+=(?:" WORD ")?\\s+)*"
#define VARIABLES ASSIGNMENTS "(?:\\S*/)?"
#define TEST_CALL VARIABLES "(go|cargo)\\s+(?:\\+\\S+\\s+)?(test)\\b"
#define GO_OPTIONS                                                                                 \
    "\\s--?(?:(?:tags|mod|modfile|ldflags|pgo)[= ]" WORD "|race|msan|asan|trimpath)(?!\\S)"
#define CARGO_OPTIONS                                                                              \
    "\\s--\\s.*(*SKIP)(*FAIL)|\\s(?:(?:-[pF]|--(?:package|exclude|features|manifest-path|target|"  \
    "target-dir|profile|config))[= ]" WORD "|--(?:workspace|all|all-features|no-default-features|" \
    "release|locked|offline|frozen))(?!\\S)"

const char *native_runner_for(const GPtrArray *languages)
{
    const char *found = NULL;
    FOR_EACH (const Language, language, languages) {
        const char *own = json_text_at(language->data, "runner");
        if (!own || (found && !same(own, found)))
            return NULL;
        found = own;
    }
    return found;
}

bool native_is_call(const char *command, const char *tool)
{
    g_auto(GStrv) words = g_strsplit(tool, " ", -1);
    g_autofree char *spaced = g_strjoinv("\\s+(?:\\+\\S+\\s+)?", words);
    g_autofree char *pattern = g_strconcat(
        VARIABLES, spaced, "(?!\\S)(?:\"[^\"`]*\"|'[^']*'|[^;&|<>#`\\n\"'])*+\\s*\\z", NULL);
    return text_matches(pattern, command);
}

/* Sets `subcommand` to where "test" stands. Returns whether the tool is Go. */
static bool find_subcommand(const char *command, Span *subcommand)
{
    g_autoptr(GRegex) regex = g_regex_new(TEST_CALL, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int start = (int)strlen(command);
    int end = start;
    int tool = start;
    if (g_regex_match(regex, command, 0, &match)) {
        g_match_info_fetch_pos(match, 1, &tool, NULL);
        g_match_info_fetch_pos(match, 2, &start, &end);
    }
    *subcommand = (Span){start, end};
    return command[tool] == 'g';
}

char *native_insert(const char *command, const char *words)
{
    Span subcommand;
    find_subcommand(command, &subcommand);
    return g_strdup_printf("%.*s %s%s", (int)subcommand.end, command, words,
                           command + subcommand.end);
}

char *native_without_shell(const char *call)
{
    g_autoptr(GRegex) regex = g_regex_new(ASSIGNMENTS, G_REGEX_RAW, 0, NULL);
    return g_regex_replace(regex, call, -1, 0, "\\0exec ", 0, NULL);
}

char *native_rephrase(const char *command, const char *subcommand)
{
    Span span;
    bool is_go = find_subcommand(command, &span);
    GString *text = g_string_append(g_string_new_len(command, span.start), subcommand);
    g_autoptr(GRegex) regex = g_regex_new(is_go ? GO_OPTIONS : CARGO_OPTIONS, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, command + span.end, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *option = g_match_info_fetch(match, 0);
        g_string_append(text, option);
    }
    return g_string_free(text, FALSE);
}

static bool is_plain_call(const Config *config, const char *runner)
{
    g_autofree char *tool = g_strconcat(runner, " test", NULL);
    return native_is_call(config_text(config, OPTION_TEST_COMMAND), tool) &&
           same(config->origins[OPTION_BUILD_COMMAND], ORIGIN_DETECTED);
}

static char *find_hindrance(const Config *config, const char *runner)
{
    if (config_text(config, OPTION_RESET_COMMAND))
        return g_strdup("the test command has a reset before it");
    if (same(runner, "cc") || is_plain_call(config, runner))
        return NULL;
    return g_strdup_printf("the test command is no plain call of `%s test`, or has a build of the "
                           "user's before it",
                           runner);
}

const char *native_go_packages(const Config *config)
{
    g_autofree char *folder = path_join(config->root, config_text(config, OPTION_FOLDER));
    return path_has(folder, "go.work") ? "$(go list -m -f '{{.Path}}/...')" : "./...";
}

/* With the features and tags that the user has chosen for the tests. */
static bool derive_build(Config *config, const char *runner, GError **error)
{
    const char *command = config_text(config, OPTION_TEST_COMMAND);
    bool is_go = same(runner, "go");
    g_autofree char *start =
        is_go ? native_rephrase(command, "build -o /dev/null") : native_insert(command, "--no-run");
    g_autofree char *build =
        g_strconcat(start, is_go ? " " : "", is_go ? native_go_packages(config) : "", NULL);
    return config_set_text(config, "build_command", build, ORIGIN_DETECTED, error);
}

bool native_choose_runner(Config *config, const char *runner, char **hindrance, GError **error)
{
    if (is_plain_call(config, runner) &&
        !strstr(config_text(config, OPTION_TEST_COMMAND), "--doc") &&
        !derive_build(config, runner, error))
        return false;
    if (!same(config_text(config, OPTION_RUNNER), "command"))
        *hindrance = find_hindrance(config, runner);
    return config_settle_runner(config, runner, *hindrance, error);
}
