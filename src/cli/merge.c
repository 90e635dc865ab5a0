#include "cli/conclusion.h"

static bool merge(Invocation *invocation, GError **error)
{
    g_autofree char *output = NULL;
    const GOptionEntry own[] = {
        {"output", 0, 0, G_OPTION_ARG_FILENAME, &output,
         "Write the manifest here, and not as the project's last run", "FILE"},
        {0},
    };
    g_auto(Gate) gate = {0};
    if (!invocation_parse(invocation, own, error) ||
        !invocation_expect(invocation, 1, G_MAXUINT, error) ||
        !gate_load(&gate, invocation->config, error))
        return false;
    g_autoptr(GPtrArray) shards = g_ptr_array_new_with_free_func((GDestroyNotify)manifest_free);
    FOR_EACH_STRING (path, invocation->arguments) {
        Manifest *shard = manifest_read(path, error);
        if (!shard)
            return false;
        g_ptr_array_add(shards, shard);
    }
    g_autoptr(Manifest) whole = manifests_merge(shards, invocation->arguments, error);
    return whole &&
           (output ? manifest_write(whole, output, error)
                   : manifest_save(whole, invocation->config->root, error)) &&
           conclude(invocation, whole, NULL, &gate, error);
}

const Command merge_command = {"merge", "MANIFEST...", "Join the manifests of a run's shards",
                               merge};
