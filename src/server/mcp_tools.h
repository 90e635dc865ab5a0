/* What an agent can ask of sabot, whatever the protocol's revision. */
#pragma once

#include "server/job.h"

typedef struct {
    const char *name, *description;
    const char *parameters; /* the properties of its schema, as JSON */
    const char *required;   /* one of them, or NULL */
    /* Either answers at once, into `text`... */
    bool (*answer)(Config *config, const json_t *arguments, GString *text, GError **error);
    /* ...or aims a run, and tells of its end. */
    bool (*aim)(Config *config, const json_t *arguments, Order *order, GError **error);
    void (*tell)(const Manifest *manifest, const Config *config, GString *text);
} Tool;

/* NULL if there is none. */
const Tool *tool_named(const char *name);

json_t *tools_to_json(void);

/* Whether the arguments are those of its schema. */
bool tool_check(const Tool *tool, json_t *arguments, GError **error);
