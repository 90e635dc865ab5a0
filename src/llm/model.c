#include "llm/model.h"

#include "base/digest.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "llm/service.h"
#include "store/folder.h"

#include <stdatomic.h>

#define ROOM 24000
#define LOCAL_ROOM 4000
#define LANES 4
/* Where a reply's JSON may begin, among the braces of the words before it. */
#define MOST_BRACES 64

struct Model {
    const Config *config;
    Events *events;
    bool has_told_trouble;
    Service service;
    atomic_uint recalled, unusable;
};

Model *model_open(const Config *config, Events *events)
{
    const Provider *provider = provider_of(config);
    if (!provider)
        return NULL;
    Model *model = g_new(Model, 1);
    *model =
        (Model){config, events,
                .service = {provider, .budget.limit = config_integer(config, OPTION_LLM_BUDGET)}};
    return model;
}

Model *model_require(const Config *config, Events *events, GError **error)
{
    Model *model = model_open(config, events);
    if (!model)
        fail(
            error, FAULT_USAGE,
            "this takes a model. Name its service with --provider: claude, openai, litellm or local");
    return model;
}

void model_close(Model *model)
{
    const Service *service = &model->service;
    Tokens spent = service->budget.spent;
    events_say(model->events, EVENT_NOTE,
               "Model: %" G_GINT64_FORMAT " tokens spent (%" G_GINT64_FORMAT
               " in, of which %" G_GINT64_FORMAT " cached; %" G_GINT64_FORMAT
               " out). Replies: %u new, %u from disk, %u of no use",
               spent.input + spent.output, spent.input, spent.cached, spent.output,
               service->replies, model->recalled, model->unusable);
    if (service->trouble && !model->has_told_trouble)
        events_say(model->events, EVENT_WARNING, "%s. sabot goes on without the model",
                   service->trouble);
    service_clear(&model->service);
    g_free(model);
}

const char *model_name(const Model *model, bool is_strong)
{
    const Provider *provider = model->service.provider;
    const char *strong = config_text(model->config, OPTION_LLM_MODEL);
    const char *cheap = config_text(model->config, OPTION_LLM_CHEAP_MODEL);
    if (!is_strong && cheap)
        return cheap;
    if (!is_strong && !same(provider->cheap_model, provider->strong_model))
        return provider->cheap_model;
    return strong ? strong : provider->strong_model;
}

gsize model_room(const Model *model)
{
    return model->service.provider->is_local ? LOCAL_ROOM : ROOM;
}

guint model_lanes(const Model *model)
{
    return model->service.provider->is_local ? 1 : LANES;
}

bool model_check(Model *model, GError **error)
{
    HOLD(&model->service.lock);
    model->has_told_trouble = model->service.trouble != NULL;
    return interrupt_check(error) &&
           (!model->service.trouble || fail(error, FAULT_INTERNAL, "%s", model->service.trouble));
}

/* Models like to put words and fences around it. */
static json_t *find_object(const char *text)
{
    const char *at = text ? strchr(text, '{') : NULL;
    for (int tries = 0; at && tries < MOST_BRACES; tries++, at = strchr(at + 1, '{')) {
        json_t *object = json_loads(at, JSON_DISABLE_EOF_CHECK, NULL);
        if (json_object_size(object))
            return object;
        json_decref(object);
    }
    return NULL;
}

static json_t *fetch_record(Model *model, Question question, const char *name)
{
    Prompt prompt = {model_name(model, question.is_hard), question.context, question.text,
                     question.most_tokens, question.shape};
    Reply reply = service_ask(&model->service, prompt);
    g_autofree char *text = reply.text;
    if (!text)
        return NULL;
    json_t *record =
        json_pack("{ss ss sb}", "model", prompt.model, "text", text, "cut_off", reply.is_cut_off);
    g_autoptr(GError) error = NULL;
    g_autofree char *path = store_path_for_writing(model->config->root, name, &error);
    if (!path || !file_replace(path, file_print_json, record, &error))
        events_say(model->events, EVENT_WARNING, "a reply is not kept: %s", error->message);
    return record;
}

json_t *model_ask(Model *model, Question question)
{
    g_autoptr(Digest) digest = digest_new();
    digest_add(digest, model->service.provider->name);
    digest_add(digest, model_name(model, question.is_hard));
    digest_add(digest, question.subject);
    g_autofree char *id = digest_text(digest, DIGEST_LENGTH);
    g_autofree char *name = g_strconcat(REPLIES_FOLDER "/", id, ".json", NULL);
    g_autofree char *path = path_join(model->config->root, STORE_FOLDER, name);
    g_autoptr(json_t) record = json_load_file(path, 0, NULL);
    model->recalled += record != NULL;
    if (!record)
        record = fetch_record(model, question, name);
    json_t *answer =
        json_flag_at(record, "cut_off") ? NULL : find_object(json_text_at(record, "text"));
    model->unusable += record && !answer;
    return answer;
}

void prompt_add_code(GString *prompt, const char *title, const char *code, gsize length)
{
    g_autofree char *valid = g_utf8_make_valid(code, (gssize)length);
    g_autoptr(GString) unified = g_string_new(valid);
    g_string_replace(unified, "\r\n", "\n", 0);
    g_string_append_printf(prompt, "\n%s\n`````\n%s\n`````\n", title, unified->str);
}
