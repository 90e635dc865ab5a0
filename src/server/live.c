#include "server/live.h"

#include "base/files.h"
#include "engine/lookup.h"
#include "report/html.h"
#include "server/job.h"
#include "store/folder.h"
#include "store/notes.h"
#include "store/scores.h"

#include <sys/random.h>

#define TOKEN_BYTES 18

struct Live {
    Settings settings;
    char *path, *manifest_path;
    GMutex lock;          /* for what follows */
    guint edition;        /* of the page; an older one has to be loaded again */
    struct stat manifest; /* as that edition has it */
    GBytes *plan;         /* during a run: the page with its mutants, all pending */
    json_t *verdicts;     /* since that edition */
    Job *job;
    bool is_running;
    Headway headway;
    char *message;
};

Live *live_new(Settings settings, const char *root, GError **error)
{
    guint8 secret[TOKEN_BYTES];
    if (getentropy(secret, sizeof secret) != 0) {
        fail_errno(error, "cannot make a token");
        return NULL;
    }
    g_autofree char *token = g_strdelimit(g_base64_encode(secret, sizeof secret), "+/", '_');
    Live *live = g_new(Live, 1);
    *live = (Live){settings, g_strconcat("/", token, "/", NULL),
                   path_join(root, STORE_FOLDER, MANIFEST_NAME), .verdicts = json_array()};
    return live;
}

const char *live_path(const Live *live)
{
    return live->path;
}

static void begin_edition(Live *live)
{
    live->edition++;
    json_array_clear(live->verdicts);
    g_clear_pointer(&live->plan, g_bytes_unref);
}

static void notice_manifest(Live *live)
{
    if (!live->is_running && file_has_changed(live->manifest_path, &live->manifest))
        begin_edition(live);
}

static Response render(const Live *live, const Manifest *manifest, const Config *config)
{
    g_auto(Review) review = review_new(manifest, config);
    g_autoptr(json_t) facts =
        json_pack("{si so}", "edition", live->edition, "scores", scores_read(config->root));
    return http_print(HTML_TYPE, html_print, &(Page){&review, facts});
}

static void say(Live *live, const char *text)
{
    g_free(live->message);
    live->message = text ? g_utf8_make_valid(text, -1) : NULL;
}

static void on_start(const Project *project, void *data)
{
    Live *live = data;
    HOLD(&live->lock);
    g_autoptr(Manifest) manifest = manifest_new(project->sources, project->mutants);
    begin_edition(live);
    live->plan = render(live, manifest, project->config).body;
}

static void on_event(const Event *event, const Headway *headway, void *data)
{
    Live *live = data;
    HOLD(&live->lock);
    Verdict verdict = event->kind == EVENT_VERDICT ? event->mutant->verdict : (Verdict){0};
    live->headway = *headway;
    if (event->text)
        say(live, event->text);
    if (event->mutant)
        json_array_append_new(live->verdicts,
                              json_pack("[s# s s? s?]", event->mutant->id, PAGE_ID_LENGTH,
                                        status_names[verdict.status], verdict.reason,
                                        verdict.killed_by));
}

static void on_end(const Ending *ending, void *data)
{
    Live *live = data;
    HOLD(&live->lock);
    say(live, ending->error ? ending->error->message : NULL);
    live->is_running = false;
    file_has_changed(live->manifest_path, &live->manifest);
    begin_edition(live);
}

static Response page(const Live *live, const Config *config, GError **error)
{
    if (live->plan)
        return (Response){200, HTML_TYPE, g_bytes_ref(live->plan)};
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_autoptr(Manifest) manifest = g_file_test(live->manifest_path, G_FILE_TEST_EXISTS)
                                       ? manifest_read(live->manifest_path, error)
                                       : manifest_new(none, none);
    return manifest ? render(live, manifest, config) : (Response){0};
}

/* The query is the number of verdicts that the page has. */
static Response state(const Live *live, const char *query)
{
    json_t *verdicts = json_array();
    for (size_t i = g_ascii_strtoull(query, NULL, 10); i < json_array_size(live->verdicts); i++)
        json_array_append(verdicts, json_array_get(live->verdicts, i));
    return http_json(json_pack("{si sb si si ss? so}", "edition", live->edition, "running",
                               live->is_running, "done", live->headway.tally.total, "total",
                               live->headway.total, "message", live->message, "verdicts",
                               verdicts));
}

/* Takes `config`. `id` is NULL for all mutants. */
static bool start(Live *live, Config *config, const char *id, GError **error)
{
    g_autoptr(Config) own = config;
    Order order = {
        .on_start = id ? NULL : on_start, .on_event = on_event, .on_end = on_end, .data = live};
    if (id && !order_mutant(&order, own, id, error))
        return false;
    live->headway = (Headway){0};
    say(live, NULL);
    live->job = job_start(g_steal_pointer(&own), order, error);
    return live->is_running = live->job != NULL;
}

static bool mark(Config *config, const json_t *body, GError **error)
{
    g_auto(Lookup) lookup = {0};
    const char *id = json_text_at(body, "id");
    return lookup_mutant(config, &events_unheard, id ? id : "", &lookup, error) &&
           notes_accept(config->root, lookup.mutant, json_text_at(body, "reason"), error);
}

/* Takes `config`. */
static bool act(Live *live, Config *config, const char *action, const json_t *body, GError **error)
{
    g_autoptr(Config) own = config;
    if (live->is_running)
        return fail(error, FAULT_USAGE, "A run is under way. Wait for it, or stop it.");
    if (same(action, "run"))
        return start(live, g_steal_pointer(&own), json_text_at(body, "id"), error);
    return same(action, "accept") ? mark(own, body, error)
                                  : fail(error, FAULT_USAGE, "There is no such action.");
}

static Response route(Live *live, const Request *request, const char *action, GError **error)
{
    if (!request->is_post && *action)
        return same(action, "state") ? state(live, request->query) : http_text(404, "Not found.");
    if (same(action, "stop")) {
        if (live->is_running)
            job_cancel(live->job);
        return http_text(200, "");
    }
    g_autoptr(Config) config = live->settings.load(live->settings.data, error);
    if (config && !request->is_post)
        return page(live, config, error);
    return config && act(live, g_steal_pointer(&config), action, request->body, error)
               ? http_text(200, "")
               : (Response){0};
}

/* In a time that says nothing of how much of it was right. */
static bool has_token(const Live *live, const char *path)
{
    guint differences = strlen(path) < strlen(live->path);
    for (size_t i = 0; live->path[i] && path[i]; i++)
        differences |= live->path[i] ^ path[i];
    return !differences;
}

Response live_handle(const Request *request, void *data)
{
    Live *live = data;
    if (!has_token(live, request->path))
        return http_text(403, "Open the whole address that `sabot serve` has printed.");
    HOLD(&live->lock);
    if (!live->is_running)
        g_clear_pointer(&live->job, job_free);
    notice_manifest(live);
    g_autoptr(GError) error = NULL;
    Response response = route(live, request, request->path + strlen(live->path), &error);
    return error ? http_text(409, error->message) : response;
}
