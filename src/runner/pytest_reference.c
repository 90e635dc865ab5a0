#include "runner/pytest_reference.h"

#include "base/files.h"
#include "runner/python_env.h"

#include <unistd.h>

#define REPORT_NAME "report.jsonl"

GStrv pytest_reference_argv(const Setting *setting, const PytestCommand *pytest)
{
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    g_strv_builder_add(argv, setting->python);
    if (pytest->as_module)
        g_strv_builder_add_many(argv, "-m", "pytest", NULL);
    else
        g_strv_builder_add_many(argv, "-c",
                                "import sys; sys.path[:] = filter(None, sys.path); import pytest; "
                                "sys.exit(pytest.console_main())",
                                NULL);
    g_strv_builder_add_many(argv, "-p", "sabot_pytest", NULL);
    python_env_add_arguments(setting->workspace, pytest, argv);
    return g_strv_builder_end(argv);
}

GStrv pytest_reference_env(const Setting *setting, const PytestCommand *pytest, const Trial *trial,
                           GError **error)
{
    g_autofree char *report = path_join(setting->workspace->scratch, REPORT_NAME);
    g_autofree char *path = path_join(setting->workspace->scratch, "pytest.json");
    g_autoptr(json_t) settings = json_pack(
        "{ss ss sb sb so}", "folder", setting->workspace->folder, "report", report, "survey",
        trial->is_survey, "go_on", trial->goes_on, "left_out", json_from_strings(trial->left_out));
    g_autofree char *text = json_dumps(settings, 0);
    unlink(report);
    if (!file_write(path, text, error))
        return NULL;
    GStrv env = python_env_with_agent(setting->workspace, pytest);
    return g_environ_setenv(env, "SABOT_PYTEST", path, TRUE);
}

void pytest_reference_conclude(const Setting *setting, const Trial *trial, Outcome *outcome)
{
    g_autofree char *text = workspace_read_scratch(setting->workspace, REPORT_NAME);
    if (!*text)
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
