#include "runner/channel.h"

#include <sys/socket.h>
#include <unistd.h>

#define MESSAGE_SIZE_LIMIT (64 * MEBIBYTE)

bool channel_open(Channel *channel, int *far_end, GError **error)
{
    int ends[2];
    if (!socket_pair(ends, error))
        return false;
    *channel = (Channel){ends[0], g_string_new(NULL)};
    *far_end = ends[1];
    return true;
}

void channel_close(Channel *channel)
{
    if (!channel->unread)
        return;
    close(channel->socket);
    g_string_free(g_steal_pointer(&channel->unread), TRUE);
}

bool channel_send(Channel *channel, json_t *message)
{
    g_autoptr(json_t) taken = message;
    g_autofree char *line = json_dumps(taken, JSON_COMPACT);
    size_t length = strlen(line);
    line[length++] = '\n';
    return socket_send(channel->socket, line, length);
}

bool channel_receive(Channel *channel, const Process *process, Meter *meter, json_t **message,
                     GError **error)
{
    GString *unread = channel->unread;
    const char *end;
    *message = NULL;
    for (gsize seen = 0; !(end = memchr(unread->str + seen, '\n', unread->len - seen));) {
        seen = unread->len;
        if (!meter_wait(meter, process, channel->socket, error))
            return false;
        char buffer[65536];
        ssize_t count = recv(channel->socket, buffer, sizeof buffer, MSG_DONTWAIT);
        if (count <= 0 || unread->len > MESSAGE_SIZE_LIMIT)
            return true;
        g_string_append_len(unread, buffer, count);
    }
    *message = json_loadb(unread->str, end - unread->str, 0, NULL);
    g_string_erase(unread, 0, end + 1 - unread->str);
    return true;
}

bool channel_ask(Channel *channel, const Process *process, json_t *question, json_t **answer,
                 GError **error)
{
    g_auto(Meter) meter = meter_start((Usage){0});
    if (question)
        channel_send(channel, question);
    return channel_receive(channel, process, &meter, answer, error);
}
