/* The reference: the project's own commands, started anew for each trial. */
#include "runner/runner.h"

#include "base/files.h"
#include "config/jvm.h"
#include "config/native.h"
#include "config/node.h"
#include "mutate/language.h"
#include "native/builder.h"
#include "native/programs.h"
#include "runner/channel.h"
#include "runner/junit_reports.h"
#include "runner/jvm_build.h"
#include "runner/jvm_reference.h"
#include "runner/node_skips.h"
#include "runner/python_env.h"
#include "sandbox/builds.h"

#include <unistd.h>

#define CHECK_SECONDS 60

typedef struct {
    Runner base;
    const Config *config;
    Workspace *workspace;
    PytestCommand *pytest; /* NULL for any other test command */
    char *script;          /* a Node project's test command, written out; or NULL */
    bool is_jvm;           /* the test command is a plain call of Maven or Gradle, and builds too */
    const Builder *builder; /* of Go, Rust, C or C++; or NULL */
    bool is_built;
    GPtrArray *stale; /* of Source: mutated when they were last built */
    Process compiler;
    Channel to_compiler;
} Command;

static Runner *command_new(const RunnerType *type, const Setting *setting)
{
    Command *command = g_new0(Command, 1);
    command->base = (Runner){.type = type, .setting = setting};
    command->workspace = setting->workspace;
    command->config = setting->workspace->sandbox->config;
    if (setting->python)
        command->pytest = pytest_command_parse(config_text(command->config, OPTION_TEST_COMMAND));
    g_autoptr(GPtrArray) steps = runner_node_steps(command->workspace);
    command->script = steps ? node_steps_join(steps) : NULL;
    command->is_jvm = jvm_is_plain_call(command->config);
    command->builder = builder_for(setting->sources);
    command->stale = g_ptr_array_new();
    return &command->base;
}

static void command_free(Runner *runner)
{
    Command *command = (Command *)runner;
    process_finish(&command->compiler);
    channel_close(&command->to_compiler);
    g_clear_pointer(&command->pytest, pytest_command_free);
    g_free(command->script);
    g_ptr_array_unref(command->stale);
    g_free(command);
}

static bool command_ready(Runner *runner, GError **error)
{
    Command *command = (Command *)runner;
    Workspace *workspace = command->workspace;
    const Builder *builder = command->builder;
    if (!workspace_turn(workspace, false, error))
        return false;
    if (command->is_built || !config_text(command->config, OPTION_BUILD_COMMAND))
        return true;
    command->is_built = true;
    return (!command->is_jvm || jvm_build_provide_jar(workspace, &(bool){0}, error)) &&
           (!builder || !builder->equip_reference || builder->equip_reference(workspace, error)) &&
           workspace_establish(workspace, OPTION_BUILD_COMMAND, error);
}

static bool start_compiler(Command *command, GError **error)
{
    g_autofree char *script =
        path_join(command->workspace->sandbox->folder, "agents/python/compiler.py");
    char *argv[] = {(char *)command->base.setting->python, "-I", "-S", script, NULL};
    int channels[2] = {0};
    if (!channel_open(&command->to_compiler, &channels[0], error))
        return false;
    bool started = workspace_start(command->workspace, &command->compiler, argv,
                                   command->workspace->env, channels, error);
    close(channels[0]);
    return started;
}

/* Python has no build step that could tell a mutant which does not compile from one that fails. */
static bool check_syntax(Command *command, const Mutant *mutant, Outcome *outcome, GError **error)
{
    for (guint i = 0; mutant && i < mutant->edit_count; i++) {
        const Source *source = mutant->edits[i].source;
        if (!same(source->language->name, "python") || !mutant_edit_opens_file(mutant, i))
            continue;
        g_autoptr(json_t) answer = NULL;
        g_autofree char *path = path_join(command->workspace->root, source->path);
        if ((!command->compiler.keeper && !start_compiler(command, error)) ||
            !channel_ask(&command->to_compiler, &command->compiler, json_pack("{ss}", "path", path),
                         &answer, error))
            return false;
        if (!answer) {
            process_finish(&command->compiler);
            channel_close(&command->to_compiler);
            *outcome = (Outcome){.result = RESULT_LOST, .reason = "Python's compiler crashed"};
        } else if (!json_flag_at(answer, "compiles")) {
            outcome->result = RESULT_INVALID;
        }
    }
    return true;
}

static void conclude(const Meter *meter, int status, Result failure, Outcome *outcome)
{
    outcome->used = meter->used;
    outcome->testing_seconds += meter->used.seconds;
    outcome->reason = meter->exceeded;
    if (meter->exceeded || status != 0)
        outcome->result = meter->exceeded ? RESULT_CUT : failure;
}

/* Runs the command of an option, if it is set and all has gone well so far. */
static bool run_option(Command *command, OptionId option, Usage limits, Result failure,
                       Outcome *outcome, GError **error)
{
    if (outcome->result != RESULT_PASSED || !config_text(command->config, option))
        return true;
    g_auto(GStrv) argv = workspace_shell_command(command->workspace, option);
    g_auto(Meter) meter = meter_start(limits);
    int status;
    if (!workspace_run(command->workspace, argv, command->workspace->env, &meter, &status, error))
        return false;
    conclude(&meter, status, failure, outcome);
    if (outcome->result == RESULT_LOST)
        outcome->reason = "the reset command failed";
    return true;
}

/* A build may keep its products outside the workspace, and would not see that a file is as it was
 * again, since it is also as old as it was. */
static bool build(Command *command, const Trial *trial, Outcome *outcome, GError **error)
{
    if (!command->is_built || command->is_jvm || outcome->result != RESULT_PASSED)
        return true;
    Workspace *workspace = command->workspace;
    g_autoptr(GPtrArray) mutated = g_ptr_array_copy(workspace->edited, NULL, NULL);
    FOR_EACH (Source, source, command->stale) {
        if (!g_ptr_array_find(workspace->edited, source, NULL) &&
            !workspace_edit(workspace, source, source->bytes, error))
            return false;
    }
    Usage limits = trial->limits;
    if (limits.seconds > 0) {
        Usage own = runner_limits(command->config, workspace->first_build);
        limits = (Usage){MAX(limits.seconds, own.seconds), MAX(limits.memory, own.memory),
                         MAX(limits.written, own.written), NULL};
    }
    if (!run_option(command, OPTION_BUILD_COMMAND, limits, RESULT_INVALID, outcome, error))
        return false;
    g_ptr_array_set_size(command->stale, 0);
    g_ptr_array_extend(command->stale,
                       outcome->result == RESULT_PASSED ? mutated : workspace->edited, NULL, NULL);
    return true;
}

static GStrv pytest_argv(const Command *command)
{
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_strv_builder_add(argv, command->base.setting->python);
    if (command->pytest->as_module)
        g_strv_builder_add_many(argv, "-m", "pytest", NULL);
    else
        g_strv_builder_add_many(argv, "-c",
                                "import sys; sys.path[:] = filter(None, sys.path); import pytest; "
                                "sys.exit(pytest.console_main())",
                                NULL);
    g_strv_builder_add_many(argv, "-p", "sabot_pytest", NULL);
    python_env_add_arguments(command->workspace, command->pytest, argv);
    return g_strv_builder_end(argv);
}

/* sabot's plugin joins any pytest that the command starts, and names the tests in `report`. */
static GStrv env_with_plugin(const Command *command, const Trial *trial, const char *report,
                             GError **error)
{
    g_autofree char *path = path_join(command->workspace->scratch, "pytest.json");
    g_autoptr(json_t) settings = json_pack(
        "{ss ss sb sb so}", "folder", command->workspace->folder, "report", report, "survey",
        trial->is_survey, "go_on", trial->goes_on, "left_out", json_from_strings(trial->left_out));
    g_autofree char *text = json_dumps(settings, 0);
    unlink(report);
    unlink(path);
    if (!file_write(path, text, error))
        return NULL;
    GStrv env = python_env_with_agent(command->workspace, command->pytest);
    return g_environ_setenv(env, "SABOT_PYTEST", path, TRUE);
}

static void read_report(const char *report, const Trial *trial, Outcome *outcome)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(report, &text, NULL, NULL))
        return;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    bool is_named = outcome->result != RESULT_FAILED;
    outcome->killers = trial->goes_on && !is_named ? g_ptr_array_new() : NULL;
    FOR_EACH_STRING (line, lines) {
        g_autoptr(json_t) facts = json_loads(line, 0, NULL);
        const Record *record = facts ? outcome_add_record(outcome, facts) : NULL;
        if (record && record->failed && record->name && outcome->killers)
            g_ptr_array_add(outcome->killers, (gpointer)record->name);
        if (record && record->failed && !is_named) {
            is_named = true;
            outcome->key = record->key;
            outcome->name = record->name;
            outcome->reason = record->key ? NULL : "load";
        }
    }
}

static GStrv env_for_script(const Command *command)
{
    GStrv env = g_strdupv(command->workspace->env);
    if (!command->script || !strstr(command->script, "vitest"))
        return env;
    const char *given = g_environ_getenv(env, "NODE_OPTIONS");
    g_autofree char *options =
        g_strdup_printf("%s --require \"%s/agents/js/frameworks/vitest-build-info.js\"",
                        given ? given : "", command->workspace->sandbox->folder);
    return g_environ_setenv(env, "NODE_OPTIONS", options, TRUE);
}

/* NULL for the test command as it is, or if `is_lost`. */
static char *script_for(const Command *command, const Trial *trial, bool *is_lost)
{
    const Setting *setting = command->base.setting;
    g_autoptr(GPtrArray) left_out = trial_left_out_tests(trial, setting->roster);
    if (command->is_jvm)
        return jvm_reference_script(setting, trial);
    if (!left_out->len || !(command->script || command->builder))
        return g_strdup(command->script);
    char *script = command->script
                       ? node_script_with_skips(setting, trial)
                       : programs_leave_out(command->builder, command->workspace, left_out);
    *is_lost = !script;
    return script;
}

static void watch_children(char **call, Meter *meter)
{
    g_autofree char *plain = *call;
    *call = native_without_shell(plain);
    meter->lone_depth = LONE_CHILD;
}

static bool test(Command *command, const Trial *trial, Outcome *outcome, GError **error)
{
    if (outcome->result != RESULT_PASSED)
        return true;
    Workspace *workspace = command->workspace;
    const Setting *setting = command->base.setting;
    bool is_python = setting->python != NULL;
    bool is_lost = false;
    g_autofree char *script = script_for(command, trial, &is_lost);
    if (is_lost) {
        *outcome =
            (Outcome){.result = RESULT_LOST, .reason = "a test cannot be left out by its title"};
        return true;
    }
    g_autofree char *report = path_join(workspace->scratch, "report.jsonl");
    g_auto(GStrv) env = is_python         ? env_with_plugin(command, trial, report, error)
                        : command->is_jvm ? jvm_reference_env(setting, trial)
                                          : env_for_script(command);
    g_auto(GStrv) argv = command->pytest ? pytest_argv(command)
                         : script        ? g_strdupv((char *[]){"/bin/sh", "-c", script, NULL})
                                         : workspace_shell_command(workspace, OPTION_TEST_COMMAND);
    g_auto(Meter) meter = meter_start(trial->limits);
    /* Only beside a fast runner, so that `sabot verify` waits out each limit. */
    if (setting->switches && command->builder && command->builder->awaits_children)
        watch_children(&argv[2], &meter);
    int status;
    junit_reports_remove(workspace);
    if (!env || !workspace_run(workspace, argv, env, &meter, &status, error))
        return false;
    conclude(&meter, status, RESULT_FAILED, outcome);
    outcome->exit_status = status;
    if (is_python)
        read_report(report, trial, outcome);
    if (command->is_jvm) {
        jvm_reference_conclude(setting, trial, outcome);
    } else if (!outcome->records) {
        g_autoptr(GPtrArray) failed = junit_reports_read(workspace, outcome);
        junit_reports_blame(setting, failed, outcome);
    }
    return true;
}

static bool passes_check(Command *command, const char *check, const char *root,
                         const Source *source, bool *passes, GError **error)
{
    g_autofree char *script = g_strconcat(check, " \"$0\"", NULL);
    g_autofree char *path = path_join(root, source->path);
    g_auto(Meter) meter = meter_start((Usage){.seconds = CHECK_SECONDS});
    int status;
    if (!workspace_run(command->workspace, (char *[]){"/bin/sh", "-c", script, path, NULL},
                       command->workspace->env, &meter, &status, error))
        return false;
    *passes = status == 0;
    return true;
}

/* Where the tests compile the code, a failure may mean only that the mutant does not compile. */
static bool tell_invalid(Command *command, const Mutant *mutant, Outcome *outcome, GError **error)
{
    const Sandbox *sandbox = command->workspace->sandbox;
    g_autofree char *originals = path_join(sandbox->master, sandbox->project_path);
    for (guint i = 0; mutant && i < mutant->edit_count && outcome->result == RESULT_FAILED; i++) {
        const Source *source = mutant->edits[i].source;
        const char *check = json_text_at(source->language->data, "check");
        const char *sign = json_text_at(source->language->data, "compile_error");
        g_autofree char *output = sign ? workspace_last_output(command->workspace) : NULL;
        bool compiles = !sign || !g_regex_match_simple(sign, output, G_REGEX_MULTILINE, 0);
        bool did_compile = true;
        if (check &&
            (!passes_check(command, check, command->workspace->root, source, &compiles, error) ||
             (!compiles && !passes_check(command, check, originals, source, &did_compile, error))))
            return false;
        if (!compiles && did_compile)
            outcome->result = RESULT_INVALID;
    }
    return true;
}

static bool command_run(Runner *runner, const Trial *trial, Outcome *outcome, GError **error)
{
    Command *command = (Command *)runner;
    gint64 start = time(NULL);
    bool ran =
        workspace_use_layer(command->workspace, (Layer){0}, error) &&
        check_syntax(command, trial->mutant, outcome, error) &&
        run_option(command, OPTION_RESET_COMMAND, trial->limits, RESULT_LOST, outcome, error) &&
        build(command, trial, outcome, error) && test(command, trial, outcome, error) &&
        tell_invalid(command, trial->mutant, outcome, error);
    if (trial->mutant && command->builder && command->builder->tidy)
        command->builder->tidy(command->workspace, start);
    return ran;
}

const RunnerType command_runner = {"command", command_new, command_ready, .run = command_run,
                                   .free = command_free};
