#include "cli/conclusion.h"

static bool report(Invocation *invocation, GError **error)
{
    g_autofree char *folder = NULL;
    const GOptionEntry own[] = {
        {"output", 0, 0, G_OPTION_ARG_FILENAME, &folder,
         "Write the reports here, and not to .sabot/reports", "DIR"},
        {0},
    };
    if (!invocation_parse(invocation, own, error) || !invocation_expect(invocation, 0, 1, error))
        return false;
    Config *config = invocation->config;
    const char *path = invocation->arguments[0];
    g_auto(Gate) gate = {0};
    if ((folder && !config_set_text(config, "report_dir", folder, "--output", error)) ||
        !gate_load(&gate, config, error))
        return false;
    g_autoptr(Manifest) manifest =
        path ? manifest_read(path, error) : manifest_load(config->root, error);
    return manifest && conclude(invocation, manifest, NULL, &gate, error);
}

const Command report_command = {
    "report", "[MANIFEST]", "Write the reports of the last run, or of any manifest, again", report};
