/* The engine's end of the line to an agent: one JSON object a line, in both directions. */
#pragma once

#include "sandbox/meter.h"

typedef struct {
    int socket;
    GString *unread; /* NULL while the channel is closed */
} Channel;

/* The caller hands `far_end` to the agent, and closes it. */
bool channel_open(Channel *channel, int *far_end, GError **error);
void channel_close(Channel *channel);

/* Takes `message`. False if the agent is gone, which the next channel_receive() notices too. */
bool channel_send(Channel *channel, json_t *message);

/* Sets `message` to a new one; or to NULL if the agent is gone, talks nonsense, or has exceeded a
 * limit of `meter`. Fails only on an interrupt. */
bool channel_receive(Channel *channel, const Process *process, Meter *meter, json_t **message,
                     GError **error);

/* Sends `question`, if given, and waits for the answer without a limit. */
bool channel_ask(Channel *channel, const Process *process, json_t *question, json_t **answer,
                 GError **error);
