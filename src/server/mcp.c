#include "server/mcp.h"

#include "report/summary.h"
#include "server/mcp_tools.h"
#include "server/rpc.h"

#define META "io.modelcontextprotocol/"
#define UNKNOWN_REVISION (-32022)
#define IDLE_SECONDS 60
#define KEPT_MILLISECONDS 3600000
#define INSTRUCTIONS                                                                               \
    "sabot finds bugs that this project's tests would miss. Call run, pick a survivor, read it "   \
    "with show_mutant, write a test that fails on it, and call check_mutant. If no test could "    \
    "tell it from the original, leave it."

/* The first has no `initialize`, and names itself in each request. */
static const char *const revisions[] = {"2026-07-28", "2025-11-25", "2025-06-18",
                                        "2025-03-26", "2024-11-05", NULL};

typedef struct {
    Rpc *rpc;
    Settings settings;
    GMutex lock; /* for what follows */
    Job *job;
    json_t *request; /* the whole one that the job answers; NULL after that */
    const Tool *tool;
    GString *warnings;
    bool is_cancelled;
    guint shown;
} Server;

static json_t *meta_at(const json_t *request, const char *key)
{
    return json_object_get(json_object_get(json_object_get(request, "params"), "_meta"), key);
}

static json_t *describe_self(void)
{
    return json_pack("{ss ss}", "name", "sabot", "version", SABOT_VERSION);
}

/* Takes `result`. */
static void answer(Server *server, const json_t *request, json_t *result)
{
    if (meta_at(request, META "protocolVersion"))
        json_object_update_new(result, json_pack("{ss s{so}}", "resultType", "complete", "_meta",
                                                 META "serverInfo", describe_self()));
    rpc_answer(server->rpc, json_object_get(request, "id"), result);
}

/* A failure is a result too, so that the model can read it. */
static void answer_call(Server *server, const json_t *request, const char *text,
                        const GError *error)
{
    g_autofree char *valid = g_utf8_make_valid(error ? error->message : text, -1);
    answer(server, request,
           json_pack("{s[{ss ss}] sb}", "content", "type", "text", "text", valid, "isError",
                     error != NULL));
}

static void on_event(const Event *event, const Headway *headway, void *data)
{
    Server *server = data;
    HOLD(&server->lock);
    json_t *token = meta_at(server->request, "progressToken");
    if (event->kind == EVENT_WARNING)
        g_string_append_printf(server->warnings, "Warning: %s\n", event->text);
    if (!token || server->is_cancelled || headway->tally.total <= server->shown ||
        (event->kind != EVENT_TICK && event->kind != EVENT_DONE))
        return;
    server->shown = headway->tally.total;
    g_autofree char *counts = tally_describe(&headway->tally);
    rpc_notify(server->rpc, "notifications/progress",
               json_pack("{sO si si ss}", "progressToken", token, "progress", server->shown,
                         "total", headway->total, "message", counts));
}

static void on_end(const Ending *ending, void *data)
{
    Server *server = data;
    HOLD(&server->lock);
    g_autoptr(json_t) request = g_steal_pointer(&server->request);
    if (!ending->error)
        server->tool->tell(ending->manifest, ending->config, server->warnings);
    if (!server->is_cancelled)
        answer_call(server, request, server->warnings->str, ending->error);
}

/* Takes `config`. */
static bool start(Server *server, json_t *request, const Tool *tool, Config *config, GError **error)
{
    g_autoptr(Config) own = config;
    Order order = {.on_event = on_event, .on_end = on_end, .data = server};
    if (server->request)
        return fail(error, FAULT_USAGE, "a run is under way. Wait for it, or cancel it");
    g_clear_pointer(&server->job, job_free);
    if (!tool->aim(own, json_object_get(json_object_get(request, "params"), "arguments"), &order,
                   error))
        return false;
    server->job = job_start(g_steal_pointer(&own), order, error);
    if (!server->job)
        return false;
    server->request = json_incref(request);
    server->tool = tool;
    server->is_cancelled = false;
    server->shown = 0;
    g_string_truncate(server->warnings, 0);
    return true;
}

static void call(Server *server, json_t *request)
{
    const json_t *params = json_object_get(request, "params");
    json_t *arguments = json_object_get(params, "arguments");
    const Tool *tool = tool_named(json_text_at(params, "name"));
    if (!tool) {
        rpc_refuse(server->rpc, json_object_get(request, "id"), RPC_BAD_PARAMS,
                   "there is no such tool");
        return;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(Config) config = tool_check(tool, arguments, &error)
                                   ? server->settings.load(server->settings.data, &error)
                                   : NULL;
    if (config && tool->answer)
        tool->answer(config, arguments, text, &error);
    else if (config && start(server, request, tool, g_steal_pointer(&config), &error))
        return;
    answer_call(server, request, text->str, error);
}

static json_t *initialize(const json_t *params)
{
    const char *wanted = json_text_at(params, "protocolVersion");
    return json_pack("{ss s{s{}} so ss}", "protocolVersion",
                     wanted && g_strv_contains(revisions + 1, wanted) ? wanted : revisions[1],
                     "capabilities", "tools", "serverInfo", describe_self(), "instructions",
                     INSTRUCTIONS);
}

/* Takes and returns `result`. */
static json_t *lasting(json_t *result)
{
    json_object_update_new(
        result, json_pack("{si ss}", "ttlMs", KEPT_MILLISECONDS, "cacheScope", "public"));
    return result;
}

static void dispatch(Server *server, json_t *request, const char *method)
{
    json_t *id = json_object_get(request, "id");
    const char *revision = json_string_value(meta_at(request, META "protocolVersion"));
    g_autoptr(json_t) known = json_from_strings((char *const *)revisions);
    if (revision && !g_strv_contains(revisions, revision))
        rpc_refuse_with(server->rpc, id, UNKNOWN_REVISION, "Unsupported protocol version",
                        json_pack("{ss sO}", "requested", revision, "supported", known));
    else if (same(method, "initialize"))
        answer(server, request, initialize(json_object_get(request, "params")));
    else if (same(method, "server/discover"))
        answer(server, request,
               lasting(json_pack("{sO s{s{}} ss}", "supportedVersions", known, "capabilities",
                                 "tools", "instructions", INSTRUCTIONS)));
    else if (same(method, "ping"))
        answer(server, request, json_object());
    else if (same(method, "tools/list"))
        answer(server, request, lasting(json_pack("{so}", "tools", tools_to_json())));
    else if (same(method, "tools/call"))
        call(server, request);
    else
        rpc_refuse(server->rpc, id, RPC_UNKNOWN_METHOD, "sabot has no such method");
}

/* A client that has cancelled a run gets no answer, and may ask for the next at once. */
static void cancel(Server *server, const json_t *id)
{
    g_mutex_lock(&server->lock);
    bool is_meant =
        server->request && (!id || json_equal(id, json_object_get(server->request, "id")));
    server->is_cancelled |= is_meant;
    g_mutex_unlock(&server->lock);
    if (is_meant)
        job_cancel(server->job);
    if (is_meant || !id)
        g_clear_pointer(&server->job, job_free);
}

static void handle(Server *server, json_t *message)
{
    const char *method = json_text_at(message, "method");
    const json_t *meant = json_object_get(json_object_get(message, "params"), "requestId");
    if (json_object_get(message, "id")) {
        HOLD(&server->lock);
        dispatch(server, message, method);
    } else if (meant && same(method, "notifications/cancelled")) {
        cancel(server, meant);
    }
}

bool mcp_serve(Settings settings, GError **error)
{
    g_autoptr(GString) warnings = g_string_new(NULL);
    Server server = {rpc_open(FRAMING_LINES), settings, .warnings = warnings};
    g_autoptr(GError) cause = NULL;
    for (json_t *message; rpc_receive(server.rpc, IDLE_SECONDS, &message, &cause);
         json_decref(message))
        handle(&server, message);
    cancel(&server, NULL);
    return !cause || fail(error, FAULT_USAGE, "%s", cause->message);
}
