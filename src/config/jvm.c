#include "config/jvm.h"

#include "base/text.h"

#define CALL_OF(tool) "^\\s*(\\w+=\\S*\\s+)*(\\S*/)?" tool "w?(?!.*\\s#)\\s[^;&|<>\\n]*$"
#define TEST_TASK "\\s(\\S*:)?(test|[a-z]\\w*Test)(?!\\S)"
#define GRADLE_FILTER "\\s--(tests[= ]('[^']*'|\"[^\"]*\"|\\S+)|fail-fast)"
/* Besides the tests, these run checks or other programs that a mutant could fail. */
#define WIDER_TASK                                                                                 \
    "\\s(\\S*:)?(package|verify|install|deploy|integration-test|site|check|build)(\\s|$)"

static bool command_matches(const Config *config, const char *pattern)
{
    const char *command = config_text(config, OPTION_TEST_COMMAND);
    return text_matches(pattern, command);
}

bool jvm_uses_gradle(const Config *config)
{
    return command_matches(config, CALL_OF("gradle"));
}

bool jvm_is_plain_call(const Config *config)
{
    return (jvm_uses_gradle(config) || command_matches(config, CALL_OF("mvn"))) &&
           command_matches(config, TEST_TASK) && !command_matches(config, WIDER_TASK) &&
           same(config->origins[OPTION_BUILD_COMMAND], ORIGIN_DETECTED);
}

static const char *find_hindrance(const Config *config)
{
    if (!jvm_is_plain_call(config))
        return "the test command is no plain call of `mvn test` or `gradle test`, or has a build of the user's before it";
    return config_text(config, OPTION_RESET_COMMAND) ? "the test command has a reset before it"
                                                     : NULL;
}

/* With the tool and the options that the user has chosen for the tests. */
static bool derive_build(Config *config, GError **error)
{
    bool is_gradle = jvm_uses_gradle(config);
    g_autofree char *rest = text_replace(is_gradle ? TEST_TASK "|" GRADLE_FILTER : TEST_TASK,
                                         config_text(config, OPTION_TEST_COMMAND), "");
    g_autofree char *build = g_strconcat(
        rest, is_gradle ? " " GRADLE_ALONE " testClasses" : " " MAVEN_ALONE " test-compile", NULL);
    return config_set_text(config, "build_command", build, ORIGIN_DETECTED, error);
}

bool jvm_choose_runner(Config *config, char **hindrance, GError **error)
{
    if (jvm_is_plain_call(config) && !derive_build(config, error))
        return false;
    if (!same(config_text(config, OPTION_RUNNER), "command"))
        *hindrance = g_strdup(find_hindrance(config));
    return config_settle_runner(config, "junit", *hindrance, error);
}
