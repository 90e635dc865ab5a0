#include "runner/jvm_build.h"

#include "base/digest.h"
#include "base/embedded.h"
#include "base/files.h"
#include "config/jvm.h"
#include "runner/agent.h"
#include "sandbox/builds.h"

#include <unistd.h>

#define AGENT "agents/jvm"

char *jvm_build_jar(const Workspace *workspace)
{
    return path_join(workspace->sandbox->folder, AGENT, "agent.jar");
}

/* Maven and Gradle choose theirs in the same way. */
static char *java_in(const Workspace *workspace, const char *home)
{
    home = home ? home : g_environ_getenv(workspace->env, "JAVA_HOME");
    return home && *home ? path_join(home, "bin/java") : g_strdup("java");
}

GStrv jvm_build_command(const Workspace *workspace, const char *home, const char *class_name)
{
    g_autofree char *java = java_in(workspace, home);
    g_autofree char *jar = jvm_build_jar(workspace);
    g_autofree char *temporary = g_strconcat("-Djava.io.tmpdir=", workspace->scratch, NULL);
    return g_strdupv((char *[]){java, "-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseSerialGC",
                                "-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=200m",
                                "-XX:-UsePerfData", "-Xss256m", "-Xms96m", temporary, "-cp", jar,
                                (char *)class_name, NULL});
}

json_t *jvm_build_setup(const Setting *setting)
{
    g_autofree char *folder = path_join(setting->workspace->sandbox->folder, AGENT);
    g_autofree char *jar = jvm_build_jar(setting->workspace);
    json_t *setup = agent_setup(setting);
    json_object_del(setup, "bodies");
    json_object_update_new(setup, json_pack("{ss ss}", "agent", folder, "jar", jar));
    return setup;
}

static char *cached_jar(void)
{
    g_autoptr(Digest) digest = digest_new();
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (path_below(AGENT, file->path))
            digest_add(digest, file->text);
    }
    g_autofree char *text = digest_text(digest, DIGEST_LENGTH);
    return g_strdup_printf("%s/sabot/jvm-agent-%s.jar", g_get_user_cache_dir(), text);
}

static bool copy_whole(const char *from, const char *to, GError **error)
{
    g_autofree char *bytes = NULL;
    g_autofree char *folder = g_path_get_dirname(to);
    gsize length;
    return g_file_get_contents(from, &bytes, &length, error) && folder_make(folder, error) &&
           g_file_set_contents(to, bytes, (gssize)length, error);
}

static bool run(Workspace *workspace, char *const *command, Usage *used, bool *has_passed,
                GError **error)
{
    g_auto(Meter) meter = meter_start((Usage){0});
    int status;
    if (!workspace_run(workspace, command, workspace->env, &meter, &status, error))
        return false;
    *used = meter.used;
    *has_passed = status == 0;
    return true;
}

bool jvm_build_provide_jar(Workspace *workspace, bool *has_jar, GError **error)
{
    g_autofree char *jar = jvm_build_jar(workspace);
    g_autofree char *cached = cached_jar();
    *has_jar = access(jar, R_OK) == 0 || copy_whole(cached, jar, NULL);
    if (*has_jar)
        return true;
    g_autofree char *java = java_in(workspace, NULL);
    g_autofree char *folder = path_join(workspace->sandbox->folder, AGENT);
    g_autofree char *pack = path_join(folder, "Pack.java");
    g_autofree char *classes = path_join(workspace->scratch, "agent");
    g_autofree char *made = path_join(workspace->scratch, "agent.jar");
    if (!run(workspace,
             (char *[]){java, "-XX:TieredStopAtLevel=1", pack, folder, classes, made, NULL},
             &(Usage){0}, has_jar, error))
        return false;
    if (*has_jar)
        copy_whole(made, cached, NULL);
    return !*has_jar || copy_whole(made, jar, error);
}

static bool write_question(const Setting *setting, const char *path, GError **error)
{
    const Workspace *workspace = setting->workspace;
    const Config *config = workspace->sandbox->config;
    g_autofree char *own = workspace_translate(workspace, config_text(config, OPTION_TEST_COMMAND));
    g_autofree char *command =
        g_strconcat(own, " ", jvm_uses_gradle(config) ? GRADLE_ALONE : MAVEN_ALONE, NULL);
    g_autoptr(json_t) question = jvm_build_setup(setting);
    json_object_update_new(
        question, json_pack("{ss sb}", "command", command, "is_gradle", jvm_uses_gradle(config)));
    g_autofree char *text = json_dumps(question, 0);
    return file_write(path, text, error);
}

bool jvm_build_ask(const Setting *setting, json_t **answer, Usage *used, GError **error)
{
    Workspace *workspace = setting->workspace;
    bool has_jar, has_passed = false;
    g_autofree char *path = path_join(workspace->scratch, "build.json");
    g_auto(GStrv) command = jvm_build_command(workspace, NULL, "sabot.build.Ask");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)command);
    g_strv_builder_add(builder, path);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    if (!jvm_build_provide_jar(workspace, &has_jar, error) ||
        (has_jar && !(write_question(setting, path, error) &&
                      run(workspace, words, used, &has_passed, error))))
        return false;
    g_debug("built seconds=%.4f", used->seconds);
    *answer = has_passed ? json_load_file(path, 0, NULL) : NULL;
    if (*answer && !json_object_get(*answer, "obstacle"))
        return workspace_keep(workspace, error);
    g_autofree char *output = workspace_last_output(workspace);
    g_debug("output:\n%s", output);
    if (!*answer)
        *answer = json_pack("{ss}", "obstacle",
                            has_jar ? "fails under sabot's agent" : "has no JDK 11 or newer");
    return workspace_restore(workspace, NULL, error);
}
