#include "base/yaml_reader.h"

#include <yaml.h>

static json_t *convert(yaml_document_t *document, const yaml_node_t *node)
{
    if (node->type == YAML_SCALAR_NODE)
        return json_stringn((const char *)node->data.scalar.value, node->data.scalar.length);
    if (node->type == YAML_SEQUENCE_NODE) {
        json_t *array = json_array();
        for (const yaml_node_item_t *item = node->data.sequence.items.start;
             item < node->data.sequence.items.top; item++)
            json_array_append_new(array,
                                  convert(document, yaml_document_get_node(document, *item)));
        return array;
    }
    json_t *object = json_object();
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        g_autoptr(json_t) key = convert(document, yaml_document_get_node(document, pair->key));
        json_object_set_new(object, json_string_value(key),
                            convert(document, yaml_document_get_node(document, pair->value)));
    }
    return object;
}

json_t *yaml_read(const char *name, const char *text, GError **error)
{
    yaml_parser_t parser;
    yaml_document_t document;
    json_t *value = NULL;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    if (yaml_parser_load(&parser, &document)) {
        const yaml_node_t *root = yaml_document_get_root_node(&document);
        value = root ? convert(&document, root) : json_object();
        yaml_document_delete(&document);
    } else {
        fail(error, FAULT_USAGE, "%s:%zu: %s", name, parser.problem_mark.line + 1, parser.problem);
    }
    yaml_parser_delete(&parser);
    return value;
}
