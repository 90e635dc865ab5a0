/* A model's opinion on whether a survivor is equivalent. */
#pragma once

#include "llm/model.h"
#include "mutate/mutant.h"

/* Sets the opinion of each mutant on which the model gives one. */
void opinions_gather(Model *model, const GPtrArray *mutants);
