/* The language server. */
#pragma once

#include "server/settings.h"

/* Until the editor ends it. */
bool lsp_serve(Settings settings, GError **error);
