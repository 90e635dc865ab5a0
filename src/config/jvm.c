#include "config/jvm.h"

#define CALL_OF(tool) "^\\s*(\\w+=\\S*\\s+)*(\\S*/)?" tool "w?\\s[^;&|<>#\\n]*$"
#define TEST_TASK "\\s(\\S*:)?(test|\\w+Test)(\\s|$)"
/* Besides the tests, these run checks or other programs that a mutant could fail. */
#define WIDER_TASK                                                                                 \
    "\\s(\\S*:)?(package|verify|install|deploy|integration-test|site|check|build)(\\s|$)"

static bool command_matches(const Config *config, const char *pattern)
{
    return g_regex_match_simple(pattern, config_text(config, OPTION_TEST_COMMAND), G_REGEX_RAW, 0);
}

bool jvm_uses_gradle(const Config *config)
{
    return command_matches(config, CALL_OF("gradle"));
}

static const char *find_hindrance(const Config *config)
{
    if (!(jvm_uses_gradle(config) || command_matches(config, CALL_OF("mvn"))) ||
        !command_matches(config, TEST_TASK))
        return "the test command is no plain call of `mvn test` or `gradle test`";
    if (command_matches(config, WIDER_TASK))
        return "the test command does more than test";
    if (config_text(config, OPTION_RESET_COMMAND) ||
        !same(config->origins[OPTION_BUILD_COMMAND], ORIGIN_DETECTED))
        return "the test command has a reset or a build of the user's before it";
    return NULL;
}

bool jvm_choose_runner(Config *config, char **hindrance, GError **error)
{
    const char *wanted = config_text(config, OPTION_RUNNER);
    if (same(wanted, "command"))
        return true;
    *hindrance = g_strdup(find_hindrance(config));
    /* Any other may be meant for another part of the project. */
    if (!same(wanted, "junit"))
        return config_set_text(config, "runner", *hindrance ? "command" : "junit", ORIGIN_DETECTED,
                               error);
    return !*hindrance ||
           fail(error, FAULT_USAGE, "the junit runner cannot be used: %s", *hindrance);
}
