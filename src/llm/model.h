/* A model to put questions to. Its replies are kept on disk, and are not asked for twice. */
#pragma once

#include "base/events.h"
#include "config/config.h"

#define REPLIES_FOLDER "replies"

typedef struct Model Model;

/* NULL if the settings name no provider. */
Model *model_open(const Config *config, Events *events);

/* Likewise, but for a command that needs one. */
Model *model_require(const Config *config, Events *events, GError **error);

/* Says what was spent, and what has gone wrong. */
void model_close(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_close)

typedef struct {
    bool is_hard;        /* for the strong model */
    const char *context; /* what the next questions may share, so that the service caches it */
    const char *text;
    const char *subject; /* questions with the same one have the same answer */
    int most_tokens;
    const char *shape; /* see Prompt */
} Question;

/* The object of JSON in the reply; NULL if there is none. From any thread. */
json_t *model_ask(Model *model, Question question);

/* NULL if none is named. */
const char *model_name(const Model *model, bool is_strong);

/* How many bytes of code a prompt may hold, and how many may be under way. */
gsize model_room(const Model *model);
guint model_lanes(const Model *model);

/* Fails if the service has been given up, or an interrupt has come. */
bool model_check(Model *model, GError **error);

/* Appends a title and the code, in a fence. */
void prompt_add_code(GString *prompt, const char *title, const char *code, gsize length);
