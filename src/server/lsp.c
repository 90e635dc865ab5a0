#include "server/lsp_server.h"

#include "base/files.h"
#include "server/lsp_views.h"
#include "store/folder.h"

#define IDLE_SECONDS 1
#define WHOLE_TEXTS 1

void lsp_tell(Server *server, const char *method, MessageKind kind, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    rpc_notify(server->rpc, method,
               json_pack("{si ss+}", "type", kind, "message", "sabot: ", valid));
}

static void log_event(const Event *event, void *server)
{
    lsp_tell(server, "window/logMessage",
             event->kind == EVENT_NOTE ? MESSAGE_INFO : MESSAGE_WARNING, event->text);
}

Config *lsp_load_settings(const Server *server, GError **error)
{
    Config *config = server->settings.load(server->settings.data, error);
    if (config)
        config_drop_sampling(config);
    return config;
}

/* Takes `diagnostics`. */
static void send_diagnostics(Server *server, const char *uri, json_t *diagnostics)
{
    rpc_notify(server->rpc, "textDocument/publishDiagnostics",
               json_pack("{ss so}", "uri", uri, "diagnostics", diagnostics));
}

void lsp_publish(Server *server)
{
    const json_t *lenses =
        json_object_get(json_object_get(server->client, "workspace"), "codeLens");
    bool has_news = false;
    GHashTableIter each;
    g_hash_table_iter_init(&each, server->documents);
    for (Document *document; g_hash_table_iter_next(&each, NULL, (gpointer *)&document);) {
        if (document->has_news)
            send_diagnostics(server, document->uri, lsp_diagnostics(document));
        has_news |= document->has_news;
        document->has_news = false;
    }
    if (has_news && json_flag_at(lenses, "refreshSupport"))
        rpc_request(server->rpc, "workspace/codeLens/refresh", NULL);
}

static void load(Server *server, Document *document)
{
    g_autoptr(GError) error = NULL;
    Config *config = lsp_load_settings(server, &error);
    if (config) {
        g_free(server->manifest_path);
        server->manifest_path = path_join(config->root, STORE_FOLDER, MANIFEST_NAME);
    }
    if (!config || !document_load(document, config, &server->events, &error))
        lsp_tell(server, "window/showMessage", MESSAGE_WARNING, error->message);
}

/* Such as one in a terminal. */
static void notice_other_runs(Server *server)
{
    if (!server->manifest_path || !file_has_changed(server->manifest_path, &server->manifest))
        return;
    GHashTableIter each;
    g_hash_table_iter_init(&each, server->documents);
    for (gpointer document; g_hash_table_iter_next(&each, NULL, &document);)
        document_recall(document, NULL);
}

static json_t *initialize(Server *server, const json_t *params)
{
    const char *uri = json_text_at(params, "rootUri");
    g_autofree char *root = uri ? g_filename_from_uri(uri, NULL, NULL) : NULL;
    json_t *client = json_object_get(params, "capabilities");
    server->client = client ? json_incref(client) : json_object();
    if (root && chdir(root) != 0)
        lsp_tell(server, "window/showMessage", MESSAGE_WARNING, "the editor's folder is not there");
    return json_pack("{s{s{sb si sb} sb sb s{} s{s[sssss] sb}} s{ss ss}}", "capabilities",
                     "textDocumentSync", "openClose", true, "change", WHOLE_TEXTS, "save", true,
                     "hoverProvider", true, "codeActionProvider", true, "codeLensProvider",
                     "executeCommandProvider", "commands", COMMAND_MUTANT, COMMAND_FUNCTION,
                     COMMAND_FILE, COMMAND_PROJECT, COMMAND_CANCEL, "workDoneProgress", true,
                     "serverInfo", "name", "sabot", "version", SABOT_VERSION);
}

/* NULL unless it is open. */
static Document *document_of(const Server *server, const json_t *params)
{
    const char *uri = json_text_at(json_object_get(params, "textDocument"), "uri");
    return uri ? g_hash_table_lookup(server->documents, uri) : NULL;
}

static void shut_down(Server *server, json_t *id)
{
    server->is_closing = true;
    rpc_answer(server->rpc, id, NULL);
}

static void answer(Server *server, json_t *id, const char *method, const json_t *params)
{
    Rpc *rpc = server->rpc;
    const Document *document = document_of(server, params);
    bool is_running = server->request != NULL;
    if (!server->client && same(method, "initialize"))
        rpc_answer(rpc, id, initialize(server, params));
    else if (!server->client)
        rpc_refuse(rpc, id, RPC_NOT_INITIALIZED, "`initialize` comes first");
    else if (server->is_closing)
        rpc_refuse(rpc, id, RPC_INVALID, "the server has been shut down");
    else if (same(method, "shutdown"))
        shut_down(server, id);
    else if (same(method, "workspace/executeCommand"))
        lsp_execute(server, id, params);
    else if (same(method, "textDocument/hover"))
        rpc_answer(rpc, id,
                   document ? lsp_hover(document, json_object_get(params, "position")) : NULL);
    else if (same(method, "textDocument/codeLens"))
        rpc_answer(rpc, id, document ? lsp_lenses(document, is_running) : NULL);
    else if (same(method, "textDocument/codeAction"))
        rpc_answer(rpc, id,
                   document ? lsp_actions(document, json_object_get(params, "range"), is_running)
                            : NULL);
    else
        rpc_refuse(rpc, id, RPC_UNKNOWN_METHOD, "sabot has no such method");
}

static void open_document(Server *server, const json_t *item)
{
    const char *text = json_text_at(item, "text");
    Document *document = text ? document_new(json_text_at(item, "uri")) : NULL;
    if (!document)
        return;
    g_hash_table_replace(server->documents, document->uri, document);
    document_edit(document, text);
    load(server, document);
}

static void heed(Server *server, const char *method, const json_t *params)
{
    Document *document = document_of(server, params);
    const json_t *changes = json_object_get(params, "contentChanges");
    const char *text = json_text_at(json_array_get(changes, json_array_size(changes) - 1), "text");
    if (same(method, "textDocument/didOpen")) {
        open_document(server, json_object_get(params, "textDocument"));
    } else if (document && text && same(method, "textDocument/didChange")) {
        document_edit(document, text);
    } else if (document && same(method, "textDocument/didSave")) {
        load(server, document);
    } else if (document && same(method, "textDocument/didClose")) {
        send_diagnostics(server, document->uri, json_array());
        g_hash_table_remove(server->documents, document->uri);
    } else if ((same(method, "$/cancelRequest") &&
                json_equal(json_object_get(params, "id"), server->request)) ||
               (same(method, "window/workDoneProgress/cancel") &&
                json_equal(json_object_get(params, "token"), server->token))) {
        job_cancel(server->job);
    }
}

/* `message` is NULL after a pause. */
static void handle(Server *server, const json_t *message)
{
    HOLD(&server->lock);
    json_t *id = json_object_get(message, "id");
    const char *method = json_text_at(message, "method");
    const json_t *params = json_object_get(message, "params");
    if (!server->request)
        g_clear_pointer(&server->job, job_free);
    if (id)
        answer(server, id, method, params);
    else if (message && server->client)
        heed(server, method, params);
    else
        notice_other_runs(server);
    lsp_publish(server);
}

bool lsp_serve(Settings settings, GError **error)
{
    g_autoptr(GHashTable) documents =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)document_free);
    Server server = {rpc_open(FRAMING_HEADERS), settings, .documents = documents,
                     .events = {.handle = log_event, .data = &server}};
    g_mutex_init(&server.lock);
    g_mutex_init(&server.events.lock);
    g_autoptr(GError) cause = NULL;
    for (bool goes_on = true; goes_on;) {
        g_autoptr(json_t) message = NULL;
        goes_on = rpc_receive(server.rpc, IDLE_SECONDS, &message, &cause) &&
                  !same(json_text_at(message, "method"), "exit");
        if (goes_on)
            handle(&server, message);
    }
    if (server.job)
        job_cancel(server.job);
    g_clear_pointer(&server.job, job_free);
    json_decref(server.client);
    g_free(server.manifest_path);
    if (cause)
        return fail(error, FAULT_USAGE, "%s", cause->message);
    return server.is_closing || fail(error, FAULT_GATE, "the editor has gone without `shutdown`");
}
