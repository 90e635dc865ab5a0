/* The server of the Model Context Protocol, for coding agents. */
#pragma once

#include "server/settings.h"

/* Until its input ends. */
bool mcp_serve(Settings settings, GError **error);
