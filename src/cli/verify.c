#include "base/interrupt.h"
#include "base/text.h"
#include "cli/cli.h"
#include "report/checks.h"

static bool verify(Invocation *invocation, GError **error)
{
    int sample = 0;
    const GOptionEntry own[] = {
        {"sample", 0, 0, G_OPTION_ARG_INT, &sample, "Check this many, of every status. 0: all",
         "N"},
        {0},
    };
    if (!invocation_parse(invocation, own, error) || !invocation_expect(invocation, 0, 0, error))
        return false;
    if (sample < 0)
        return fail(error, FAULT_USAGE, "--sample takes a number of mutants, or 0 for all");
    Config *config = invocation->config;
    g_autoptr(Manifest) manifest = manifest_load(config->root, error);
    /* Only a budget on this command line is meant for the check. */
    if (manifest)
        json_object_set_new(manifest->settings, "time_budget", json_string(""));
    if (!manifest || !config_from_json(config, manifest->settings, "the last run", error) ||
        !invocation_override(invocation, error) || !interrupt_catch_signals(error))
        return false;
    g_autoptr(Project) project = project_open(config, &invocation->events, error);
    const char *budget = config_text(config, OPTION_TIME_BUDGET);
    g_autoptr(GArray) checks =
        project ? verify_run(project, manifest, sample, budget ? text_seconds(budget) : 0, error)
                : NULL;
    progress_end(&invocation->progress);
    return checks && (report_checks(&invocation->out, checks) == 0 ||
                      fail(error, FAULT_GATE, "the last run disagrees with the reference"));
}

const Command verify_command = {
    "verify", "", "Hold the last run's verdicts against the plain test command", verify};
