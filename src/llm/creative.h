/* Mutants that a model proposes: for whole functions, and where an operator has a prompt. */
#pragma once

#include "llm/ideas.h"
#include "llm/model.h"

/* `categories` are those to ask for. Returns the rules that the proposals name, in a new array. */
GPtrArray *creative_propose(Model *model, const Config *config, GStrv categories, GArray *canvases);

/* Likewise, but asks nothing: it proposes again what a model has among an earlier run's mutants.
 * In carry_over.c. */
GPtrArray *creative_recall(const GPtrArray *mutants, GArray *canvases);
