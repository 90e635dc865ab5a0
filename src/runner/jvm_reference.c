#include "runner/jvm_reference.h"

#include "base/text.h"
#include "config/jvm.h"
#include "runner/junit_reports.h"
#include "runner/jvm_build.h"

#include <unistd.h>

/* The end of the output has the summary of Gradle or Maven, or the end of Maven's list of errors.
 */
#define COMPILE_ERROR                                                                              \
    "(?m)Compilation (failure|failed|error)|^\\S*\\[ERROR\\] .*\\.(java|kt):( ?[[(])?\\d+"

static GPtrArray *left_out_names(const Setting *setting, const Trial *trial)
{
    GPtrArray *names = trial_left_out_tests(trial, setting->roster);
    for (guint i = 0; i < names->len; i++)
        names->pdata[i] = (gpointer)((const ListedTest *)names->pdata[i])->name;
    return names;
}

char *jvm_reference_script(const Setting *setting, const Trial *trial)
{
    const Workspace *workspace = setting->workspace;
    const Config *config = workspace->sandbox->config;
    g_autofree char *command =
        workspace_translate(workspace, config_text(config, OPTION_TEST_COMMAND));
    g_autofree char *folder = g_shell_quote(workspace->sandbox->folder);
    if (jvm_uses_gradle(config))
        return g_strdup_printf("%s " GRADLE_ALONE " -I %s/agents/jvm/reference.gradle", command,
                               folder);
    /* Maven's options for leaving tests out would replace the project's own choice of them. */
    g_autoptr(GPtrArray) names = left_out_names(setting, trial);
    return g_strconcat(command, " " MAVEN_ALONE, names->len ? " -Dmaven.test.failure.ignore" : "",
                       NULL);
}

GStrv jvm_reference_env(const Setting *setting, const Trial *trial)
{
    g_autoptr(GPtrArray) names = left_out_names(setting, trial);
    g_ptr_array_add(names, NULL);
    g_autofree char *lines = g_strjoinv("\n", (char **)names->pdata);
    GStrv env = g_environ_setenv(g_strdupv(setting->workspace->env), "SABOT_LEFT_OUT", lines, TRUE);
    g_autofree char *jar = jvm_build_jar(setting->workspace);
    const char *own = g_environ_getenv(env, "MAVEN_OPTS");
    g_autofree char *options =
        g_strdup_printf("-Xbootclasspath/a:%s -javaagent:%s=- %s", jar, jar, own ? own : "");
    /* Maven splits these at any space. */
    bool has_jar = access(jar, R_OK) == 0 && !strchr(jar, ' ');
    return has_jar ? g_environ_setenv(env, "MAVEN_OPTS", options, TRUE) : env;
}

/* A title may go on with the method of a class, or the parameters of a method. */
static bool is_among(const GPtrArray *names, const char *title)
{
    FOR_EACH (const char, name, names) {
        if (g_str_has_prefix(title, name) && strchr(":([{$", title[strlen(name)]))
            return true;
    }
    return false;
}

void jvm_reference_conclude(const Setting *setting, const Trial *trial, Outcome *outcome)
{
    g_autoptr(GPtrArray) names = left_out_names(setting, trial);
    g_autoptr(GPtrArray) failed = junit_reports_read(setting->workspace, outcome);
    g_autofree char *output = workspace_last_output(setting->workspace);
    for (guint i = failed->len; i-- > 0;) {
        if (is_among(names, failed->pdata[i]))
            g_ptr_array_remove_index(failed, i);
    }
    if (outcome->result == RESULT_PASSED && names->len && failed->len)
        outcome->result = RESULT_FAILED;
    if (outcome->result == RESULT_FAILED && !failed->len && text_matches(COMPILE_ERROR, output))
        outcome->result = RESULT_INVALID;
    junit_reports_blame(setting, failed, outcome);
}
