#include "config/python.h"

#include "base/files.h"
#include "base/text.h"

/* Outside quotes, these characters ask for a shell; and `$` does so in double quotes too. */
static bool needs_shell(const char *command)
{
    return !text_matches("\\A(?:[^'\"$`|&;<>()*?~\\\\\\n]++|'[^']*+'|\"[^\"$`]*+\")*+\\s*\\z",
                         command);
}

PytestCommand *pytest_command_parse(const char *command)
{
    g_auto(GStrv) words = NULL;
    if (!command || needs_shell(command) || !g_shell_parse_argv(command, NULL, &words, NULL))
        return NULL;
    g_autoptr(PytestCommand) parsed = g_new0(PytestCommand, 1);
    g_autoptr(GStrvBuilder) assignments = g_strv_builder_new();
    char **word = words;
    while (text_matches("^\\w+=", *word))
        g_strv_builder_add(assignments, *word++);
    parsed->assignments = g_strv_builder_end(assignments);
    if (text_matches("^(uv|poetry|pdm)$", word[0]) && same(word[1], "run"))
        word += 2;

    if (text_matches("(^|/)python[\\d.]*$", word[0]) && same(word[1], "-m") &&
        same(word[2], "pytest")) {
        parsed->as_module = true;
        parsed->interpreter = text_matches("^python3?$", word[0]) ? NULL : g_strdup(word[0]);
        word += 2;
    } else if (text_matches("/py\\.?test$", word[0])) {
        g_autofree char *folder = g_path_get_dirname(word[0]);
        parsed->interpreter = path_join(folder, "python3");
        if (g_path_is_absolute(folder) && !path_has(folder, "python3"))
            return NULL;
    } else if (!text_matches("^py\\.?test$", word[0])) {
        return NULL;
    }
    parsed->arguments = g_strdupv(word + 1);
    return g_steal_pointer(&parsed);
}

void pytest_command_free(PytestCommand *command)
{
    g_strfreev(command->assignments);
    g_strfreev(command->arguments);
    g_free(command->interpreter);
    g_free(command);
}
