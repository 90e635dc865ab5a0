/* How each command that has a manifest ends: its summary, its reports and its gate. */
#pragma once

#include "cli/cli.h"
#include "report/gate.h"

/* `earlier` is the manifest that was replayed, or NULL. */
bool conclude(Invocation *invocation, const Manifest *manifest, const Manifest *earlier,
              const Gate *gate, GError **error);

/* Tests the project's mutants, and concludes. */
bool run_and_conclude(Invocation *invocation, Project *project, const Manifest *earlier,
                      GError **error);

/* Says where the reports at `paths` are. */
void name_reports(Invocation *invocation, const GPtrArray *paths);

/* For a report that goes into the log: the results' stream, unless that has a form of its own. */
static inline FILE *invocation_log(const Invocation *invocation)
{
    return invocation->out.format < FORMAT_MARKDOWN ? invocation->out.file : stderr;
}
