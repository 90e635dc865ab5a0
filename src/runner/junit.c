/* JUnit and TestNG, in JVMs that the agent in agents/jvm keeps warm. It also compiles the mutants.
 */
#include "config/jvm.h"
#include "runner/agent.h"
#include "runner/jvm_build.h"
#include "sandbox/builds.h"

#include <unistd.h>

typedef struct {
    Runner base;
    Process process;
    Zygote agent;
    json_t *build;     /* see jvm_build_ask() */
    GHashTable *given; /* the sources whose texts the agent has */
    bool has_plan;
} Junit;

static Runner *junit_new(const RunnerType *type, const Setting *setting)
{
    Junit *junit = g_new0(Junit, 1);
    junit->base = (Runner){.type = type, .setting = setting};
    junit->given = g_hash_table_new(NULL, NULL);
    return &junit->base;
}

static void stop(Junit *junit)
{
    process_finish(&junit->process);
    zygote_close(&junit->agent);
    g_hash_table_remove_all(junit->given);
    junit->has_plan = false;
}

static void junit_free(Runner *runner)
{
    Junit *junit = (Junit *)runner;
    stop(junit);
    json_decref(junit->build);
    g_hash_table_unref(junit->given);
    g_free(junit);
}

static void note_obstacle(Junit *junit, const char *obstacle)
{
    if (!obstacle)
        return;
    const Config *config = junit->base.setting->workspace->sandbox->config;
    g_autofree char *text = g_strdup_printf("%s %s, so the test command runs for each mutant",
                                            jvm_uses_gradle(config) ? "Gradle" : "Maven", obstacle);
    junit->base.handicap = g_intern_string(text);
    stop(junit);
}

static bool junit_build(Runner *runner, const Runner *first, GError **error)
{
    Junit *junit = (Junit *)runner;
    const json_t *known = ((const Junit *)first)->build;
    Workspace *workspace = runner->setting->workspace;
    bool has_setup = config_text(workspace->sandbox->config, OPTION_SETUP_COMMAND) != NULL;
    if (first->handicap || (json_flag_at(known, "can_be_copied") && !has_setup)) {
        runner->handicap = first->handicap;
        runner->spared = first->spared;
        junit->build = workspace_move_data(workspace, first->setting->workspace, known);
        return first->handicap || workspace_copy_kept(workspace, first->setting->workspace, error);
    }
    if (!jvm_build_ask(runner->setting, &junit->build, &runner->spared, error))
        return false;
    note_obstacle(junit, json_text_at(junit->build, "obstacle"));
    return true;
}

static bool launch(Junit *junit, GError **error)
{
    const Setting *setting = junit->base.setting;
    g_auto(GStrv) java = jvm_build_command(setting->workspace, json_text_at(junit->build, "home"),
                                           "sabot.conductor.Conductor");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    /* A JVM can take a socket only as one of its standard streams. */
    g_strv_builder_add_many(builder, "/bin/sh", "-c", "exec \"$@\" <&3 3<&-", "sh", NULL);
    g_strv_builder_addv(builder, (const char **)java);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    int channels[2] = {0};
    junit->agent = (Zygote){.process = &junit->process, .setting = setting};
    if (!channel_open(&junit->agent.channel, &channels[0], error))
        return false;
    bool started = workspace_start(setting->workspace, &junit->process, argv,
                                   setting->workspace->env, channels, error);
    close(channels[0]);
    return started;
}

static bool start(Junit *junit, GError **error)
{
    if (!launch(junit, error))
        return false;
    g_autoptr(json_t) ready = NULL;
    json_t *setup = jvm_build_setup(junit->base.setting);
    json_object_set(setup, "build", junit->build);
    if (!channel_ask(&junit->agent.channel, &junit->process, setup, &ready, error))
        return false;
    junit->agent.compiler = (pid_t)json_integer_at(ready, "pid");
    note_obstacle(junit, ready ? json_text_at(ready, "obstacle")
                               : "has made something that sabot's agent cannot read");
    return true;
}

static bool junit_ready(Runner *runner, GError **error)
{
    Junit *junit = (Junit *)runner;
    if (junit->agent.is_lost) {
        g_autofree char *output = workspace_last_output(runner->setting->workspace);
        g_debug("output:\n%s", output);
        stop(junit);
    }
    if (!runner->handicap && !junit->process.keeper && !start(junit, error))
        return false;
    if (runner->handicap || junit->has_plan || !runner->setting->plan)
        return true;
    g_autoptr(json_t) planned = NULL;
    junit->has_plan = true;
    return channel_ask(&junit->agent.channel, &junit->process, agent_plan(runner->setting->plan),
                       &planned, error);
}

static void give_sources(Junit *junit, const Mutant *mutant)
{
    for (guint i = 0; mutant && i < mutant->edit_count; i++) {
        const Source *source = mutant->edits[i].source;
        if (g_hash_table_add(junit->given, (gpointer)source))
            channel_send(&junit->agent.channel,
                         json_pack("{ss si ss%}", "op", "source", "file", source->number, "text",
                                   source->text, (size_t)source->length));
    }
}

static bool junit_foresee(Runner *runner, const GPtrArray *mutants, GError **error)
{
    Junit *junit = (Junit *)runner;
    if (!junit_ready(runner, error))
        return false;
    if (runner->handicap)
        return true;
    json_t *all = json_array();
    FOR_EACH (const Mutant, mutant, mutants) {
        give_sources(junit, mutant);
        json_array_append_new(all, agent_mutant(&(Trial){.mutant = mutant}));
    }
    channel_send(&junit->agent.channel, json_pack("{ss so}", "op", "foresee", "mutants", all));
    return true;
}

static bool junit_place(Runner *runner, const Trial *trial, Placement *placement, GError **error)
{
    Junit *junit = (Junit *)runner;
    if (runner->handicap)
        return true;
    give_sources(junit, trial->mutant);
    return agent_place(&junit->agent, trial, placement, error);
}

static bool junit_run(Runner *runner, const Trial *trial, Outcome *outcome, GError **error)
{
    Junit *junit = (Junit *)runner;
    outcome->result = RESULT_LOST;
    if (runner->handicap)
        return true;
    give_sources(junit, trial->mutant);
    return agent_run(&junit->agent, trial, outcome, error);
}

const RunnerType junit_runner = {"junit",     junit_new,     junit_ready,
                                 junit_place, junit_run,     junit_free,
                                 junit_build, junit_foresee, .keeps_order = true};
