#include "runner/validator.h"

#include "base/files.h"
#include "mutate/language.h"

#include <unistd.h>

#define CHECK_SECONDS 60

void validator_stop(Validator *validator)
{
    process_finish(&validator->compiler);
    channel_close(&validator->to_compiler);
}

static bool start_compiler(Validator *validator, GError **error)
{
    Workspace *workspace = validator->setting->workspace;
    g_autofree char *script = path_join(workspace->sandbox->folder, "agents/python/compiler.py");
    char *argv[] = {(char *)validator->setting->python, "-I", "-S", script, NULL};
    int channels[2] = {0};
    if (!channel_open(&validator->to_compiler, &channels[0], error))
        return false;
    bool started =
        workspace_start(workspace, &validator->compiler, argv, workspace->env, channels, error);
    close(channels[0]);
    return started;
}

bool validator_check_before(Validator *validator, const Mutant *mutant, Outcome *outcome,
                            GError **error)
{
    Workspace *workspace = validator->setting->workspace;
    for (guint i = 0; mutant && i < mutant->edit_count; i++) {
        const Source *source = mutant->edits[i].source;
        if (!same(source->language->name, "python") || !mutant_edit_opens_file(mutant, i))
            continue;
        g_autoptr(json_t) answer = NULL;
        g_autofree char *path = path_join(workspace->root, source->path);
        if ((!validator->compiler.keeper && !start_compiler(validator, error)) ||
            !channel_ask(&validator->to_compiler, &validator->compiler,
                         json_pack("{ss}", "path", path), &answer, error))
            return false;
        if (!answer) {
            validator_stop(validator);
            *outcome = (Outcome){.result = RESULT_LOST, .reason = "Python's compiler crashed"};
        } else if (!json_flag_at(answer, "compiles")) {
            outcome->result = RESULT_INVALID;
        }
    }
    return true;
}

static bool passes_check(Workspace *workspace, const char *check, const char *root,
                         const Source *source, bool *passes, GError **error)
{
    g_autofree char *script = g_strconcat(check, " \"$0\"", NULL);
    g_autofree char *path = path_join(root, source->path);
    g_auto(Meter) meter = meter_start((Usage){.seconds = CHECK_SECONDS});
    int status;
    if (!workspace_run(workspace, (char *[]){"/bin/sh", "-c", script, path, NULL}, workspace->env,
                       &meter, &status, error))
        return false;
    *passes = status == 0;
    return true;
}

bool validator_check_after(Validator *validator, const Mutant *mutant, Outcome *outcome,
                           GError **error)
{
    Workspace *workspace = validator->setting->workspace;
    const Sandbox *sandbox = workspace->sandbox;
    g_autofree char *originals = path_join(sandbox->master, sandbox->project_path);
    for (guint i = 0; mutant && i < mutant->edit_count && outcome->result == RESULT_FAILED; i++) {
        const Source *source = mutant->edits[i].source;
        const char *check = json_text_at(source->language->data, "check");
        const char *sign = json_text_at(source->language->data, "compile_error");
        g_autofree char *output = sign ? workspace_last_output(workspace) : NULL;
        bool compiles = !sign || !g_regex_match_simple(sign, output, G_REGEX_MULTILINE, 0);
        bool did_compile = true;
        if (check && (!passes_check(workspace, check, workspace->root, source, &compiles, error) ||
                      (!compiles &&
                       !passes_check(workspace, check, originals, source, &did_compile, error))))
            return false;
        if (!compiles && did_compile)
            outcome->result = RESULT_INVALID;
    }
    return true;
}
