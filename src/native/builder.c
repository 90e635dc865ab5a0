#include "native/builder.h"

#include "base/embedded.h"
#include "base/files.h"
#include "config/native.h"
#include "mutate/language.h"

const Builder *builder_for(const GPtrArray *sources)
{
    const Builder *builders[] = {&go_builder, &cargo_builder, &cc_builder};
    g_autoptr(GPtrArray) languages = g_ptr_array_new();
    FOR_EACH (const Source, source, sources)
        g_ptr_array_add(languages, (gpointer)source->language);
    const char *name = native_runner_for(languages);
    for (size_t i = 0; i < G_N_ELEMENTS(builders); i++) {
        if (same(builders[i]->name, name))
            return builders[i];
    }
    return NULL;
}

bool build_run(Build *build, const char *script, GError **error)
{
    g_auto(Meter) meter = meter_start((Usage){0});
    int status;
    if (!workspace_run(build->workspace, (char *[]){"/bin/sh", "-c", (char *)script, NULL},
                       build->env, &meter, &status, error))
        return false;
    g_autofree char *output = workspace_output(build->workspace);
    g_string_append(build->log, output);
    build->has_failed |= status != 0;
    build->latest = meter.used;
    /* A build may use several cores. */
    g_debug("built seconds=%.4f status=%d %.200s\n%.3000s",
            MAX(meter.used.seconds, meter.cpu_seconds), status, script, status ? output : "");
    return true;
}

void build_setenv(Build *build, const char *name, const char *value)
{
    build->env = g_environ_setenv(build->env, name, value, TRUE);
}

char *build_test_command(const Build *build, const char *words)
{
    g_autofree char *command =
        workspace_translate(build->workspace, config_text(build->config, OPTION_TEST_COMMAND));
    return native_insert(command, words);
}

char *build_agent_text(const Build *build, const char *path)
{
    GString *text = g_string_new(embedded_text(path));
    g_autofree char *board = path_join(build->workspace->scratch, "board");
    g_autofree char *size =
        g_strdup_printf("%zu", board_size(switches_count(build->setting->switches)));
    g_string_replace(text, "SABOT_SIZE", size, 0);
    g_string_replace(text, "SABOT_BOARD", board, 0);
    return g_string_free(text, FALSE);
}

char *build_agent_path(const Workspace *workspace, const char *name)
{
    return path_join(workspace->sandbox->folder, "agents", name);
}

void build_read_files(const char *path, const char *suffix, GString *text)
{
    g_autofree char *own = NULL;
    if (g_str_has_suffix(path, suffix) && g_file_get_contents(path, &own, NULL, NULL))
        g_string_append(text, own);
    g_auto(GStrv) names = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : folder_list(path);
    FOR_EACH_STRING (name, names) {
        g_autofree char *child = path_join(path, name);
        build_read_files(child, suffix, text);
    }
}

char *build_quote_names(const GPtrArray *names)
{
    g_autoptr(GString) pattern = g_string_new("^(");
    FOR_EACH (const char, name, names) {
        g_autofree char *escaped = g_regex_escape_string(name, -1);
        g_string_append_printf(pattern, "%s%s", pattern->len > 2 ? "|" : "", escaped);
    }
    return g_shell_quote(g_string_append(pattern, ")$")->str);
}
