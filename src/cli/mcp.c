#include "server/mcp.h"
#include "cli/cli.h"

static bool mcp(Invocation *invocation, GError **error)
{
    const GOptionEntry own[] = {
        {"repo", 0, 0, G_OPTION_ARG_FILENAME, &invocation->folder, "Work in this project", "DIR"},
        {0},
    };
    return invocation_parse(invocation, own, error) && invocation_expect(invocation, 0, 0, error) &&
           mcp_serve(invocation_settings(invocation), error);
}

const Command mcp_command = {"mcp", "", "Serve a coding agent, by the Model Context Protocol", mcp};
