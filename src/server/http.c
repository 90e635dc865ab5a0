#include "server/http.h"

#include "base/files.h"
#include "base/library.h"

#include <civetweb.h>

#define BODY_LIMIT 65536
#define LOOPBACK "127.0.0.1"

#define FUNCTIONS(X) X(start) X(get_server_ports) X(get_request_info) X(get_header) X(read) X(write)

static struct {
#define X(name) typeof(mg_##name) *(name);
    FUNCTIONS(X)
#undef X
} mg;

Response http_text(int status, const char *text)
{
    return (Response){status, "text/plain; charset=utf-8", g_bytes_new(text, strlen(text))};
}

Response http_print(const char *type, void (*print)(FILE *out, const void *data), const void *data)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    print(out, data);
    fclose(out);
    return (Response){200, type, g_bytes_new_with_free_func(text, size, free, text)};
}

Response http_json(json_t *taken)
{
    g_autoptr(json_t) value = taken;
    return http_print("application/json", file_print_json, value);
}

/* Anyone can make a name of theirs lead to this machine, and so become the page's own origin. */
static bool is_own_host(const Site *site, const char *host)
{
    const char *loopback[] = {LOOPBACK, "localhost", "[::1]", NULL};
    g_autofree char *name = g_ascii_strdown(host, -1);
    char *port = strrchr(name, ':');
    if (port && !strchr(port, ']'))
        *port = '\0';
    return g_strv_contains(loopback, name) ||
           (site->names && g_strv_contains((const char **)site->names, name));
}

static bool is_meant_for(const Site *site, const struct mg_connection *connection)
{
    const char *host = mg.get_header(connection, "Host");
    const char *origin = mg.get_header(connection, "Origin");
    const char *rest = origin ? strstr(origin, "://") : NULL;
    return host && is_own_host(site, host) &&
           (!origin || (rest && same(rest + strlen("://"), host)));
}

/* No form can send this type, and no other origin's script may. */
static json_t *read_body(struct mg_connection *connection)
{
    const char *type = mg.get_header(connection, "Content-Type");
    g_autofree char *text = g_malloc(BODY_LIMIT);
    int length = type && g_str_has_prefix(type, "application/json")
                     ? mg.read(connection, text, BODY_LIMIT)
                     : 0;
    return json_loadb(text, MAX(length, 0), 0, NULL);
}

static Response respond(struct mg_connection *connection)
{
    const struct mg_request_info *facts = mg.get_request_info(connection);
    const Site *site = facts->user_data;
    bool is_post = same(facts->request_method, "POST");
    if (!is_meant_for(site, connection))
        return http_text(403, "The request is from another origin, or for another host.");
    if (!is_post && !same(facts->request_method, "GET"))
        return http_text(405, "Only GET and POST are served.");
    g_autoptr(json_t) body = is_post ? read_body(connection) : NULL;
    if (is_post && !body)
        return http_text(400, "The body must be JSON, of up to 64 KiB.");
    return site->handle(&(Request){is_post, facts->local_uri_raw ? facts->local_uri_raw : "",
                                   facts->query_string ? facts->query_string : "", body},
                        site->data);
}

static int on_request(struct mg_connection *connection)
{
    Response response = respond(connection);
    g_autoptr(GBytes) body = response.body;
    g_autofree char *head = g_strdup_printf(
        "HTTP/1.1 %d \r\nContent-Type: %s\r\nContent-Length: %zu\r\nCache-Control: no-store\r\n"
        "X-Content-Type-Options: nosniff\r\nX-Frame-Options: DENY\r\nReferrer-Policy: same-origin\r\n"
        "Connection: close\r\n\r\n",
        response.status, response.type, g_bytes_get_size(body));
    mg.write(connection, head, strlen(head));
    mg.write(connection, g_bytes_get_data(body, NULL), g_bytes_get_size(body));
    return response.status;
}

char *http_start(Site *site, GError **error)
{
    const Symbol symbols[] = {
#define X(name) {"mg_" #name, (void *)&mg.name},
        FUNCTIONS(X)
#undef X
            {0}};
    if (!library_load("civetweb", 1, "libcivetweb1", symbols, error))
        return NULL;
    const char *colon = strrchr(site->address, ':');
    g_autofree char *host =
        colon ? g_strndup(site->address, colon - site->address) : g_strdup(LOOPBACK);
    g_autofree char *address = g_strconcat(host, ":", colon ? colon + 1 : site->address, NULL);
    const char *settings[] = {"listening_ports", address, "num_threads", "8", NULL};
    static struct mg_context *context;
    struct mg_server_port port = {0};
    context = mg.start(&(struct mg_callbacks){.begin_request = on_request}, site, settings);
    if (context && mg.get_server_ports(context, 1, &port) == 1)
        return g_strdup_printf("http://%s:%d", host, port.port);
    fail(error, FAULT_USAGE, "cannot listen on %s. Is it in use? --listen takes [ADDRESS:]PORT",
         address);
    return NULL;
}
