#include "llm/provider.h"

static json_t *write_messages(const Provider *provider, Prompt prompt)
{
    return json_pack("{ss si s[{ss ss s{ss}}] s[{ss ss}]}", "model", prompt.model,
                     provider->limit_key, prompt.most_tokens, "system", "type", "text", "text",
                     prompt.context, "cache_control", "type", "ephemeral", "messages", "role",
                     "user", "content", prompt.text);
}

static gint64 count_at(const json_t *usage, const char *key)
{
    return CLAMP(json_integer_at(usage, key), 0, G_MAXINT);
}

static Reply read_message(const json_t *body)
{
    const json_t *usage = json_object_get(body, "usage");
    const json_t *blocks = json_object_get(body, "content");
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(blocks); i++) {
        const char *part = json_text_at(json_array_get(blocks, i), "text");
        g_string_append(text, part ? part : "");
    }
    gint64 cached = count_at(usage, "cache_read_input_tokens");
    gint64 fresh = count_at(usage, "input_tokens") + count_at(usage, "cache_creation_input_tokens");
    return (Reply){g_string_free(text, !json_is_array(blocks)),
                   same(json_text_at(body, "stop_reason"), "max_tokens"),
                   {fresh + cached, cached, count_at(usage, "output_tokens")}};
}

static json_t *schema_of(json_t *shape)
{
    g_auto(GStrv) choices =
        g_strsplit(json_is_string(shape) ? json_string_value(shape) : "", " ", -1);
    if (json_is_string(shape))
        return json_pack("{ss so*}", "type", "string", "enum",
                         choices[0] ? json_from_strings(choices) : NULL);
    if (json_is_array(shape))
        return json_pack("{ss so}", "type", "array", "items", schema_of(json_array_get(shape, 0)));
    json_t *properties = json_object();
    json_t *required = json_array();
    const char *key;
    json_t *value;
    json_object_foreach (shape, key, value) {
        json_object_set_new(properties, key, schema_of(value));
        json_array_append_new(required, json_string(key));
    }
    return json_pack("{ss so so}", "type", "object", "properties", properties, "required",
                     required);
}

/* A small model keeps to JSON only if it is made to. */
static json_t *format_of(Prompt prompt)
{
    g_autoptr(json_t) shape = json_loads(prompt.shape, 0, NULL);
    return json_pack("{ss s{ss so}}", "type", "json_schema", "json_schema", "name", "answer",
                     "schema", schema_of(shape));
}

static json_t *write_chat(const Provider *provider, Prompt prompt)
{
    return json_pack("{ss si s[{ss ss}{ss ss}] so*}", "model", prompt.model, provider->limit_key,
                     prompt.most_tokens, "messages", "role", "system", "content", prompt.context,
                     "role", "user", "content", prompt.text, "response_format",
                     provider->is_local ? format_of(prompt) : NULL);
}

static Reply read_chat(const json_t *body)
{
    const json_t *usage = json_object_get(body, "usage");
    const json_t *choice = json_array_get(json_object_get(body, "choices"), 0);
    const char *text = json_text_at(json_object_get(choice, "message"), "content");
    return (Reply){choice ? g_strdup(text ? text : "") : NULL,
                   same(json_text_at(choice, "finish_reason"), "length"),
                   {count_at(usage, "prompt_tokens"),
                    count_at(json_object_get(usage, "prompt_tokens_details"), "cached_tokens"),
                    count_at(usage, "completion_tokens")}};
}

#define CHAT                                                                                       \
    .path = "/chat/completions", .key_header = "authorization: Bearer ", .write = write_chat,      \
    .read = read_chat

static const Provider providers[] = {
    {"claude", "ANTHROPIC_BASE_URL", "https://api.anthropic.com", "/v1/messages",
     "ANTHROPIC_API_KEY", "x-api-key: ", "anthropic-version: 2023-06-01", "claude-haiku-5-5",
     "claude-sonnet-5-5", "max_tokens", false, write_messages, read_message},
    {"openai", "OPENAI_BASE_URL", "https://api.openai.com/v1", CHAT,
     .key_variable = "OPENAI_API_KEY", .limit_key = "max_completion_tokens"},
    {"litellm", "LITELLM_PROXY_API_BASE", "http://127.0.0.1:4000", CHAT,
     .key_variable = "LITELLM_PROXY_API_KEY", .limit_key = "max_tokens"},
    {"local", "SABOT_LOCAL_URL", "http://127.0.0.1:8080/v1", CHAT,
     .key_variable = "SABOT_LOCAL_KEY", .cheap_model = "local", .strong_model = "local",
     .limit_key = "max_tokens", .is_local = true},
};

static char *keys[G_N_ELEMENTS(providers)];

const Provider *provider_of(const Config *config)
{
    for (size_t i = 0; i < G_N_ELEMENTS(providers); i++) {
        if (same(providers[i].name, config_text(config, OPTION_LLM_PROVIDER)))
            return &providers[i];
    }
    return NULL;
}

void provider_hide_key(const Config *config)
{
    const Provider *provider = provider_of(config);
    char *value = provider ? getenv(provider->key_variable) : NULL;
    if (!value)
        return;
    keys[provider - providers] = g_strstrip(g_strdup(value));
    /* /proc shows other processes the text that this one was started with. */
    memset(value, 0, strlen(value));
    g_unsetenv(provider->key_variable);
}

const char *provider_key(const Provider *provider)
{
    const char *key = keys[provider - providers];
    return key && *key ? key : NULL;
}

char *provider_url(const Provider *provider)
{
    const char *given = g_getenv(provider->url_variable);
    return g_build_path("/", given && *given ? given : provider->usual_url, provider->path, NULL);
}
