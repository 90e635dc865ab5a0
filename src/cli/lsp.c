#include "server/lsp.h"
#include "cli/cli.h"

static bool lsp(Invocation *invocation, GError **error)
{
    const GOptionEntry own[] = {
        {"stdio", 0, 0, G_OPTION_ARG_NONE, &(gboolean){FALSE},
         "Speak on stdin and stdout, as it does anyway", NULL},
        {0},
    };
    return invocation_parse(invocation, own, error) && invocation_expect(invocation, 0, 0, error) &&
           lsp_serve(invocation_settings(invocation), error);
}

const Command lsp_command = {"lsp", "", "Show survivors in an editor, as a language server", lsp};
