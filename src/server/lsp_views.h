/* What an editor shows of a document, as the Language Server Protocol has it. */
#pragma once

#include "server/document.h"

/* Each takes the document's URI and, for the first two, a mutant's id. */
#define COMMAND_MUTANT "sabot.rerun"
#define COMMAND_FUNCTION "sabot.runFunction"
#define COMMAND_FILE "sabot.runFile"
/* These take nothing. */
#define COMMAND_PROJECT "sabot.runProject"
#define COMMAND_CANCEL "sabot.cancel"

json_t *lsp_diagnostics(const Document *document);
json_t *lsp_hover(const Document *document, const json_t *position);
json_t *lsp_lenses(const Document *document, bool is_running);

/* In lsp_actions.c. */
json_t *lsp_actions(const Document *document, const json_t *range, bool is_running);

/* For that file. */
json_t *lsp_range(const Document *document, Span span);
json_t *lsp_call(const char *title, const char *name, const Document *document, const Site *site);
