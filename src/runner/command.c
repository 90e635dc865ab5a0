/* The reference: the project's own commands, started anew for each trial. */
#include "runner/runner.h"

#include "config/jvm.h"
#include "config/native.h"
#include "config/node.h"
#include "native/builder.h"
#include "native/programs.h"
#include "runner/junit_reports.h"
#include "runner/jvm_build.h"
#include "runner/jvm_reference.h"
#include "runner/node_skips.h"
#include "runner/pytest_reference.h"
#include "runner/validator.h"
#include "sandbox/builds.h"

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
    Validator validator;
} Command;

static Runner *command_new(const RunnerType *type, const Setting *setting)
{
    Command *command = g_new0(Command, 1);
    command->base = (Runner){.type = type, .setting = setting};
    command->workspace = setting->workspace;
    command->validator.setting = setting;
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
    validator_stop(&command->validator);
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
    if ((command->is_jvm && !jvm_build_provide_jar(workspace, &(bool){0}, error)) ||
        (builder && builder->equip_reference && !builder->equip_reference(workspace, error)))
        return false;
    /* The first build sets the limits of all others, so it must not find all up to date. */
    return (workspace->first_build.seconds > 0 ||
            workspace_touch(workspace, runner->setting->sources, error)) &&
           workspace_establish(workspace, OPTION_BUILD_COMMAND, error);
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
    if (!workspace_touch(workspace, command->stale, error))
        return false;
    Usage limits = trial->limits;
    if (limits.seconds > 0) {
        Usage own = runner_limits(command->config, workspace->first_build);
        limits = (Usage){MAX(limits.seconds, own.seconds), MAX(limits.memory, own.memory),
                         .written = MAX(limits.written, own.written)};
    }
    struct timespec start;
    timespec_get(&start, TIME_UTC);
    if (!run_option(command, OPTION_BUILD_COMMAND, limits, RESULT_INVALID, outcome, error))
        return false;
    /* Or Make and Cargo would compile them once more in the test command. */
    if (command->builder)
        workspace_date_edits(workspace, start);
    outcome->aside_seconds = outcome->used.seconds;
    g_ptr_array_set_size(command->stale, 0);
    g_ptr_array_extend(command->stale,
                       outcome->result == RESULT_PASSED ? mutated : workspace->edited, NULL, NULL);
    return true;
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
    g_auto(GStrv) env = is_python ? pytest_reference_env(setting, command->pytest, trial, error)
                        : command->is_jvm ? jvm_reference_env(setting, trial)
                                          : env_for_script(command);
    g_auto(GStrv) argv = command->pytest ? pytest_reference_argv(setting, command->pytest)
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
        pytest_reference_conclude(setting, trial, outcome);
    if (command->is_jvm) {
        jvm_reference_conclude(setting, trial, outcome);
    } else if (!outcome->records) {
        g_autoptr(GPtrArray) failed = junit_reports_read(workspace, outcome);
        junit_reports_blame(setting, failed, outcome);
    }
    return true;
}

static bool command_run(Runner *runner, const Trial *trial, Outcome *outcome, GError **error)
{
    Command *command = (Command *)runner;
    gint64 start = time(NULL);
    bool ran =
        workspace_use_layer(command->workspace, (Layer){0}, error) &&
        (!trial->recompiles ||
         workspace_touch(command->workspace, runner->setting->sources, error)) &&
        validator_check_before(&command->validator, trial->mutant, outcome, error) &&
        run_option(command, OPTION_RESET_COMMAND, trial->limits, RESULT_LOST, outcome, error) &&
        build(command, trial, outcome, error) && test(command, trial, outcome, error) &&
        validator_check_after(&command->validator, trial->mutant, outcome, error);
    if (trial->mutant && command->builder && command->builder->tidy)
        command->builder->tidy(command->workspace, start);
    return ran;
}

const RunnerType command_runner = {"command", command_new, command_ready, .run = command_run,
                                   .free = command_free};
