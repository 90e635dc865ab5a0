/* The language server's commands, and the runs that they begin. */
#include "server/lsp_server.h"

#include "report/summary.h"
#include "server/lsp_views.h"

/* Takes `value`. */
static void report_progress(Server *server, json_t *value)
{
    g_autoptr(json_t) taken = value;
    if (server->token)
        rpc_notify(server->rpc, "$/progress",
                   json_pack("{sO sO}", "token", server->token, "value", taken));
}

static void begin_progress(Server *server, json_t *given)
{
    server->token = json_incref(given);
    if (!given && json_flag_at(json_object_get(server->client, "window"), "workDoneProgress")) {
        server->token = json_sprintf("sabot-%" G_GINT64_FORMAT, g_get_monotonic_time());
        rpc_request(server->rpc, "window/workDoneProgress/create",
                    json_pack("{sO}", "token", server->token));
    }
    report_progress(server, json_pack("{ss ss sb si}", "kind", "begin", "title", "sabot",
                                      "cancellable", true, "percentage", 0));
}

static void refresh(Server *server, const Headway *headway)
{
    lsp_publish(server);
    if (server->shown == headway->tally.total || !headway->total)
        return;
    server->shown = headway->tally.total;
    g_autofree char *counts = tally_describe(&headway->tally);
    report_progress(server,
                    json_pack("{ss ss sI}", "kind", "report", "message", counts, "percentage",
                              (json_int_t)100 * server->shown / headway->total));
}

static void note_verdict(Server *server, const Mutant *mutant, Verdict verdict)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, server->documents);
    for (gpointer document; g_hash_table_iter_next(&each, NULL, &document);)
        document_note(document, mutant, verdict);
}

static void on_event(const Event *event, const Headway *headway, void *data)
{
    Server *server = data;
    HOLD(&server->lock);
    if (event->text)
        server->events.handle(event, server);
    else if (event->mutant)
        note_verdict(server, event->mutant,
                     event->kind == EVENT_VERDICT ? event->mutant->verdict : (Verdict){0});
    else
        refresh(server, headway);
}

static void mark_lenses_stale(Server *server)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, server->documents);
    for (Document *document; g_hash_table_iter_next(&each, NULL, (gpointer *)&document);)
        document->has_news = true;
}

static void refuse(Server *server, json_t *id, const char *text)
{
    lsp_tell(server, "window/showMessage", MESSAGE_ERROR, text);
    rpc_refuse(server->rpc, id, RPC_FAILED, text);
}

static void on_end(const Ending *ending, void *data)
{
    const GError *error = ending->error;
    Server *server = data;
    HOLD(&server->lock);
    g_autoptr(json_t) id = g_steal_pointer(&server->request);
    g_autofree char *counts = tally_describe(&ending->headway.tally);
    report_progress(server, json_pack("{ss ss}", "kind", "end", "message", counts));
    g_clear_pointer(&server->token, json_decref);
    mark_lenses_stale(server);
    lsp_publish(server);
    if (g_error_matches(error, SABOT_ERROR, FAULT_INTERRUPTED))
        rpc_refuse(server->rpc, id, RPC_CANCELLED, "the run was cancelled");
    else if (error)
        refuse(server, id, error->message);
    else
        rpc_answer(server->rpc, id, manifest_summary(ending->manifest));
}

/* Narrows the order to what the command names. */
static bool aim(const Server *server, const char *command, const json_t *arguments, Order *order,
                GError **error)
{
    const char *uri = json_string_value(json_array_get(arguments, 0));
    const char *id = json_string_value(json_array_get(arguments, 1));
    const Document *document = uri ? g_hash_table_lookup(server->documents, uri) : NULL;
    if (!document)
        return fail(error, FAULT_USAGE, "%s takes the URI of an open file", command);
    const Site *named = id ? g_hash_table_lookup(document->by_id, id) : NULL;
    bool is_whole_file = same(command, COMMAND_FILE);
    if (!named && !is_whole_file)
        return fail(error, FAULT_USAGE, "the file no longer has that mutant");
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    FOR_EACH (const Site, site, document->sites) {
        if (!is_whole_file &&
            (same(command, COMMAND_MUTANT) ? site != named : !sites_share_home(site, named)))
            continue;
        if (site->is_edited)
            return fail(error, FAULT_USAGE, "save the file first: the tests run on what is saved");
        g_strv_builder_add(ids, site->mutant->id);
    }
    order->paths = g_strdupv((char *[]){document->path, NULL});
    order->ids = g_strv_builder_end(ids);
    return true;
}

static bool start(Server *server, const char *command, const json_t *arguments, GError **error)
{
    const char *known[] = {COMMAND_MUTANT, COMMAND_FUNCTION, COMMAND_FILE, COMMAND_PROJECT, NULL};
    if (!command || !g_strv_contains(known, command))
        return fail(error, FAULT_USAGE, "there is no such command");
    if (server->request)
        return fail(error, FAULT_USAGE, "a run is under way. Wait for it, or cancel it");
    Order order = {.on_event = on_event, .on_end = on_end, .data = server};
    g_autoptr(Config) config = lsp_load_settings(server, error);
    if (!config ||
        (!same(command, COMMAND_PROJECT) && !aim(server, command, arguments, &order, error)))
        return false;
    if (same(command, COMMAND_MUTANT))
        config_set_text(config, "cache", "false", ORIGIN_DETECTED, NULL);
    server->shown = 0;
    return (server->job = job_start(g_steal_pointer(&config), order, error));
}

void lsp_execute(Server *server, json_t *id, const json_t *params)
{
    const char *command = json_text_at(params, "command");
    g_autoptr(GError) error = NULL;
    if (same(command, COMMAND_CANCEL)) {
        if (server->request)
            job_cancel(server->job);
        rpc_answer(server->rpc, id, NULL);
    } else if (start(server, command, json_object_get(params, "arguments"), &error)) {
        server->request = json_incref(id);
        begin_progress(server, json_object_get(params, "workDoneToken"));
        mark_lenses_stale(server);
    } else {
        refuse(server, id, error->message);
    }
}
