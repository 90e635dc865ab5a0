#include "base/interrupt.h"
#include "base/text.h"
#include "cli/lookup.h"
#include "engine/steps.h"
#include "report/mutants.h"
#include "store/database.h"

typedef struct {
    const Output *out;
    Project *project;
    const char *workspace;
    Mutant *mutant;
} Step;

/* Takes `value`, which is what JSON shows in place of the text. */
static bool say(const Step *step, const char *text, json_t *value)
{
    if (step->out->format == FORMAT_JSON) {
        output_json(step->out, value);
        return true;
    }
    json_decref(value);
    output_print(step->out, COLOR_NONE, "%s\n", text);
    return true;
}

static bool tend_state(Step *step, GError **error)
{
    const GPtrArray *mutants = step->project->mutants;
    g_autoptr(Database) database = database_open(step->project->config->root, error);
    guint removed;
    if (!database || !database_keep_only(database, mutants, &removed, error))
        return false;
    guint pending = tally_mutants(mutants).of[STATUS_PENDING];
    g_autofree char *text = g_strdup_printf("%u mutants, %u pending; %u old verdicts removed",
                                            mutants->len, pending, removed);
    return say(
        step, text,
        json_pack("{si si si}", "mutants", mutants->len, "pending", pending, "removed", removed));
}

static bool tend_workspaces(Step *step, GError **error)
{
    g_auto(GStrv) names = steps_tend(step->project, error);
    json_t *items = json_array();
    FOR_EACH_STRING (name, names) {
        g_autofree char *root = steps_root(step->project, name, NULL);
        json_array_append_new(items, json_pack("{ss ss}", "workspace", name, "path", root));
    }
    g_autofree char *text = names ? g_strjoinv("\n", names) : NULL;
    g_autoptr(json_t) taken = items;
    return names && say(step, text, json_incref(taken));
}

static bool say_done(const Step *step, const char *what)
{
    g_autofree char *text = g_strdup_printf("Workspace %s: %s", step->workspace, what);
    return say(step, text,
               json_pack("{ss ss ss*}", "workspace", step->workspace, "done", what, "id",
                         step->mutant ? step->mutant->id : NULL));
}

static bool init_workspace(Step *step, GError **error)
{
    return steps_run(step->project, step->workspace, OPTION_SETUP_COMMAND, error) &&
           say_done(step, "set up");
}

static bool reset_workspace(Step *step, GError **error)
{
    return steps_run(step->project, step->workspace, OPTION_RESET_COMMAND, error) &&
           say_done(step, "reset");
}

static bool apply_mutation(Step *step, GError **error)
{
    return steps_apply(step->project, step->workspace, step->mutant, true, error) &&
           say_done(step, "applied");
}

static bool unapply_mutation(Step *step, GError **error)
{
    return steps_apply(step->project, step->workspace, step->mutant, false, error) &&
           say_done(step, "unapplied");
}

static bool test_mutation(Step *step, GError **error)
{
    g_autoptr(Database) database = database_open(step->project->config->root, error);
    if (!database || !steps_test(step->project, step->workspace, step->mutant, error) ||
        !database_save_verdict(database, step->mutant, error))
        return false;
    if (step->out->format == FORMAT_JSON)
        output_json(step->out, mutant_to_json(step->mutant));
    else
        report_mutant(step->out, step->mutant, DIFF_SMALL);
    return true;
}

static const struct {
    const char *name, *arguments;
    bool (*take)(Step *step, GError **error);
} steps[] = {
    {"tend-state", "", tend_state},
    {"tend-workspaces", "", tend_workspaces},
    {"init-workspace", " WORKSPACE", init_workspace},
    {"reset-workspace", " WORKSPACE", reset_workspace},
    {"apply-mutation", " WORKSPACE ID", apply_mutation},
    {"unapply-mutation", " WORKSPACE ID", unapply_mutation},
    {"test-mutation", " WORKSPACE ID", test_mutation},
};

static bool step(Invocation *invocation, GError **error)
{
    const char *names[G_N_ELEMENTS(steps) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        names[i] = steps[i].name;
    if (!invocation_parse(invocation, NULL, error) || !invocation_expect(invocation, 1, 3, error))
        return false;
    char **words = invocation->arguments;
    int chosen = text_choose("step", words[0], names, error);
    if (chosen < 0)
        return false;
    g_auto(GStrv) wanted = g_strsplit(steps[chosen].arguments, " ", -1);
    if (g_strv_length(words) != MAX(g_strv_length(wanted), 1))
        return fail(error, FAULT_USAGE, "usage: sabot step %s%s", words[0],
                    steps[chosen].arguments);
    g_autoptr(Project) project =
        lookup_project(invocation->config, &invocation->events, NULL, NULL, error);
    if (!project || !interrupt_catch_signals(error))
        return false;
    const char *id = words[1] ? words[2] : NULL;
    Step one = {&invocation->out, project, words[1],
                id ? mutants_find(project->mutants, id, error) : NULL};
    return (!id || one.mutant) && steps[chosen].take(&one, error);
}

const Command step_command = {
    "step",
    "tend-state | tend-workspaces | init-workspace W | reset-workspace W | "
    "apply-mutation W ID | unapply-mutation W ID | test-mutation W ID",
    "Take one stage of a run, for scripts", step};
