/* How a prompt shows a mutant. */
#pragma once

#include "llm/model.h"
#include "mutate/mutant.h"

/* The instructions and, if there is room, the mutant's file. A new string. */
char *subject_context(const Model *model, const char *instructions, const Mutant *mutant);

/* Its function before and after, as a new string. Edits elsewhere in the file leave it the same. */
char *subject_text(const Model *model, const Mutant *mutant);
