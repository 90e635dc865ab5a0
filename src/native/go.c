#include "base/files.h"
#include "base/text.h"
#include "config/native.h"
#include "native/programs.h"
#include "sandbox/copy.h"
#include "sandbox/system.h"

#include <unistd.h>

#define PACKAGE_CLAUSE "\\A(?:\\s+|//.*|/\\*[\\s\\S]*?\\*/)*+package\\s+\\w+"
#define IMPORTS "; import (sabot_syscall \"syscall\"; sabot_unsafe \"unsafe\")"
/* Go sets the time of an entry that it uses, if that is over an hour old. */
#define USED_SECONDS (61L * 60)

/* `packages` is NULL for all. */
static char *rephrase(const Workspace *workspace, const char *subcommand, const char *rest,
                      const char *packages)
{
    g_autofree char *command = workspace_translate(
        workspace, config_text(workspace->sandbox->config, OPTION_TEST_COMMAND));
    g_autofree char *start =
        native_rephrase(native_is_call(command, "go test") ? command : "go test", subcommand);
    return g_strjoin(" ", start, rest,
                     packages ? packages : native_go_packages(workspace->sandbox->config), NULL);
}

/* NULL if the user has named another. */
static const char *own_cache(const Workspace *workspace)
{
    const char *cache = g_environ_getenv(workspace->env, "GOCACHE");
    return cache && path_below(workspace->scratch, cache) ? cache : NULL;
}

/* Visits the entries of a cache that are no symbolic links, and were made or used since then. */
static void visit_entries(const char *cache, gint64 since,
                          void (*visit)(const char *path, const char *name, const char *data),
                          const char *data)
{
    g_auto(GStrv) folders = folder_list(cache);
    FOR_EACH_STRING (folder, folders) {
        g_autofree char *inner = path_join(cache, folder);
        g_auto(GStrv) names = strlen(folder) == 2 ? folder_list(inner) : NULL;
        FOR_EACH_STRING (name, names) {
            g_autofree char *path = path_join(inner, name);
            struct stat status;
            if (lstat(path, &status) == 0 && !S_ISLNK(status.st_mode) && status.st_mtime >= since)
                visit(path, path + strlen(cache), data);
        }
    }
}

/* A symbolic link this long takes a block of the disk, and thousands take seconds to remove. */
static void link_entry(const char *path, const char *name, const char *cache)
{
    g_autofree char *own = path_join(cache, name);
    g_autofree char *folder = g_path_get_dirname(own);
    if (folder_make(folder, NULL) && link(path, own) != 0)
        link_make(path, own, NULL);
}

static void remove_entry(const char *path, [[maybe_unused]] const char *name,
                         [[maybe_unused]] const char *data)
{
    struct stat status;
    if (lstat(path, &status) == 0 && (S_ISDIR(status.st_mode) || status.st_nlink == 1))
        tree_remove(path);
}

/* The dependencies are built in the user's cache, where they last. The workspace's has links to
 * them, and takes all that is built of the project. */
static bool go_equip(Workspace *workspace, GError **error)
{
    if (!own_cache(workspace))
        return true;
    g_autofree char *list =
        rephrase(workspace, "list",
                 "-e -deps -test -f '{{if and (not .ForTest) (or .Standard (and "
                 ".Module (not .Module.Main)))}}{{.ImportPath}}{{end}}'",
                 NULL);
    g_autofree char *listed = g_strdup_printf("$(%s)", list);
    g_autofree char *build = rephrase(workspace, "list", "-e -export", listed);
    g_autofree char *script = g_strdup_printf(
        "unset GOCACHE; { %s; } >/dev/null 2>&1; go env GOCACHE 2>/dev/null", build);
    gint64 since = time(NULL) - USED_SECONDS;
    g_auto(Meter) meter = meter_start((Usage){0});
    int status;
    if (!workspace_run(workspace, (char *[]){"/bin/sh", "-c", script, NULL}, workspace->env, &meter,
                       &status, error))
        return false;
    g_autofree char *usual = workspace_output(workspace);
    if (status == 0)
        visit_entries(g_strstrip(usual), since, link_entry, own_cache(workspace));
    return workspace_restore(workspace, NULL, error);
}

static void go_tidy(const Workspace *workspace, gint64 since)
{
    if (own_cache(workspace))
        visit_entries(own_cache(workspace), since, remove_entry, NULL);
}

static char *go_leave_out(const char *command, const GPtrArray *names)
{
    g_autofree char *pattern = build_quote_names(names);
    g_autofree char *words = g_strconcat("-skip ", pattern, NULL);
    return native_is_call(command, "go test") ? native_insert(command, words) : NULL;
}

/* Each file has an agent of its own, so that none is added to a package. */
static char *go_attach(const Build *build, const Source *source, const char *text)
{
    g_autoptr(GRegex) clause = g_regex_new(PACKAGE_CLAUSE, G_REGEX_RAW, 0, NULL);
    g_autofree char *agent = build_agent_text(build, "agents/go/agent.go");
    g_autofree char *opened = g_regex_replace(clause, text, -1, 0, "\\0" IMPORTS, 0, NULL);
    g_autofree char *whole = g_strconcat(opened, strstr(agent, "\n)\n") + strlen("\n)"), NULL);
    g_autofree char *prefix = g_strdup_printf("sabot_%u_", source->number);
    return text_replace("\\bsabot_(?=on\\(|board|shared|attach)", whole, prefix);
}

static bool go_check(Build *build, GError **error)
{
    g_autofree char *script = rephrase(build->workspace, "build -o /dev/null", "-gcflags=-e", NULL);
    return build_run(build, script, error);
}

static bool go_read_compiled(Build *build, GString *text, GError **error)
{
    g_autofree char *script = rephrase(
        build->workspace, "list",
        "-e -deps -test -f '{{if not .Standard}}{{$in := .Dir}}{{range .GoFiles}}{{$in}}/{{.}}"
        "{{println}}{{end}}{{range .CgoFiles}}{{$in}}/{{.}}{{println}}{{end}}{{end}}'",
        NULL);
    if (!build_run(build, script, error))
        return false;
    g_auto(GStrv) paths = g_strsplit(build->log->str, "\n", -1);
    FOR_EACH_STRING (path, paths) {
        if (path_below(build->workspace->root, path))
            build_read_files(path, ".go", text);
    }
    return true;
}

static char *name_package(const Build *build, const char *folder,
                          [[maybe_unused]] char *const *words)
{
    const char *below = path_below(build->workspace->root, folder);
    return g_strdup(!below ? folder : *below ? below : ".");
}

/* With no timer, Go's runtime sees a deadlock at once. */
static void drop_usual_timeout(json_t *words)
{
    for (size_t i = 0; i < json_array_size(words); i++) {
        if (same(json_string_value(json_array_get(words, i)), "-test.timeout=10m0s"))
            json_array_remove(words, i);
    }
}

static bool go_build(Build *build, GError **error)
{
    g_autofree char *spy = build_agent_path(build->workspace, "spy.sh");
    g_autofree char *words = g_strdup_printf("-vet=off -count=1 -exec \"'%s'\"", spy);
    g_autofree char *script = build_test_command(build, words);
    if (!programs_spy(build, script, name_package, error))
        return false;
    for (size_t i = 0; i < json_array_size(build->programs); i++)
        drop_usual_timeout(json_object_get(json_array_get(build->programs, i), "words"));
    return true;
}

const Builder go_builder = {
    "go",
    /* Go gives no column far into a line. */
    "^(?<file>\\S.*\\.go):(?<line>\\d+):(?:\\d+:)? ",
    "(?:in array or slice literal \\(overflows|duplicate (?:key|case)|operator [-+*/%] not defined|"
    "out of bounds|division by zero)",
    .awaits_children = true,
    .equip = go_equip,
    .tidy = go_tidy,
    .leave_out = go_leave_out,
    .attach = go_attach,
    .check = go_check,
    .read_compiled = go_read_compiled,
    .build = go_build,
};
