#include "llm/service.h"

#include "base/interrupt.h"
#include "base/text.h"
#include "llm/post.h"

#include <poll.h>

#define MOST_TRIES 4
#define FIRST_PAUSE_SECONDS 0.5
#define LONGEST_PAUSE_SECONDS 120
/* For the roles and the template around a prompt. */
#define FRAMING_TOKENS 256
#define QUOTED_WIDTH 200
/* No text has so many bytes to a token. */
#define MOST_BYTES_PER_TOKEN 12
#define SPENDING_CAP                                                                               \
    "(?i)insufficient_quota|budget.{0,20}exceeded|spend\\w*[ _](limit|cap)|usage limit"

void service_clear(Service *service)
{
    g_free(service->trouble);
}

/* Takes `trouble`. */
static void give_up(Service *service, char *trouble)
{
    g_autofree char *taken = trouble;
    HOLD(&service->lock);
    if (!service->trouble)
        service->trouble = g_steal_pointer(&taken);
}

static char *find_obstacle(const Provider *provider, Prompt prompt)
{
    const char *key = provider_key(provider);
    g_autoptr(GError) error = NULL;
    if (!prompt.model)
        return g_strdup("no model is named. Give one with --model");
    if (!key && !provider->is_local && !g_getenv(provider->url_variable) &&
        g_str_has_prefix(provider->usual_url, "https:"))
        return g_strdup_printf("%s is not set", provider->key_variable);
    if (key && strpbrk(key, "\r\n"))
        return g_strdup_printf("%s has several lines", provider->key_variable);
    return post_prepare(&error) ? NULL : g_strdup(error->message);
}

static bool is_open(Service *service, Prompt prompt)
{
    HOLD(&service->lock);
    if (!service->is_prepared)
        service->trouble = find_obstacle(service->provider, prompt);
    service->is_prepared = true;
    return !service->trouble && interrupt_check(NULL);
}

/* A service may quote the key that it has got. */
static Posting post(const Provider *provider, const char *body)
{
    const char *key = provider_key(provider);
    g_autofree char *url = provider_url(provider);
    g_autofree char *header = g_strconcat(key ? provider->key_header : "accept: */*", key, NULL);
    Posting posting =
        post_json(url, (char *[]){header, (char *)provider->other_header, NULL}, body);
    if (key && strlen(key) >= strlen("[the key]"))
        g_string_replace(posting.body, key, "[the key]", 0);
    return posting;
}

static bool may_pass(const Posting *posting)
{
    long status = posting->status;
    bool is_capped = status == 429 && text_matches(SPENDING_CAP, posting->body->str);
    return !posting->forbids_retry && !is_capped && posting->retry_after <= LONGEST_PAUSE_SECONDS &&
           (status < 300 || status == 408 || status == 409 || status == 429 || status >= 500);
}

static char *describe(const Posting *posting)
{
    g_autoptr(json_t) body = json_loads(posting->body->str, 0, NULL);
    const char *message = json_text_at(json_object_get(body, "error"), "message");
    g_autofree char *said = text_one_line(message ? message : posting->body->str, -1, QUOTED_WIDTH);
    return !posting->status ? g_strdup_printf("the service gives no answer: %s", posting->trouble)
           : posting->status < 300
               ? g_strdup_printf("the service's answer is no reply: %s", said)
               : g_strdup_printf("the service answers %ld: %s", posting->status, said);
}

/* A request that may have been worked on costs all of `most`, unless its reply says otherwise. */
static Reply try_once(Service *service, const char *body, Tokens most, Posting *posting)
{
    *posting = post(service->provider, body);
    bool is_accepted = posting->status >= 200 && posting->status < 300;
    g_autoptr(json_t) answer = is_accepted ? json_loads(posting->body->str, 0, NULL) : NULL;
    Reply reply = service->provider->read(answer);
    bool may_cost = is_accepted || (!posting->status && posting->was_sent);
    budget_settle(&service->budget, most.input + most.output,
                  reply.tokens.input ? reply.tokens
                  : may_cost         ? most
                                     : (Tokens){0});
    return reply;
}

/* Ollama drops what overflows its context, and says nothing. */
static Reply take_reply(Service *service, Reply reply, gint64 bytes)
{
    gint64 read = reply.tokens.input;
    if (service->provider->is_local && read && read < bytes / MOST_BYTES_PER_TOKEN) {
        give_up(service,
                g_strdup("the model reads only part of a prompt. Give it a larger context"));
        g_clear_pointer(&reply.text, g_free);
    }
    HOLD(&service->lock);
    service->replies++;
    return reply;
}

Reply service_ask(Service *service, Prompt prompt)
{
    g_autoptr(json_t) request = service->provider->write(service->provider, prompt);
    g_autofree char *body = json_dumps(request, JSON_COMPACT);
    /* No token is shorter than a byte. */
    gint64 bytes = (gint64)(strlen(prompt.context) + strlen(prompt.text));
    Tokens most = {bytes + FRAMING_TOKENS, 0, prompt.most_tokens};
    for (int tries = 1; is_open(service, prompt); tries++) {
        if (!budget_reserve(&service->budget, most.input + most.output)) {
            give_up(service,
                    g_strdup_printf("the budget of %" G_GINT64_FORMAT " tokens has no room "
                                    "for the next request. --token-budget sets it",
                                    service->budget.limit));
            break;
        }
        g_auto(Posting) posting = {0};
        Reply reply = try_once(service, body, most, &posting);
        if (reply.text)
            return take_reply(service, reply, bytes);
        double pause = MAX(posting.retry_after, FIRST_PAUSE_SECONDS * (1 << (tries - 1)));
        if (tries == MOST_TRIES || !may_pass(&posting))
            give_up(service, describe(&posting));
        else
            poll(&(struct pollfd){interrupt_descriptor(), POLLIN, 0}, 1, (int)(pause * 1000));
    }
    return (Reply){0};
}
