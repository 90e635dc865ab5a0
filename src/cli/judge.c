#include "base/interrupt.h"
#include "cli/lookup.h"
#include "llm/opinions.h"
#include "report/mutants.h"
#include "store/notes.h"

static bool judge(Invocation *invocation, GError **error)
{
    if (!invocation_parse(invocation, NULL, error))
        return false;
    g_autoptr(Model) model = model_require(invocation->config, &invocation->events, error);
    g_autoptr(Project) project = NULL;
    g_autoptr(GPtrArray) mutants = model ? lookup_survivors(invocation, &project, error) : NULL;
    if (!mutants || !interrupt_catch_signals(error))
        return false;
    opinions_gather(model, mutants);
    if (!notes_save_opinions(invocation->config->root, mutants, error))
        return false;
    Output out = invocation->out;
    out.format = out.format == FORMAT_TERSE ? FORMAT_VERBOSE : out.format;
    report_mutants(&out, mutants, NULL);
    return model_check(model, error);
}

const Command judge_command = {
    "judge", "[ID...]", "Ask a model whether the top survivors, or these, are equivalent", judge};
