/* A program that is given source, and answers with edits. */
#pragma once

#include "base/events.h"
#include "mutate/proposals.h"
#include "plugin/program.h"

typedef struct Proposer Proposer;

/* NULL, after a warning, if it does not answer the greeting. */
Proposer *proposer_start(const char *name, const char *command, const char *root, Events *events);
void proposer_free(Proposer *proposer);

/* Appends Proposals, whose rules last as long as the proposer. From any thread. */
void proposer_ask(Proposer *proposer, const Source *source, GArray *proposals);

void proposer_list_operators(const Proposer *proposer, GPtrArray *operators);
