#include "server/rpc.h"

#include <stdatomic.h>
#include <stdio.h>

#define LENGTH_HEADER "content-length:"
#define LONGEST_HEADER 1024

/* The queue holds objects and, last, null or a string that says what was wrong with the input. */
struct Rpc {
    Framing framing;
    GAsyncQueue *queue;
    GMutex lock;
    atomic_uint requests;
};

/* Takes `message`. */
static void send_message(Rpc *rpc, json_t *message)
{
    g_autoptr(json_t) taken = message;
    json_object_set_new(taken, "jsonrpc", json_string("2.0"));
    g_autofree char *text = json_dumps(taken, JSON_COMPACT);
    HOLD(&rpc->lock);
    if (rpc->framing == FRAMING_LINES)
        puts(text);
    else
        printf("Content-Length: %zu\r\n\r\n%s", strlen(text), text);
    fflush(stdout);
}

void rpc_notify(Rpc *rpc, const char *method, json_t *params)
{
    send_message(rpc, json_pack("{ss so*}", "method", method, "params", params));
}

void rpc_request(Rpc *rpc, const char *method, json_t *params)
{
    send_message(
        rpc, json_pack("{si ss so*}", "id", ++rpc->requests, "method", method, "params", params));
}

void rpc_answer(Rpc *rpc, json_t *id, json_t *result)
{
    send_message(rpc, json_pack("{sO so?}", "id", id, "result", result));
}

void rpc_refuse_with(Rpc *rpc, json_t *id, int code, const char *text, json_t *data)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    send_message(rpc, json_pack("{sO? s{si ss so*}}", "id", id, "error", "code", code, "message",
                                valid, "data", data));
}

void rpc_refuse(Rpc *rpc, json_t *id, RpcError code, const char *text)
{
    rpc_refuse_with(rpc, id, code, text, NULL);
}

/* -1 at the end of the input; 0 if the headers give none. */
static gint64 read_length(void)
{
    gint64 length = 0;
    for (char line[LONGEST_HEADER]; fgets(line, sizeof line, stdin);) {
        if (same(line, "\r\n") || same(line, "\n") || !strchr(line, '\n'))
            return length;
        if (g_ascii_strncasecmp(line, LENGTH_HEADER, strlen(LENGTH_HEADER)) == 0)
            length = MAX(g_ascii_strtoll(line + strlen(LENGTH_HEADER), NULL, 10), 0);
    }
    return -1;
}

static void take_in(Rpc *rpc, const char *text, gsize length)
{
    json_error_t cause;
    g_autoptr(json_t) message = json_loadb(text, length, JSON_DECODE_ANY | JSON_ALLOW_NUL, &cause);
    if (!message)
        rpc_refuse(rpc, NULL, RPC_UNPARSABLE, cause.text);
    else if (json_text_at(message, "method"))
        g_async_queue_push(rpc->queue, g_steal_pointer(&message));
    else if (!json_object_get(message, "result") && !json_object_get(message, "error"))
        rpc_refuse(rpc, json_object_get(message, "id"), RPC_INVALID, "it names no method");
}

/* These two return the length that has ended the reading; -1 for the end of the input. */
static gint64 read_with_headers(Rpc *rpc)
{
    gint64 length;
    while ((length = read_length()) > 0 && length <= RPC_SIZE_LIMIT) {
        g_autofree char *text = g_malloc(length);
        if (fread(text, 1, length, stdin) == (gsize)length)
            take_in(rpc, text, length);
    }
    return length;
}

static gint64 read_lines(Rpc *rpc)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (char part[BUFSIZ]; line->len <= RPC_SIZE_LIMIT && fgets(part, sizeof part, stdin);) {
        g_string_append(line, part);
        if (!strchr(part, '\n'))
            continue;
        if (strspn(line->str, " \r\n") < line->len)
            take_in(rpc, line->str, line->len);
        g_string_truncate(line, 0);
    }
    return line->len > RPC_SIZE_LIMIT ? (gint64)line->len : -1;
}

static gpointer read_all(gpointer data)
{
    Rpc *rpc = data;
    gint64 length = (rpc->framing == FRAMING_LINES ? read_lines : read_with_headers)(rpc);
    g_async_queue_push(rpc->queue, length < 0 ? json_null()
                                   : length == 0
                                       ? json_string("a message has no Content-Length")
                                       : json_sprintf("a message is over the limit of %d MiB",
                                                      (int)(RPC_SIZE_LIMIT / MEBIBYTE)));
    return NULL;
}

Rpc *rpc_open(Framing framing)
{
    static Rpc rpc;
    rpc.framing = framing;
    rpc.queue = g_async_queue_new();
    g_thread_unref(g_thread_new("input", read_all, &rpc));
    return &rpc;
}

bool rpc_receive(Rpc *rpc, double seconds, json_t **message, GError **error)
{
    g_autoptr(json_t) next =
        g_async_queue_timeout_pop(rpc->queue, (guint64)(seconds * G_USEC_PER_SEC));
    if (json_is_string(next))
        return fail(error, FAULT_USAGE, "%s", json_string_value(next));
    *message = json_is_object(next) ? json_incref(next) : NULL;
    return !json_is_null(next);
}
