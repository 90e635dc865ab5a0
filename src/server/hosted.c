#include "server/hosted.h"

#include "base/files.h"
#include "report/badge.h"
#include "report/html.h"
#include "store/scores.h"

#define BADGE_NAME "badge.svg"

/* A manifest's file, which is read again only when it has changed. */
typedef struct {
    char *path;
    struct stat status;
    json_t *score; /* NULL if it is no manifest */
} Upload;

struct Hosted {
    char *folder;
    const Config *config;
    GMutex lock;
    GHashTable *uploads; /* by path */
};

Hosted *hosted_new(const char *folder, Config *config, GError **error)
{
    if (!path_has_folder(folder, ".")) {
        fail(error, FAULT_USAGE, "there is no folder '%s'", folder);
        return NULL;
    }
    /* The others need the project's history. */
    config_set_text(config, "find.factors",
                    "['EncompasingMissedMutationsCount', 'SiblingMissedMutations', "
                    "'SiblingOperatorDiversity', 'MutationSeverity']",
                    ORIGIN_DETECTED, NULL);
    Hosted *hosted = g_new(Hosted, 1);
    *hosted = (Hosted){path_resolve(folder), config,
                       .uploads = g_hash_table_new(g_str_hash, g_str_equal)};
    return hosted;
}

static const Upload *upload_at(Hosted *hosted, const char *path)
{
    Upload *upload = g_hash_table_lookup(hosted->uploads, path);
    if (!upload) {
        upload = g_new0(Upload, 1);
        g_hash_table_insert(hosted->uploads, upload->path = g_strdup(path), upload);
    }
    if (file_has_changed(path, &upload->status)) {
        g_autoptr(Manifest) manifest = manifest_read(path, NULL);
        json_decref(upload->score);
        upload->score = manifest ? score_to_json(manifest, upload->status.st_mtime, false) : NULL;
    }
    return upload;
}

static int compare_uploads(gconstpointer first, gconstpointer second)
{
    const Upload *a = *(const Upload *const *)first;
    const Upload *b = *(const Upload *const *)second;
    int order = COMPARE(a->status.st_mtime, b->status.st_mtime);
    return order ? order : strcmp(a->path, b->path);
}

/* A link could lead out of the folder. */
static bool is_shown(const char *path, const char *name)
{
    return name[0] != '.' && !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
}

/* The manifests of a branch, the latest last. */
static GPtrArray *uploads_in(Hosted *hosted, const char *folder)
{
    GPtrArray *uploads = g_ptr_array_new();
    g_auto(GStrv) names = folder_list(folder);
    FOR_EACH_STRING (name, names) {
        g_autofree char *path = path_join(folder, name);
        if (g_str_has_suffix(name, ".json") && is_shown(path, name) &&
            upload_at(hosted, path)->score)
            g_ptr_array_add(uploads, (gpointer)upload_at(hosted, path));
    }
    g_ptr_array_sort(uploads, compare_uploads);
    return uploads;
}

static void print_rows(FILE *out, Hosted *hosted, const char *way)
{
    g_autofree char *folder = path_join(hosted->folder, way);
    g_autoptr(GPtrArray) uploads = uploads_in(hosted, folder);
    if (*way && uploads->len) {
        g_autofree char *link = g_uri_escape_string(way, "/", FALSE);
        g_autofree char *valid = g_utf8_make_valid(way, -1);
        g_autofree char *row = g_markup_printf_escaped(
            "<tr><td><a href=\"./%s/\">%s</a><td><img alt=\"score\" src=\"./%s/" BADGE_NAME
            "\"><td>%u\n",
            link, valid, link, uploads->len);
        fputs(row, out);
    }
    g_auto(GStrv) names = folder_list(folder);
    FOR_EACH_STRING (name, names) {
        g_autofree char *path = path_join(folder, name);
        g_autofree char *child = path_join(way, name);
        if (is_shown(path, name) && path_has_folder(folder, name))
            print_rows(out, hosted, child);
    }
}

static void print_index(FILE *out, const void *hosted)
{
    html_print_head(out, "img-src 'self'");
    fputs(
        "<article class=\"alone\"><h2>Mutation scores</h2>\n<table><tr><th>project and branch<th>latest<th>runs\n",
        out);
    print_rows(out, (Hosted *)hosted, "");
    fputs("</table></article></html>\n", out);
}

static Response report_of(const Hosted *hosted, const GPtrArray *uploads)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Manifest) manifest =
        manifest_read(((Upload *)uploads->pdata[uploads->len - 1])->path, &error);
    if (!manifest)
        return http_text(503, "The manifest is being replaced. Try again.");
    g_autoptr(json_t) facts = json_pack("{s[]}", "scores");
    for (guint i = MAX(uploads->len, MOST_SCORES) - MOST_SCORES; i < uploads->len; i++)
        json_array_append(json_object_get(facts, "scores"), ((Upload *)uploads->pdata[i])->score);
    g_auto(Review) review = review_new(manifest, hosted->config);
    return http_print(HTML_TYPE, html_print, &(Page){&review, facts});
}

Response hosted_handle(const Request *request, void *data)
{
    Hosted *hosted = data;
    HOLD(&hosted->lock);
    if (request->is_post)
        return http_text(405, "These reports can only be read.");
    if (same(request->path, "/"))
        return http_print(HTML_TYPE, print_index, hosted);
    bool is_badge = g_str_has_suffix(request->path, "/" BADGE_NAME);
    g_autofree char *way =
        g_strndup(request->path, strlen(request->path) - is_badge * strlen(BADGE_NAME));
    g_autofree char *folder = path_join(hosted->folder, way, ".");
    g_autofree char *plain = g_canonicalize_filename(folder, "/");
    g_autofree char *real = strstr(way, "/.") ? NULL : path_resolve(folder);
    g_autoptr(GPtrArray) uploads = same(real, plain) && path_below(hosted->folder, real)
                                       ? uploads_in(hosted, real)
                                       : g_ptr_array_new();
    if (!uploads->len)
        return http_text(404, "There is no manifest for that project and branch.");
    return is_badge ? http_print("image/svg+xml", badge_print,
                                 ((Upload *)uploads->pdata[uploads->len - 1])->score)
                    : report_of(hosted, uploads);
}
