#include "base/files.h"
#include "config/native.h"
#include "native/cc_tests.h"
#include "native/cc_twins.h"
#include "native/cc_units.h"
#include "native/cc_unset.h"
#include "native/programs.h"
#include "sandbox/builds.h"
#include "sandbox/system.h"

static char *find_compiler(const Workspace *workspace, const char *name)
{
    const char *path = g_environ_getenv(workspace->env, "PATH");
    g_auto(GStrv) folders = g_strsplit(strchr(name, '/') || !path ? "/" : path, ":", -1);
    FOR_EACH_STRING (folder, folders) {
        g_autofree char *candidate = path_join(folder, name);
        if (g_path_is_absolute(candidate) && g_file_test(candidate, G_FILE_TEST_IS_EXECUTABLE))
            return g_steal_pointer(&candidate);
    }
    return NULL;
}

/* `variable` may name the compiler in place of `name`. */
static bool wrap_compiler(Workspace *workspace, const char *folder, const char *name,
                          const char *variable, GError **error)
{
    name = variable ? g_environ_getenv(workspace->env, variable) : name;
    g_autofree char *real = name && *name ? find_compiler(workspace, name) : NULL;
    if (!real)
        return true;
    g_autofree char *base = g_path_get_basename(real);
    g_autofree char *path = path_join(folder, base);
    g_autofree char *agent = build_agent_path(workspace, "c/compiler.sh");
    g_autofree char *quoted_real = g_shell_quote(real);
    g_autofree char *quoted_agent = g_shell_quote(agent);
    g_autofree char *text =
        g_strdup_printf("#!/bin/sh\nreal=%s\n. %s\n", quoted_real, quoted_agent);
    if (variable)
        workspace_setenv(workspace, variable, base);
    return file_write(path, text, error) &&
           (chmod(path, S_IRWXU) == 0 || fail_errno(error, "cannot write %s", path));
}

static bool cc_equip(Workspace *workspace, GError **error)
{
    const char *names[] = {"cc", "c++", "gcc", "g++", "clang", "clang++", NULL};
    g_autofree char *folder = path_join(workspace->folder, "compilers");
    FOR_EACH_STRING (name, names) {
        if (!wrap_compiler(workspace, folder, name, NULL, error))
            return false;
    }
    if (!wrap_compiler(workspace, folder, NULL, "CC", error) ||
        !wrap_compiler(workspace, folder, NULL, "CXX", error))
        return false;
    g_autofree char *path = g_strjoin(":", folder, g_environ_getenv(workspace->env, "PATH"), NULL);
    workspace_setenv(workspace, "PATH", path);
    return true;
}

static char *cc_leave_out(const char *command, const GPtrArray *names)
{
    g_autofree char *pattern = build_quote_names(names);
    g_autoptr(GString) filter = g_string_new("-");
    FOR_EACH (const char, name, names)
        g_string_append_printf(filter, "%s:", name);
    g_autofree char *quoted = g_shell_quote(filter->str);
    return native_is_call(command, "ctest")
               ? g_strdup_printf("GTEST_FILTER=%s %s -E %s", quoted, command, pattern)
               : NULL;
}

static void cc_set_env(Build *build)
{
    g_autofree char *cores = g_strdup_printf("%u", system_available_cores());
    build->env = g_environ_setenv(build->env, "CMAKE_BUILD_PARALLEL_LEVEL", cores, FALSE);
    build_setenv(build, "LC_MESSAGES", "C");
}

static char *command_of(const Build *build, OptionId option)
{
    const char *text = config_text(build->config, option);
    return workspace_translate(build->workspace, text ? text : ":");
}

/* The project may hold what the user has built. */
static bool run_afresh(Build *build, const char *script, GError **error)
{
    return workspace_touch(build->workspace, build->setting->sources, error) &&
           build_run(build, script, error);
}

/* The plain build shows how each file is compiled, and serves the reference later. */
static bool cc_prepare(Build *build, GError **error)
{
    Workspace *workspace = build->workspace;
    g_autofree char *units = path_join(workspace->scratch, "units");
    g_autofree char *header = path_join(build->folder, "agent.h");
    g_autofree char *agent = build_agent_text(build, "agents/c/agent.h");
    g_autofree char *make = command_of(build, OPTION_BUILD_COMMAND);
    g_autofree char *test = command_of(build, OPTION_TEST_COMMAND);
    build_setenv(build, "SABOT_COMPILER", "note");
    if (!folder_make(units, error) || !file_write(header, agent, error) ||
        !run_afresh(build, make, error))
        return false;
    if (build->has_failed)
        return workspace_restore(workspace, NULL, error);
    workspace->first_build = build->latest;
    workspace->first_build.seconds *= system_available_cores();
    bool may_compile = !cc_tests_are_listed(build->config);
    if (!workspace_keep(workspace, error) || (may_compile && !run_afresh(build, test, error)))
        return false;
    build->spared = may_compile ? build->latest : (Usage){0};
    /* That is for the baseline to find. */
    build->has_failed = false;
    cc_units_read(build, units);
    return workspace_restore(workspace, NULL, error);
}

static char *cc_attach(const Build *build, [[maybe_unused]] const Source *source, const char *text)
{
    GString *out = g_string_new(NULL);
    g_string_printf(out, "#include \"%s/agent.h\"\n#line 1\n", build->folder);
    guint line = 1;
    for (const char *at = text; *at; line += *at++ == '\n') {
        for (; strncmp(at, UNCOUNTED_BREAK, strlen(UNCOUNTED_BREAK)) == 0;
             at += strlen(UNCOUNTED_BREAK))
            g_string_append_printf(out, "\n#line %u\n", line);
        g_string_append_c(out, *at);
    }
    return g_string_free(out, FALSE);
}

static char *whole_command(const Build *build)
{
    g_autofree char *make = command_of(build, OPTION_BUILD_COMMAND);
    g_autofree char *test = command_of(build, OPTION_TEST_COMMAND);
    return g_strdup_printf("(%s\n) && (%s\n)", make, test);
}

static bool cc_build(Build *build, GError **error)
{
    bool is_listed = cc_tests_are_listed(build->config);
    g_autofree char *make = command_of(build, OPTION_BUILD_COMMAND);
    g_autofree char *whole = whole_command(build);
    build_setenv(build, "SABOT_COMPILER", "");
    if (is_listed &&
        !(build_run(build, make, error) && (build->has_failed || cc_tests_find(build, error))))
        return false;
    build->rehearses = !build->has_failed && !json_array_size(build->programs);
    if (!build->rehearses)
        return true;
    g_autofree char *records = path_join(build->folder, "compiled");
    /* They are of other switches. */
    tree_remove(records);
    build_setenv(build, "SABOT_RECORDS", records);
    json_t *env = json_object_get(programs_add_script(build, "the test command", whole), "env");
    json_object_set_new(env, "SABOT_RECORDS", json_string(records));
    json_object_set_new(env, "SABOT_COMPILER", json_string("replay"));
    return true;
}

static bool cc_rehearse(Build *build, GError **error)
{
    g_autofree char *whole = whole_command(build);
    build_setenv(build, "SABOT_COMPILER", "record");
    return build_run(build, whole, error);
}

const Builder cc_builder = {
    "cc",
    "^(?<file>[^\\s:][^:\\n]*):(?<line>\\d+):(?:\\d+:)? +(?:(?:fatal )?error:|required from here|"
    "note: in (?:expansion of macro|instantiation of))",
    "invalid operands to binary [-+*/%] ",
    .equip = cc_equip,
    .leave_out = cc_leave_out,
    .set_env = cc_set_env,
    .prepare = cc_prepare,
    .attach = cc_attach,
    .check = cc_units_check,
    .read_compiled = cc_units_read_compiled,
    .build = cc_build,
    .rehearse = cc_rehearse,
    .doubt = cc_unset_check,
    .compare = cc_twins_compare,
};
