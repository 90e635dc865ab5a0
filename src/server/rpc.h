/* JSON-RPC 2.0 on stdin and stdout. Any thread may send. */
#pragma once

#include "base/base.h"

#define RPC_SIZE_LIMIT (64 * MEBIBYTE)

typedef enum {
    RPC_UNPARSABLE = -32700,
    RPC_INVALID = -32600,
    RPC_UNKNOWN_METHOD = -32601,
    RPC_BAD_PARAMS = -32602,
    RPC_NOT_INITIALIZED = -32002,
    RPC_CANCELLED = -32800,
    RPC_FAILED = -32803,
} RpcError;

typedef struct Rpc Rpc;

typedef enum {
    FRAMING_HEADERS,
    FRAMING_LINES,
} Framing;

/* Begins to read, on a thread that ends with the input or with the program. */
Rpc *rpc_open(Framing framing);

/* Sets `message` to a new request or notification; to NULL if none has come in that time. Returns
 * false at the end of the input, with an error if that could not be read. */
bool rpc_receive(Rpc *rpc, double seconds, json_t **message, GError **error);

/* These take `params`, `result` and `data`. A request's answer is not waited for. */
void rpc_notify(Rpc *rpc, const char *method, json_t *params);
void rpc_request(Rpc *rpc, const char *method, json_t *params);
void rpc_answer(Rpc *rpc, json_t *id, json_t *result);
void rpc_refuse(Rpc *rpc, json_t *id, RpcError code, const char *text);
void rpc_refuse_with(Rpc *rpc, json_t *id, int code, const char *text, json_t *data);
