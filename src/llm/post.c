#include "llm/post.h"

#include "base/interrupt.h"
#include "base/library.h"

#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>

#define CONNECT_SECONDS 10L
/* A model on a laptop is slow. */
#define ANSWER_SECONDS 600L
#define BODY_LIMIT (8 * MEBIBYTE)

#define FUNCTIONS(X)                                                                               \
    X(global_init)                                                                                 \
    X(easy_init)                                                                                   \
    X(easy_setopt)                                                                                 \
    X(easy_perform)                                                                                \
    X(easy_getinfo)                                                                                \
    X(easy_strerror)                                                                               \
    X(easy_cleanup)                                                                                \
    X(slist_append)                                                                                \
    X(slist_free_all)

static struct {
#define X(name) typeof(curl_##name) *(name);
    FUNCTIONS(X)
#undef X
} curl;

void posting_clear(Posting *posting)
{
    if (posting->body)
        g_string_free(g_steal_pointer(&posting->body), TRUE);
}

bool post_prepare(GError **error)
{
    const Symbol symbols[] = {
#define X(name) {"curl_" #name, (void *)&curl.name},
        FUNCTIONS(X)
#undef X
            {0}};
    return library_load("curl", 4, "libcurl4", symbols, error) &&
           (curl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ||
            fail(error, FAULT_INTERNAL, "libcurl does not start"));
}

static size_t on_body(const char *data, [[maybe_unused]] size_t one, size_t size, void *body)
{
    return g_string_append_len(body, data, (gssize)size)->len > BODY_LIMIT ? 0 : size;
}

static size_t on_header(const char *data, [[maybe_unused]] size_t one, size_t size, void *posting)
{
    g_autofree char *line = g_ascii_strdown(data, (gssize)size);
    ((Posting *)posting)->forbids_retry |= g_str_has_prefix(line, "x-should-retry: false");
    return size;
}

static int on_progress([[maybe_unused]] void *data, [[maybe_unused]] curl_off_t to_get,
                       [[maybe_unused]] curl_off_t got, [[maybe_unused]] curl_off_t to_send,
                       [[maybe_unused]] curl_off_t sent)
{
    return !interrupt_check(NULL);
}

static void set_limits(CURL *handle)
{
    const char *given = g_getenv("no_proxy") ? g_getenv("no_proxy") : g_getenv("NO_PROXY");
    g_autofree char *direct =
        same(given, "*") ? g_strdup(given) : g_strconcat("localhost,127.0.0.1,::1,", given, NULL);
    curl.easy_setopt(handle, CURLOPT_NOPROXY, direct);
    curl.easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl.easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, CONNECT_SECONDS);
    curl.easy_setopt(handle, CURLOPT_TIMEOUT, ANSWER_SECONDS);
    curl.easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
    curl.easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, on_progress);
}

Posting post_json(const char *url, char *const *headers, const char *body)
{
    Posting posting = {.body = g_string_new(NULL)};
    struct curl_slist *list = curl.slist_append(NULL, "content-type: application/json");
    FOR_EACH_STRING (header, headers)
        list = curl.slist_append(list, header);
    CURL *handle = curl.easy_init();
    set_limits(handle);
    curl.easy_setopt(handle, CURLOPT_URL, url);
    curl.easy_setopt(handle, CURLOPT_USERAGENT, "sabot/" SABOT_VERSION);
    curl.easy_setopt(handle, CURLOPT_HTTPHEADER, list);
    curl.easy_setopt(handle, CURLOPT_POSTFIELDS, body);
    curl.easy_setopt(handle, CURLOPT_WRITEFUNCTION, on_body);
    curl.easy_setopt(handle, CURLOPT_WRITEDATA, posting.body);
    curl.easy_setopt(handle, CURLOPT_HEADERFUNCTION, on_header);
    curl.easy_setopt(handle, CURLOPT_HEADERDATA, &posting);
    CURLcode result = curl.easy_perform(handle);
    curl_off_t sent = 0;
    curl_off_t pause = 0;
    curl.easy_getinfo(handle, CURLINFO_SIZE_UPLOAD_T, &sent);
    curl.easy_getinfo(handle, CURLINFO_RETRY_AFTER, &pause);
    if (result == CURLE_OK)
        curl.easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &posting.status);
    posting.was_sent = sent > 0;
    posting.retry_after = (double)pause;
    posting.trouble = curl.easy_strerror(result);
    curl.easy_cleanup(handle);
    curl.slist_free_all(list);
    return posting;
}
