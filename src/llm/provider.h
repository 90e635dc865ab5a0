/* The services that sabot can ask, and their two protocols. Only the environment says where one
 * is, so that no project's settings can send a key elsewhere. */
#pragma once

#include "config/config.h"

typedef struct {
    gint64 input, cached, output; /* `cached` is part of `input` */
} Tokens;

typedef struct {
    char *text; /* NULL if the body is no reply */
    bool is_cut_off;
    Tokens tokens; /* all 0 if it gives none */
} Reply;

typedef struct {
    const char *model, *context, *text;
    int most_tokens;
    const char *shape; /* of the answer: JSON like it, whose texts are empty or list the choices */
} Prompt;

typedef struct Provider {
    const char *name;
    const char *url_variable, *usual_url, *path;
    const char *key_variable, *key_header;
    const char *other_header;               /* or NULL */
    const char *cheap_model, *strong_model; /* NULL if the user has to name one */
    const char *limit_key;                  /* that says how long a reply may be */
    bool is_local; /* it needs no key, takes one request at a time, and has a small context */
    json_t *(*write)(const struct Provider *provider, Prompt prompt);
    Reply (*read)(const json_t *body);
} Provider;

/* NULL for none. */
const Provider *provider_of(const Config *config);

/* Takes the provider's key out of the environment, so that no other process gets it. */
void provider_hide_key(const Config *config);

/* After that; NULL if there is none. */
const char *provider_key(const Provider *provider);

/* A new string. */
char *provider_url(const Provider *provider);
