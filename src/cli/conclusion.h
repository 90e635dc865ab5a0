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
