/* What the language server's files share. All of it is used under the lock. */
#pragma once

#include "server/document.h"
#include "server/job.h"
#include "server/lsp.h"
#include "server/rpc.h"

#include <sys/stat.h>

typedef enum {
    MESSAGE_ERROR = 1,
    MESSAGE_WARNING = 2,
    MESSAGE_INFO = 3,
} MessageKind;

typedef struct {
    Rpc *rpc;
    Settings settings;
    GMutex lock;
    json_t *client;        /* its capabilities; NULL until it has begun */
    GHashTable *documents; /* by URI */
    Events events;         /* of their loading */
    bool is_closing;
    char *manifest_path;  /* NULL until a document has been loaded */
    struct stat manifest; /* as it was last seen */

    Job *job;        /* NULL if there is none to wait for */
    json_t *request; /* the id of the one that the job answers; NULL after that */
    json_t *token;   /* of its progress, or NULL */
    guint shown;
} Server;

/* Sends what is new in the documents. */
void lsp_publish(Server *server);

/* `method` shows it, or only logs it. */
void lsp_tell(Server *server, const char *method, MessageKind kind, const char *text);

/* Without those that would choose among the mutants. */
Config *lsp_load_settings(const Server *server, GError **error);

/* Begins or cancels a run, and answers `id` when that is done. In lsp_runs.c. */
void lsp_execute(Server *server, json_t *id, const json_t *params);
