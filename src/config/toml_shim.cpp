#include "config/toml_shim.h"

// toml++ 3.3 asserts things of its input, as in `[=a]`, that it goes on to report as errors. With
// NDEBUG it would have the compiler assume them.
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#define TOML_EXCEPTIONS 0
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

namespace
{
json_t *convert(const toml::node &node)
{
    if (const auto *text = node.as_string())
        return json_string(text->get().c_str());
    if (const auto *integer = node.as_integer())
        return json_integer(integer->get());
    if (const auto *flag = node.as_boolean())
        return json_boolean(flag->get());
    if (json_t *real = node.is_floating_point() ? json_real(node.value_or(0.0)) : nullptr)
        return real;
    if (!node.is_array())
        return json_null();
    json_t *array = json_array();
    for (const auto &item : *node.as_array())
        json_array_append_new(array, convert(item));
    return array;
}

void flatten(const toml::table &table, const std::string &prefix, json_t *entries)
{
    for (const auto &[key, node] : table) {
        const std::string name = prefix + std::string(key.str());
        if (node.is_table())
            flatten(*node.as_table(), name + ".", entries);
        else
            json_array_append_new(entries,
                                  json_pack("{ss so si}", "key", name.c_str(), "value",
                                            convert(node), "line", key.source().begin.line));
    }
}
} // namespace

json_t *toml_flatten(const char *text, size_t length)
{
    const toml::parse_result result = toml::parse(std::string_view(text, length));
    if (!result)
        return json_pack("{ss si}", "error", std::string(result.error().description()).c_str(),
                         "line", result.error().source().begin.line);
    json_t *entries = json_array();
    flatten(result.table(), "", entries);
    return entries;
}
