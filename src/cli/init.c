#include "base/files.h"
#include "cli/cli.h"
#include "engine/parts.h"

/* What was detected or given is set; the rest is there to be uncommented. */
static char *settings_text(const Config *config)
{
    GString *text = g_string_new("# Settings for sabot. A commented line shows the default.\n");
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        g_autofree char *line = config_to_toml(config, id);
        const char *origin = config->origins[id];
        /* The runner follows from the commands, and should follow when they are edited. */
        if (id == OPTION_RUNNER && same(origin, ORIGIN_DETECTED))
            g_string_append_printf(text, "\n# %s. Here, auto means %s\n# runner = \"auto\"\n",
                                   options[id].help, config_text(config, id));
        else
            g_string_append_printf(text, "\n# %s\n%s%s\n", options[id].help,
                                   same(origin, ORIGIN_DEFAULT) ? "# " : "", line);
    }
    return g_string_free(text, FALSE);
}

/* A test command in the file would also take in the languages that had no tests. */
static void keep_languages(const Project *project, const Project *part)
{
    if (project->parts->len == 1 || !same(part->config->origins[OPTION_LANGUAGES], ORIGIN_DEFAULT))
        return;
    g_autoptr(json_t) names = json_array();
    FOR_EACH (const Language, language, part->languages)
        json_array_append_new(names, json_string(language->name));
    config_set(part->config, "languages", names, ORIGIN_DETECTED, NULL);
}

static bool init(Invocation *invocation, GError **error)
{
    if (!invocation_parse(invocation, NULL, error) || !invocation_expect(invocation, 0, 0, error))
        return false;
    Config *config = invocation->config;
    g_autofree char *path = path_join(config->root, CONFIG_NAME);
    if (path_has(config->root, CONFIG_NAME))
        return fail(error, FAULT_USAGE, "%s exists already. Edit it, or delete it first", path);
    g_autoptr(Project) project = project_open(config, &invocation->events, error);
    if (!project || !project_mutate(project, NULL, NULL, error) || !project_detect(project, error))
        return false;
    FOR_EACH (const Project, part, project->parts) {
        keep_languages(project, part);
        if (part->sources->len)
            part_describe(part);
    }
    progress_end(&invocation->progress);
    g_autofree char *text = settings_text(project_settings(project));
    if (!g_file_set_contents(path, text, -1, error))
        return false;
    if (invocation->out.format == FORMAT_JSON)
        output_json(&invocation->out, json_pack("{ss}", "wrote", path));
    else if (invocation->out.format == FORMAT_TERSE)
        output_print(&invocation->out, COLOR_NONE, "Wrote %s\n", path);
    else
        output_block(&invocation->out, "toml", text);
    return true;
}

const Command init_command = {"init", "", "Write a commented " CONFIG_NAME " from what is detected",
                              init};
