#include "config/python.h"

#include "base/embedded.h"
#include "base/files.h"
#include "base/text.h"
#include "mutate/language.h"
#include "source/glob.h"
#include "source/tree.h"

static char *interpreter_in(const char *root, const char *environment)
{
    if (!environment || !*environment)
        return NULL;
    g_autofree char *folder = g_canonicalize_filename(environment, root);
    return path_has(folder, "bin/python") ? path_join(folder, "bin/python") : NULL;
}

static char *project_interpreter(const char *root)
{
    char *found = interpreter_in(root, g_getenv("UV_PROJECT_ENVIRONMENT"));
    g_auto(GStrv) names = folder_list(root);
    /* Sorted, so .venv comes before venv. */
    FOR_EACH_STRING (name, names) {
        g_autofree char *folder = path_join(root, name);
        if (!found && path_has(folder, "pyvenv.cfg"))
            found = interpreter_in(root, name);
    }
    return found;
}

static char *poetry_interpreter(const char *root)
{
    const char *argv[] = {"poetry", "env", "info", "--path", NULL};
    g_autofree char *folder = NULL;
    if (!path_has(root, "poetry.lock") ||
        !g_spawn_sync(root, (char **)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
                      NULL, NULL, &folder, NULL, NULL, NULL))
        return NULL;
    return interpreter_in(root, g_strstrip(folder));
}

static char *named_interpreter(const Config *config, const char *root, const char *name)
{
    g_autofree char *path =
        name[0] == '~' ? config_path(config, name) : g_canonicalize_filename(name, root);
    char *in_environment = interpreter_in(root, path);
    return in_environment ? in_environment : g_strdup(strchr(name, '/') ? path : name);
}

static bool choose(Python *python, char *executable, const char *found_in)
{
    python->executable = executable;
    python->found_in = found_in;
    return executable != NULL;
}

static bool choose_interpreter(Python *python, const Config *config, const char *root)
{
    g_autofree char *folder = path_join(root, config_text(config, OPTION_FOLDER));
    g_autoptr(PytestCommand) command =
        pytest_command_parse(config_text(config, OPTION_TEST_COMMAND));
    if (command && command->interpreter)
        return choose(python, named_interpreter(config, folder, command->interpreter),
                      "the test command");
    const char *name = config_text(config, OPTION_PYTHON);
    if (name)
        return choose(python, named_interpreter(config, root, name), "the settings");
    /* What a set-up command has just installed wins over the user's own environment. */
    bool was_set_up = !same(root, config->root);
    return (was_set_up && choose(python, project_interpreter(folder), "the set-up command")) ||
           choose(python, interpreter_in(root, g_getenv("VIRTUAL_ENV")),
                  "the active environment") ||
           choose(python, project_interpreter(folder), "the project's environment") ||
           choose(python, project_interpreter(root), "the project's environment") ||
           choose(python, poetry_interpreter(folder), "poetry's environment") ||
           choose(python, g_find_program_in_path("python3"), "PATH") ||
           choose(python, g_find_program_in_path("python"), "PATH");
}

/* The relative path of the top-level package or module that holds a file, or NULL. */
static char *top_package_of(const char *root, const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    g_autofree char *folder = g_strdup("");
    for (char **part = parts; *part; part++) {
        g_autofree char *parent = folder;
        folder = path_join(parent, *part);
        g_autofree char *absolute = path_join(root, folder);
        bool is_in_src = part > parts && same(part[-1], "src");
        if (is_in_src || path_has(absolute, "__init__.py") || !parts[1])
            return g_steal_pointer(&folder);
    }
    return NULL;
}

static GStrv top_packages(const char *root, const GPtrArray *entries)
{
    const Language *language = language_named("python", NULL);
    g_autoptr(GStrvBuilder) packages = g_strv_builder_new();
    g_autofree char *last = NULL;
    FOR_EACH (const Entry, entry, entries) {
        if (entry->kind != ENTRY_FILE || (last && path_below(last, entry->path)) ||
            language_of_file(entry->path) != language || !language_is_source(language, entry->path))
            continue;
        g_free(last);
        last = top_package_of(root, entry->path);
        if (last)
            g_strv_builder_add(packages, last);
    }
    return g_strv_builder_end(packages);
}

static bool probe(Python *python, const char *root, const GPtrArray *entries, GError **error)
{
    g_auto(GStrv) packages = top_packages(root, entries);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, python->executable, "-B", "-c",
                            embedded_text("agents/python/probe.py"), NULL);
    g_strv_builder_addv(builder, (const char **)packages);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_autofree char *output = NULL;
    g_autofree char *complaint = NULL;
    g_autoptr(GError) cause = NULL;
    if (g_spawn_sync(root, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &complaint, NULL,
                     &cause) &&
        strrchr(output, '\f'))
        python->facts = json_loads(strrchr(output, '\f') + 1, 0, NULL);
    if (!python->facts)
        return fail(error, FAULT_USAGE,
                    "%s (from %s) does not run as Python 3: %s\n"
                    "Name the project's interpreter with `python` in " CONFIG_NAME,
                    python->executable, python->found_in,
                    cause ? cause->message : g_strstrip(complaint));
    g_free(python->executable);
    python->executable = g_strdup(json_text_at(python->facts, "executable"));
    python->import_roots = json_to_strings(json_object_get(python->facts, "import_roots"));
    return true;
}

Python *python_find(const Config *config, const char *root, const GPtrArray *entries,
                    GError **error)
{
    g_autoptr(Python) python = g_new0(Python, 1);
    if (!choose_interpreter(python, config, root)) {
        fail(error, FAULT_USAGE,
             "found no Python. Install it, or name it with `python` in " CONFIG_NAME);
        return NULL;
    }
    return probe(python, root, entries, error) ? g_steal_pointer(&python) : NULL;
}

void python_free(Python *python)
{
    g_free(python->executable);
    json_decref(python->facts);
    g_strfreev(python->import_roots);
    g_free(python);
}

/* The command that finds the project's unittest cases; NULL if a test module has none. */
static char *unittest_command(const Config *config, const GPtrArray *entries)
{
    const char *globs[] = {"**/test*.py", NULL};
    g_autoptr(GRegex) test_modules = glob_compile(globs, NULL);
    g_autofree char *start = NULL;
    FOR_EACH (const Entry, entry, entries) {
        g_autofree char *path = path_join(config->root, entry->path);
        g_autofree char *text = NULL;
        const char *own = config_text(config, OPTION_FOLDER);
        const char *below = own ? path_below(own, entry->path) : entry->path;
        if (entry->kind != ENTRY_FILE || !below || !glob_matches(test_modules, below) ||
            !g_file_get_contents(path, &text, NULL, NULL))
            continue;
        if (text_matches("(?m)^(def test|(import|from) pytest)", text))
            return NULL;
        g_autofree char *folder = g_path_get_dirname(path);
        if (!start && strstr(text, "TestCase"))
            start = path_has(folder, "__init__.py") ? g_strdup(".") : g_path_get_dirname(below);
    }
    const char *words[] = {"python", "-m", "unittest", "discover", "-s", start, NULL};
    return start ? text_command((char **)words) : NULL;
}

/* pytest cannot run such a project's tests unless pytest-django has been told of its settings. */
static bool needs_djangos_runner(const Config *config)
{
    const char *homes[] = {"pytest.ini", ".pytest.ini", "pytest.toml", "pyproject.toml",
                           "setup.cfg",  "tox.ini",     "conftest.py", NULL};
    g_autofree char *folder = path_join(config->root, config_text(config, OPTION_FOLDER));
    if (!file_matches(folder, "manage.py", "\\bdjango\\b"))
        return false;
    FOR_EACH_STRING (name, homes) {
        if (file_matches(folder, name,
                         "DJANGO_SETTINGS_MODULE|--ds\\b|django\\.setup|settings\\.configure"))
            return false;
    }
    return true;
}

static char *find_test_command(const Config *config, bool has_pytest, const GPtrArray *entries)
{
    bool is_django = needs_djangos_runner(config);
    g_autofree char *unittest = has_pytest && !is_django ? NULL : unittest_command(config, entries);
    return g_strdup(!unittest   ? "python -m pytest"
                    : is_django ? "python manage.py test --noinput --failfast"
                                : unittest);
}

static bool lacks_pytest(const Config *config, const Python *python, GError **error)
{
    const char *remedy = "Install it there, or activate the project's environment";
    if (path_has(config->root, "uv.lock"))
        remedy = "Run `uv sync`, or add it with `uv add --dev pytest`";
    else if (path_has(config->root, "poetry.lock"))
        remedy = "Run `poetry install`";
    return fail(error, FAULT_USAGE,
                "pytest is not installed for %s (from %s). %s; or give another command with "
                "--test-command",
                python->executable, python->found_in, remedy);
}

static bool choose_runner(Config *config, bool is_pytest, GError **error)
{
    /* The agent keeps the tests loaded, so nothing can be built or reset between mutants. */
    bool fits = is_pytest && !config_text(config, OPTION_BUILD_COMMAND) &&
                !config_text(config, OPTION_RESET_COMMAND);
    const char *runner = config_text(config, OPTION_RUNNER);
    if (same(runner, "auto"))
        return config_set_text(config, "runner", fits ? "pytest" : "command", ORIGIN_DETECTED,
                               error);
    return fits || !same(runner, "pytest") ||
           fail(error, FAULT_USAGE,
                "the pytest runner needs a test command like `python -m pytest ARGUMENTS`, and no "
                "build or reset command. Use `--runner command` for any other");
}

bool python_detect_tests(Config *config, const Python *python, const GPtrArray *entries,
                         GError **error)
{
    bool has_pytest =
        json_flag_at(python->facts, "pytest") || config_text(config, OPTION_SETUP_COMMAND);
    if (!config_text(config, OPTION_TEST_COMMAND)) {
        g_autofree char *command = find_test_command(config, has_pytest, entries);
        if (!config_set_text(config, "test_command", command, ORIGIN_DETECTED, error))
            return false;
    }
    g_autoptr(PytestCommand) pytest =
        pytest_command_parse(config_text(config, OPTION_TEST_COMMAND));
    if (pytest && !has_pytest)
        return lacks_pytest(config, python, error);
    return choose_runner(config, pytest != NULL, error);
}
