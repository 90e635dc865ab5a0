#include "cli/conclusion.h"

static bool run(Invocation *invocation, GError **error)
{
    if (!invocation_parse(invocation, NULL, error))
        return false;
    g_autoptr(Project) project = project_open(invocation->config, &invocation->events, error);
    if (project)
        project->may_ask_model = true;
    return project && project_mutate(project, invocation->arguments, NULL, error) &&
           run_and_conclude(invocation, project, NULL, error);
}

const Command run_command = {"run", "[PATH[:FROM-TO]...]",
                             "Test the project's mutants, or those in some files or lines", run};
