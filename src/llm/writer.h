/* Has a model write tests that kill survivors, and keeps those that are seen to. */
#pragma once

#include "llm/drafts.h"
#include "llm/model.h"

/* What became of one survivor. */
typedef struct {
    const Mutant *mutant; /* detected by now, if all has gone well */
    bool has_own_test;
    guint attempts;
    char *flaw; /* of the last test that was thrown away, or NULL */
} Attempt;

typedef struct {
    Drafts *drafts; /* the tests that are kept */
    GArray *attempts;
} Writing;

void writing_clear(Writing *writing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Writing, writing_clear)

/* `mutants` are the project's, the most wanted first. What `writing` gets is sound even if this
 * fails. */
bool writer_run(Model *model, Project *project, const GPtrArray *mutants, Writing *writing,
                GError **error);
