#include "base/yaml_reader.h"

#include <yaml.h>

/* Aliases can make a small file stand for an endless or an enormous one. */
#define DEEPEST 64
#define MOST_NODES 1000000

typedef struct {
    yaml_document_t *document;
    guint depth, count;
    bool is_too_large;
} Reading;

static json_t *convert(Reading *reading, int index)
{
    const yaml_node_t *node = yaml_document_get_node(reading->document, index);
    reading->is_too_large |= reading->depth == DEEPEST || ++reading->count > MOST_NODES;
    if (reading->is_too_large)
        return NULL;
    if (node->type == YAML_SCALAR_NODE)
        return json_stringn((const char *)node->data.scalar.value, node->data.scalar.length);
    json_t *value = node->type == YAML_SEQUENCE_NODE ? json_array() : json_object();
    reading->depth++;
    if (node->type == YAML_SEQUENCE_NODE) {
        for (const yaml_node_item_t *item = node->data.sequence.items.start;
             item < node->data.sequence.items.top; item++)
            json_array_append_new(value, convert(reading, *item));
    } else {
        for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
             pair < node->data.mapping.pairs.top; pair++) {
            g_autoptr(json_t) key = convert(reading, pair->key);
            json_object_set_new(value, json_string_value(key), convert(reading, pair->value));
        }
    }
    reading->depth--;
    return value;
}

json_t *yaml_read(const char *name, const char *text, GError **error)
{
    yaml_parser_t parser;
    yaml_document_t document;
    json_t *value = NULL;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    if (yaml_parser_load(&parser, &document)) {
        Reading reading = {.document = &document};
        value = yaml_document_get_root_node(&document) ? convert(&reading, 1) : json_object();
        yaml_document_delete(&document);
        if (reading.is_too_large) {
            g_clear_pointer(&value, json_decref);
            fail(error, FAULT_USAGE, "%s is over the limit of %d levels or %d values", name,
                 DEEPEST, MOST_NODES);
        }
    } else {
        fail(error, FAULT_USAGE, "%s:%zu: %s%s", name, parser.problem_mark.line + 1, parser.problem,
             strstr(text, "\u00a0") ? ". YAML does not take the file's no-break spaces for spaces"
             : strstr(text, "\n\t") ? ". YAML does not allow tabs to indent"
                                    : "");
    }
    yaml_parser_delete(&parser);
    return value;
}
