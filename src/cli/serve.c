#include "cli/cli.h"
#include "server/hosted.h"
#include "server/live.h"

#include <unistd.h>

static bool serve(Invocation *invocation, GError **error)
{
    g_autofree char *address = NULL;
    g_autofree char *folder = NULL;
    g_auto(GStrv) names = NULL;
    const GOptionEntry own[] = {
        {"listen", 0, 0, G_OPTION_ARG_FILENAME, &address,
         "Listen here, and not on a free port of loopback", "[ADDRESS:]PORT"},
        {"manifests", 0, 0, G_OPTION_ARG_FILENAME, &folder,
         "Only show those in DIR/PROJECT/BRANCH/, to anyone who can connect", "DIR"},
        {"host", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &names, "Answer to this name too", "NAME"},
        {0},
    };
    if (!invocation_parse(invocation, own, error) || !invocation_expect(invocation, 0, 0, error))
        return false;
    if (!folder && (names || (address && strchr(address, ':'))))
        return fail(
            error, FAULT_USAGE,
            "a page that can start runs stays on loopback. --host and an address need --manifests");
    Site site = {address ? address : "0", names, folder ? hosted_handle : live_handle,
                 folder
                     ? (void *)hosted_new(folder, invocation->config, error)
                     : live_new(invocation_settings(invocation), invocation->config->root, error)};
    g_autofree char *origin = site.data ? http_start(&site, error) : NULL;
    if (!origin)
        return false;
    printf("%s%s\n", origin, folder ? "/" : live_path(site.data));
    fflush(stdout);
    /* Until a signal ends it. The janitor then clears up, and each verdict has been saved. */
    for (;;)
        pause();
}

const Command serve_command = {"serve", "", "Show the report in a browser, and start runs from it",
                               serve};
