#include "base/interrupt.h"
#include "cli/cli.h"
#include "report/checks.h"

/* "90", "90s", "10m", "1.5h" */
static bool parse_duration(const char *text, double *seconds, GError **error)
{
    char *unit;
    *seconds = g_ascii_strtod(text, &unit);
    *seconds *= same(unit, "h") ? 3600 : same(unit, "m") ? 60 : 1;
    return (*seconds > 0 && g_regex_match_simple("^[smh]?\\z", unit, G_REGEX_RAW, 0)) ||
           fail(error, FAULT_USAGE, "--time-budget takes a time such as 90s, 10m or 2h, not '%s'",
                text);
}

static bool verify(Invocation *invocation, GError **error)
{
    int sample = 0;
    double seconds = 0;
    g_autofree char *budget = NULL;
    const GOptionEntry own[] = {
        {"sample", 0, 0, G_OPTION_ARG_INT, &sample, "Check this many, of every status. 0: all",
         "N"},
        {"time-budget", 0, 0, G_OPTION_ARG_FILENAME, &budget,
         "Begin no check after this long: 90s, 10m", "TIME"},
        {0},
    };
    if (!invocation_parse(invocation, own, error) || !invocation_expect(invocation, 0, 0, error) ||
        (budget && !parse_duration(budget, &seconds, error)))
        return false;
    if (sample < 0)
        return fail(error, FAULT_USAGE, "--sample takes a number of mutants, or 0 for all");
    Config *config = invocation->config;
    g_autoptr(Manifest) manifest = manifest_load(config->root, error);
    if (!manifest || !config_from_json(config, manifest->settings, "the last run", error) ||
        !invocation_override(invocation, error) || !interrupt_catch_signals(error))
        return false;
    g_autoptr(Project) project = project_open(config, &invocation->events, error);
    g_autoptr(GArray) checks =
        project ? verify_run(project, manifest, sample, seconds, error) : NULL;
    progress_end(&invocation->progress);
    return checks && (report_checks(&invocation->out, checks) == 0 ||
                      fail(error, FAULT_GATE, "the last run disagrees with the reference"));
}

const Command verify_command = {
    "verify", "", "Hold the last run's verdicts against the plain test command", verify};
