#include "report/reporter.h"

#include "base/files.h"
#include "report/summary.h"
#include "store/folder.h"

static void print_manifest(const Review *review, FILE *out)
{
    manifest_print(review->manifest, out);
}

const Reporter json_reporter = {"json", "report.json", print_manifest};
const Reporter markdown_reporter = {"markdown", "report.md", report_for_comment};

void print_json_part(FILE *out, const char *before, json_t *value)
{
    g_autoptr(json_t) taken = value;
    g_autofree char *text = json_dumps(taken, JSON_ENCODE_ANY | JSON_COMPACT);
    fprintf(out, "%s%s", before, text);
}

typedef struct {
    const Reporter *reporter;
    const Review *review;
} Rendering;

static void render(FILE *out, const void *data)
{
    const Rendering *rendering = data;
    rendering->reporter->print(rendering->review, out);
}

static char *path_for(const Config *config, const Reporter *reporter, GError **error)
{
    g_autofree char *folder = config_path_at(config, OPTION_REPORT_DIR);
    g_autofree char *path = path_join(folder ? folder : config->root, reporter->file);
    g_autofree char *store = path_join(config->root, STORE_FOLDER);
    const char *within = path_below(store, path);
    return within ? store_path_for_writing(config->root, within, error) : g_steal_pointer(&path);
}

bool reports_write(const Review *review, FILE *log, GPtrArray *paths, GError **error)
{
    const Reporter *reporters[] = {&html_reporter,  &json_reporter,    &markdown_reporter,
                                   &sarif_reporter, &stryker_reporter, &muto_reporter,
                                   &github_reporter};
    g_auto(GStrv) wanted = config_list(review->config, OPTION_REPORTS);
    for (size_t i = 0; i < G_N_ELEMENTS(reporters); i++) {
        const Reporter *reporter = reporters[i];
        if (!g_strv_contains((const char **)wanted, reporter->name))
            continue;
        if (!reporter->file) {
            reporter->print(review, log);
            continue;
        }
        g_autofree char *path = path_for(review->config, reporter, error);
        if (!path || !file_replace(path, render, &(Rendering){reporter, review}, error))
            return false;
        g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    return true;
}
