#include "runner/junit_reports.h"

#include "base/files.h"
#include "source/glob.h"

#include <sys/stat.h>
#include <unistd.h>

#define REPORT_LIMIT (64 * MEBIBYTE)

static void find_below(const char *root, const char *way, const GRegex *globs, GPtrArray *paths)
{
    g_autofree char *folder = path_join(root, way);
    g_auto(GStrv) names = folder_list(folder);
    FOR_EACH_STRING (name, names) {
        g_autofree char *child = path_join(way, name);
        g_autofree char *path = path_join(folder, name);
        struct stat status;
        if (same(name, ".git") || lstat(path, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode))
            find_below(root, child, globs, paths);
        else if (S_ISREG(status.st_mode) && g_str_has_suffix(name, ".xml") &&
                 glob_matches(globs, child))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
}

static GPtrArray *find_reports(const Workspace *workspace)
{
    const Config *config = workspace->sandbox->config;
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    if (json_array_size(config->values[OPTION_JUNIT_REPORTS])) {
        g_autoptr(GRegex) globs = config_globs(config, OPTION_JUNIT_REPORTS);
        find_below(workspace->root, "", globs, paths);
    }
    return paths;
}

void junit_reports_remove(const Workspace *workspace)
{
    g_autoptr(GPtrArray) paths = find_reports(workspace);
    FOR_EACH (const char, path, paths)
        unlink(path);
}

typedef struct {
    GPtrArray *titles, *failed;
    const char *title; /* of the open test case, until it is known to have failed or been skipped */
} Reading;

static const char *attribute(const char **names, const char **values, const char *wanted)
{
    for (; *names; names++, values++) {
        if (same(*names, wanted))
            return *values;
    }
    return "";
}

static void on_start([[maybe_unused]] GMarkupParseContext *context, const char *element,
                     const char **names, const char **values, gpointer data,
                     [[maybe_unused]] GError **error)
{
    Reading *reading = data;
    if (same(element, "testcase")) {
        const char *owner = attribute(names, values, "classname");
        g_autofree char *title =
            g_strconcat(owner, *owner ? "::" : "", attribute(names, values, "name"), NULL);
        g_ptr_array_add(reading->titles, (gpointer)(reading->title = g_intern_string(title)));
    } else if (reading->title && (same(element, "failure") || same(element, "error"))) {
        g_ptr_array_add(reading->failed, (gpointer)g_steal_pointer(&reading->title));
    } else if (reading->title && same(element, "skipped")) {
        g_ptr_array_remove_index(reading->titles, reading->titles->len - 1);
        reading->title = NULL;
    }
}

static void on_end([[maybe_unused]] GMarkupParseContext *context, const char *element,
                   gpointer data, [[maybe_unused]] GError **error)
{
    if (same(element, "testcase"))
        ((Reading *)data)->title = NULL;
}

GPtrArray *junit_reports_read(const Workspace *workspace, Outcome *outcome)
{
    g_autoptr(GPtrArray) paths = find_reports(workspace);
    g_autoptr(GPtrArray) titles = g_ptr_array_new();
    GPtrArray *failed = g_ptr_array_new();
    const GMarkupParser parser = {.start_element = on_start, .end_element = on_end};
    FOR_EACH (const char, path, paths) {
        Reading reading = {titles, failed, NULL};
        g_autofree char *text = file_read_text(path, path, REPORT_LIMIT, NULL);
        g_autoptr(GMarkupParseContext) context =
            g_markup_parse_context_new(&parser, 0, &reading, NULL);
        /* A report that a crash has cut off still names the tests before it. */
        if (text)
            g_markup_parse_context_parse(context, text, -1, NULL);
    }
    if (titles->len)
        outcome->titles = g_steal_pointer(&titles);
    return failed;
}

void junit_reports_blame(const Setting *setting, GPtrArray *failed, Outcome *outcome)
{
    if (outcome->result != RESULT_FAILED || !failed->len)
        return;
    outcome->name = failed->pdata[0];
    if (setting->roster && outcome->titles->len >= setting->roster->len)
        outcome->killers = g_ptr_array_ref(failed);
}
