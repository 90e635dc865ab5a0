/* The test frameworks of Node, kept loaded by the agent in agents/js. Mutants are behind switches.
 */
#include "config/node.h"

#include "base/files.h"
#include "runner/agent.h"

#include <unistd.h>

typedef struct {
    Runner base;
    Process process;
    Zygote agent;
    guint edition; /* of the switches that the agent has */
    bool has_plan, checks_types, is_unusable;
} Node;

static Runner *node_new(const RunnerType *type, const Setting *setting)
{
    Node *node = g_new0(Node, 1);
    node->base = (Runner){.type = type, .setting = setting};
    return &node->base;
}

static void stop(Node *node)
{
    process_finish(&node->process);
    zygote_close(&node->agent);
    node->has_plan = false;
}

static void node_free(Runner *runner)
{
    stop((Node *)runner);
    g_free(runner);
}

static bool write_instrumented(const Setting *setting, const char *folder, GError **error)
{
    if (!folder_make(folder, error))
        return false;
    FOR_EACH (const Source, source, setting->sources) {
        g_autofree char *path = g_strdup_printf("%s/%u", folder, source->number);
        g_autofree char *text = switches_write(setting->switches, source, false);
        g_autoptr(GBytes) bytes = source_encode(source, text ? text : source->text);
        if (!g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL),
                                      (gssize)g_bytes_get_size(bytes),
                                      G_FILE_SET_CONTENTS_CONSISTENT, 0666, error))
            return false;
    }
    return true;
}

static json_t *pack_type_check(const Step *step)
{
    g_auto(GStrv) words = NULL;
    const char *config = NULL;
    g_shell_parse_argv(step->command, NULL, &words, NULL);
    for (char **word = words; word && *word; word++)
        config = same(*word, "-p") || same(*word, "--project") ? word[1] : config;
    return json_pack("{ss ss*}", "folder", step->folder, "config", config);
}

static json_t *pack_command(const Step *step)
{
    g_autofree char *environment = step_environment(step);
    g_autofree char *node = g_strconcat("exec env ", environment, "node", step->node_options, NULL);
    return json_pack("{ss ss ss ss}", "framework", step->framework, "folder", step->folder, "node",
                     node, "arguments", step->arguments);
}

static json_t *pack_setup(const Setting *setting, const char *instrumented)
{
    json_t *commands = json_array();
    json_t *checks = json_array();
    g_autoptr(GPtrArray) steps = runner_node_steps(setting->workspace);
    for (guint i = 0; steps && i < steps->len; i++) {
        const Step *step = steps->pdata[i];
        if (step->kind == STEP_FRAMEWORK)
            json_array_append_new(commands, pack_command(step));
        else
            json_array_append_new(checks, pack_type_check(step));
    }
    json_t *setup = agent_setup(setting);
    json_object_update_new(setup, json_pack("{ss so so}", "instrumented", instrumented, "commands",
                                            commands, "type_checks", checks));
    return setup;
}

static bool launch(Node *node, GError **error)
{
    const Setting *setting = node->base.setting;
    Workspace *workspace = setting->workspace;
    g_autofree char *script = path_join(workspace->sandbox->folder, "agents/js/conductor.js");
    g_autofree char *instrumented = path_join(workspace->folder, "instrumented");
    int channels[2] = {0};
    node->agent = (Zygote){.process = &node->process, .setting = setting};
    node->edition = switches_edition(setting->switches);
    if (!write_instrumented(setting, instrumented, error) ||
        !channel_open(&node->agent.channel, &channels[0], error))
        return false;
    bool started = workspace_start(workspace, &node->process, (char *[]){"node", script, NULL},
                                   workspace->env, channels, error);
    close(channels[0]);
    channel_send(&node->agent.channel, pack_setup(setting, instrumented));
    return started;
}

static bool start(Node *node, GError **error)
{
    g_autoptr(json_t) ready = NULL;
    if (!launch(node, error) ||
        !channel_ask(&node->agent.channel, &node->process, NULL, &ready, error))
        return false;
    g_debug("started seconds=%.4f", json_number_value(json_object_get(ready, "testing")));
    node->checks_types = json_flag_at(ready, "checks_types");
    const char *obstacle = ready ? json_text_at(ready, "obstacle") : "fails under sabot's agent";
    if (!obstacle)
        return true;
    g_autofree char *handicap = g_strdup_printf("%s %s, so the test command runs for each mutant",
                                                node->base.type->name, obstacle);
    node->base.handicap = g_intern_string(handicap);
    node->is_unusable = true;
    stop(node);
    return true;
}

static bool node_ready(Runner *runner, GError **error)
{
    Node *node = (Node *)runner;
    const Setting *setting = runner->setting;
    if (node->agent.is_lost || node->edition != switches_edition(setting->switches))
        stop(node);
    if (!node->is_unusable && !node->process.keeper && !start(node, error))
        return false;
    if (node->is_unusable || node->has_plan || !setting->plan)
        return true;
    g_autoptr(json_t) planned = NULL;
    node->has_plan = true;
    return channel_ask(&node->agent.channel, &node->process, agent_plan(setting->plan), &planned,
                       error);
}

static json_t *pack_edited_files(const Mutant *mutant)
{
    json_t *files = json_array();
    for (const Edit *edit = mutant->edits, *end = edit + mutant->edit_count; edit < end;) {
        const Source *source = edit->source;
        g_autoptr(GString) text = g_string_new(NULL);
        guint copied = 0;
        for (; edit < end && edit->source == source; copied = edit++->end)
            g_string_append(g_string_append_len(text, source->text + copied, edit->start - copied),
                            edit->replacement);
        g_string_append(text, source->text + copied);
        json_array_append_new(files, json_pack("[is]", source->number, text->str));
    }
    return files;
}

static bool node_place(Runner *runner, const Trial *trial, Placement *placement, GError **error)
{
    Node *node = (Node *)runner;
    if (node->is_unusable)
        return true;
    if (node->checks_types && !trial->is_valid) {
        g_autoptr(json_t) answer = NULL;
        json_t *question =
            json_pack("{ss so}", "op", "check", "files", pack_edited_files(trial->mutant));
        if (!channel_ask(&node->agent.channel, &node->process, question, &answer, error))
            return false;
        node->agent.is_lost = !answer;
        placement->method = json_flag_at(answer, "invalid") ? METHOD_INVALID : METHOD_NONE;
        if (!answer || placement->method == METHOD_INVALID)
            return true;
    }
    placement_by_switch(placement, runner->setting, trial->mutant);
    return true;
}

static bool node_run(Runner *runner, const Trial *trial, Outcome *outcome, GError **error)
{
    Node *node = (Node *)runner;
    outcome->result = RESULT_LOST;
    return node->is_unusable || agent_run(&node->agent, trial, outcome, error);
}

#define NODE_RUNNER(name)                                                                          \
    {name, node_new, node_ready, node_place, node_run, node_free, .uses_switches = true}

const RunnerType vitest_runner = NODE_RUNNER("vitest");
const RunnerType jest_runner = NODE_RUNNER("jest");
const RunnerType mocha_runner = NODE_RUNNER("mocha");
const RunnerType node_runner = NODE_RUNNER("node");
