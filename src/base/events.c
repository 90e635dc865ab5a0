#include "base/events.h"

void events_send(Events *events, Event event)
{
    g_mutex_lock(&events->lock);
    events->handle(&event, events->data);
    g_mutex_unlock(&events->lock);
}

void events_say(Events *events, EventKind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    events_send(events, (Event){.kind = kind, .text = text});
}

static void ignore([[maybe_unused]] const Event *event, [[maybe_unused]] void *data)
{
}

Events events_unheard = {.handle = ignore};
