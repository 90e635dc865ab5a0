/* An installed project, editable or not, would win the import over the workspace's copy. So such a
 * workspace gets a virtual environment of its own, which has the copy first on its path and the
 * user's packages behind it. Unlike PYTHONPATH, that holds for a child process with any variables,
 * and for the project's console scripts. */
#include "runner/python_env.h"

#include "base/files.h"
#include "sandbox/copy.h"

#include <stdio.h>
#include <sys/stat.h>

static GStrv with_path(GStrv env, const char *name, const char *folder)
{
    const char *rest = g_environ_getenv(env, name);
    g_autofree char *value = g_strconcat(folder, rest && *rest ? ":" : "", rest, NULL);
    return g_environ_setenv(env, name, value, TRUE);
}

static bool link_interpreter(const char *bin, const char *target, GError **error)
{
    const char *names[] = {"python", "python3", NULL};
    bool linked = folder_make(bin, error);
    FOR_EACH_STRING (name, names) {
        g_autofree char *link = path_join(bin, name);
        linked = linked && link_make(target, link, error);
    }
    return linked;
}

/* The first line of a script, or the two in which a long path is handed to the shell. */
#define SHEBANG "\\A#!(?:/bin/sh\\n'''exec' .*python.*\\n' '''|.*/python[\\d.]*)$"

static bool copy_script(const char *from, const char *to, const char *shebang, const GRegex *old,
                        GError **error)
{
    struct stat status;
    g_autofree char *text = NULL;
    if (stat(from, &status) != 0 || status.st_size > 8192 ||
        !g_file_get_contents(from, &text, NULL, NULL) || !g_regex_match(old, text, 0, NULL))
        return true;
    g_autofree char *script = g_regex_replace_literal(old, text, -1, 0, shebang, 0, NULL);
    return file_put(to, script, -1, 0755, error);
}

static bool copy_scripts(const char *scripts, const char *bin, GError **error)
{
    g_autoptr(GRegex) old = g_regex_new(SHEBANG, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *python = path_join(bin, "python");
    g_autofree char *quoted = g_shell_quote(python);
    g_autofree char *shebang =
        g_strdup_printf("#!/bin/sh\n'''exec' %s \"$0\" \"$@\"\n' '''", quoted);
    g_auto(GStrv) names = folder_list(scripts);
    FOR_EACH_STRING (name, names) {
        g_autofree char *from = path_join(scripts, name);
        g_autofree char *to = path_join(bin, name);
        if (!path_has(bin, name) && !copy_script(from, to, shebang, old, error))
            return false;
    }
    return true;
}

static bool write_search_path(const Workspace *workspace, const Python *python, const char *home,
                              GError **error)
{
    g_autoptr(json_t) roots = json_array();
    FOR_EACH_STRING (root, python->import_roots) {
        g_autofree char *folder = g_canonicalize_filename(root, workspace->root);
        json_array_append_new(roots, json_string(folder));
    }
    /* An array of strings reads the same in JSON and in Python. */
    g_autofree char *first = json_dumps(roots, 0);
    g_autofree char *then = json_dumps(json_object_get(python->facts, "site_folders"), 0);
    g_autofree char *line =
        g_strdup_printf("import site, sys; sys.path += [p for p in %s if p not in sys.path]; "
                        "list(map(site.addsitedir, %s))\n",
                        first, then);
    g_autofree char *path = path_join(home, json_text_at(python->facts, "own_site"), "sabot.pth");
    return file_write(path, line, error);
}

static bool make_environment(Workspace *workspace, const Python *python, const char *home,
                             GError **error)
{
    const char *base = json_text_at(python->facts, "base_executable");
    g_autofree char *bin = path_join(home, "bin");
    g_autofree char *base_folder = g_path_get_dirname(base);
    g_autofree char *settings_path = path_join(home, "pyvenv.cfg");
    g_autofree char *settings =
        g_strdup_printf("home = %s\ninclude-system-site-packages = false\nversion = %s\n",
                        base_folder, json_text_at(python->facts, "version"));
    workspace_setenv(workspace, "VIRTUAL_ENV", home);
    workspace_setenv(workspace, "UV_PROJECT_ENVIRONMENT", home);
    return link_interpreter(bin, base, error) && file_write(settings_path, settings, error) &&
           write_search_path(workspace, python, home, error) &&
           copy_scripts(json_text_at(python->facts, "scripts"), bin, error);
}

char *python_env_prepare(Workspace *workspace, const Python *python, GError **error)
{
    /* Every worker must collect the same tests in the same order. */
    workspace->env = g_environ_setenv(workspace->env, "PYTHONHASHSEED", "0", FALSE);
    workspace->env = g_environ_unsetenv(workspace->env, "PYTHONPYCACHEPREFIX");
    workspace_setenv(workspace, "UV_NO_SYNC", "1");
    bool is_venv = json_flag_at(python->facts, "is_venv");
    if (is_venv)
        workspace->env = with_path(workspace->env, "PATH", json_text_at(python->facts, "scripts"));
    bool needs_own = python->import_roots[0] && !path_below(workspace->root, python->executable);
    if (is_venv && !needs_own)
        return g_strdup(python->executable);

    g_autofree char *home = path_join(workspace->folder, "python");
    g_autofree char *bin = path_join(home, "bin");
    workspace->env = with_path(workspace->env, "PATH", bin);
    if (!needs_own)
        return link_interpreter(bin, python->executable, error) ? g_strdup(python->executable)
                                                                : NULL;
    return make_environment(workspace, python, home, error) ? path_join(bin, "python") : NULL;
}

GStrv python_env_with_agent(const Workspace *workspace, const PytestCommand *command)
{
    GStrv env = g_strdupv(workspace->env);
    FOR_EACH_STRING (assignment, command ? command->assignments : NULL) {
        g_autofree char *translated = workspace_translate(workspace, assignment);
        g_auto(GStrv) parts = g_strsplit(translated, "=", 2);
        env = g_environ_setenv(env, parts[0], parts[1], TRUE);
    }
    g_autofree char *modules = path_join(workspace->sandbox->folder, "agents/python/site");
    return with_path(env, "PYTHONPATH", modules);
}

void python_env_add_arguments(const Workspace *workspace, const PytestCommand *command,
                              GStrvBuilder *argv)
{
    FOR_EACH_STRING (argument, command->arguments) {
        g_autofree char *translated = workspace_translate(workspace, argument);
        g_strv_builder_add(argv, translated);
    }
}
