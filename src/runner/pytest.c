/* pytest, kept loaded by the agent in agents/python, which forks a process for each trial. */
#include "runner/agent.h"
#include "runner/python_env.h"

#include <unistd.h>

typedef struct {
    Runner base;
    Process process;
    Zygote fresh;  /* has not yet imported the project */
    Zygote loaded; /* has collected the tests */
    bool has_plan, has_loaded, is_unusable;
} Pytest;

static Runner *pytest_new(const RunnerType *type, const Setting *setting)
{
    Pytest *pytest = g_new0(Pytest, 1);
    pytest->base = (Runner){.type = type, .setting = setting};
    return &pytest->base;
}

static void stop(Pytest *pytest)
{
    process_finish(&pytest->process);
    zygote_close(&pytest->fresh);
    zygote_close(&pytest->loaded);
    pytest->has_plan = pytest->has_loaded = false;
}

static void pytest_free(Runner *runner)
{
    stop((Pytest *)runner);
    g_free(runner);
}

static Zygote new_zygote(Pytest *pytest, Layer old)
{
    return (Zygote){.process = &pytest->process, .setting = pytest->base.setting, .layer = old};
}

static bool launch(Pytest *pytest, GError **error)
{
    Workspace *workspace = pytest->base.setting->workspace;
    g_autoptr(PytestCommand) command =
        pytest_command_parse(config_text(workspace->sandbox->config, OPTION_TEST_COMMAND));
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, pytest->base.setting->python, "-m", "sabot_agent",
                            command->as_module ? "module" : "script", NULL);
    python_env_add_arguments(workspace, command, builder);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_auto(GStrv) env = python_env_with_agent(workspace, command);
    pytest->fresh = new_zygote(pytest, pytest->fresh.layer);
    pytest->loaded = new_zygote(pytest, pytest->loaded.layer);
    int channels[2] = {-1, -1};
    bool started = workspace_use_layer(workspace, (Layer){0}, error) &&
                   channel_open(&pytest->fresh.channel, &channels[0], error) &&
                   channel_open(&pytest->loaded.channel, &channels[1], error) &&
                   workspace_start(workspace, &pytest->process, argv, env, channels, error);
    for (size_t i = 0; i < G_N_ELEMENTS(channels) && channels[i] >= 0; i++)
        close(channels[i]);
    return started;
}

/* Sets `obstacle` if the zygote is not fit to be forked. */
static bool await_zygote(Pytest *pytest, Zygote *zygote, const char **obstacle, GError **error)
{
    g_autoptr(json_t) ready = NULL;
    bool is_whole;
    if (!channel_ask(&zygote->channel, &pytest->process, NULL, &ready, error) ||
        !workspace_set_aside(pytest->base.setting->workspace, &zygote->layer, &is_whole, error))
        return false;
    *obstacle = ready ? g_intern_string(json_text_at(ready, "obstacle")) : "fails";
    if (!*obstacle && !is_whole)
        *obstacle = "changes the project's files";
    return true;
}

static void set_handicap(Pytest *pytest, const char *what, const char *obstacle, const char *so)
{
    g_autofree char *text = g_strjoin(" ", what, obstacle, NULL);
    g_autofree char *whole = g_strjoin(", so ", text, so, NULL);
    pytest->base.handicap = g_intern_string(whole);
}

static bool start(Pytest *pytest, GError **error)
{
    const char *obstacle;
    if (!launch(pytest, error))
        return false;
    channel_send(&pytest->fresh.channel, agent_setup(pytest->base.setting));
    if (!await_zygote(pytest, &pytest->fresh, &obstacle, error))
        return false;
    if (obstacle) {
        set_handicap(pytest, "starting pytest with sabot's agent", obstacle,
                     "the test command runs for each mutant");
        pytest->is_unusable = true;
        stop(pytest);
    }
    return true;
}

static bool load(Pytest *pytest, GError **error)
{
    g_autoptr(json_t) planned = NULL;
    g_autoptr(json_t) started = NULL;
    const char *obstacle;
    pytest->has_plan = true;
    if (!channel_ask(&pytest->fresh.channel, &pytest->process,
                     agent_plan(pytest->base.setting->plan), &planned, error))
        return false;
    if (pytest->base.handicap)
        return true;
    if (!workspace_use_layer(pytest->base.setting->workspace, pytest->fresh.layer, error) ||
        !channel_ask(&pytest->fresh.channel, &pytest->process, json_pack("{ss}", "op", "load"),
                     &started, error) ||
        !await_zygote(pytest, &pytest->loaded, &obstacle, error))
        return false;
    pytest->has_loaded = !obstacle;
    if (!obstacle)
        return true;
    set_handicap(pytest, "loading the tests", obstacle, "they are loaded anew for each mutant");
    /* What the load has started goes with it. */
    stop(pytest);
    return start(pytest, error) && (pytest->is_unusable || load(pytest, error));
}

static bool pytest_ready(Runner *runner, GError **error)
{
    Pytest *pytest = (Pytest *)runner;
    if (!pytest->is_unusable && !pytest->process.keeper && !start(pytest, error))
        return false;
    return pytest->is_unusable || pytest->has_plan || !runner->setting->plan || load(pytest, error);
}

static bool stop_if_lost(Pytest *pytest, const Zygote *zygote)
{
    if (zygote->is_lost)
        stop(pytest);
    return true;
}

static bool pytest_place(Runner *runner, const Trial *trial, Placement *placement, GError **error)
{
    Pytest *pytest = (Pytest *)runner;
    Zygote *zygote = pytest->has_loaded ? &pytest->loaded : &pytest->fresh;
    return pytest->is_unusable ||
           (agent_place(zygote, trial, placement, error) && stop_if_lost(pytest, zygote));
}

static bool pytest_run(Runner *runner, const Trial *trial, Outcome *outcome, GError **error)
{
    Pytest *pytest = (Pytest *)runner;
    bool is_fresh = trial->is_fresh || trial->is_survey || !pytest->has_loaded;
    Zygote *zygote = is_fresh ? &pytest->fresh : &pytest->loaded;
    outcome->result = RESULT_LOST;
    return pytest->is_unusable ||
           (agent_run(zygote, trial, outcome, error) && stop_if_lost(pytest, zygote));
}

const RunnerType pytest_runner = {"pytest",     pytest_new, pytest_ready,
                                  pytest_place, pytest_run, .free = pytest_free};
