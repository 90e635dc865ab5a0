/* An HTTP server, by civetweb, that answers only requests that are meant for it. */
#pragma once

#include "base/base.h"

typedef struct {
    bool is_post;      /* otherwise it is a GET */
    const char *path;  /* decoded */
    const char *query; /* not decoded; may be empty */
    const json_t *body;
} Request;

typedef struct {
    int status;
    const char *type;
    GBytes *body; /* taken */
} Response;

typedef struct {
    const char *address; /* [HOST:]PORT */
    GStrv names;         /* under which it may be reached, beside those of loopback; or NULL */
    Response (*handle)(const Request *request, void *data); /* on any thread */
    void *data;
} Site;

/* Serves until the program ends, so `site` has to last. Returns "http://HOST:PORT". */
char *http_start(Site *site, GError **error);

Response http_text(int status, const char *text);
Response http_json(json_t *taken);

/* What `print` writes. */
Response http_print(const char *type, void (*print)(FILE *out, const void *data), const void *data);

#define HTML_TYPE "text/html; charset=utf-8"
