#include "plugin/listeners.h"

#include "plugin/program.h"

#define PARTING_SECONDS 5

struct Listeners {
    GArray *programs;
    Events *warnings;
};

/* Takes `message`. */
static void broadcast(Listeners *listeners, json_t *message)
{
    g_autoptr(json_t) taken = message;
    for (guint i = 0; i < listeners->programs->len; i++) {
        Program *program = &g_array_index(listeners->programs, Program, i);
        if (!program->name || program_send(program, json_incref(taken)))
            continue;
        events_say(listeners->warnings, EVENT_WARNING,
                   "the listener %s has ended, or does not read. sabot goes on without it",
                   program->name);
        program_stop(program, 0);
    }
}

Listeners *listeners_start(const Config *config, Events *warnings)
{
    Listeners *listeners = g_new(Listeners, 1);
    *listeners = (Listeners){array_of(Program), warnings};
    g_auto(GStrv) commands = programs_list(config, OPTION_LISTENERS, PLUGIN_FOLDER "/listeners");
    FOR_EACH_STRING (command, commands) {
        Program program = {0};
        g_autoptr(GError) error = NULL;
        if (program_start(&program, command, command, config->root, false, &error)) {
            g_array_append_val(listeners->programs, program);
            continue;
        }
        events_say(warnings, EVENT_WARNING, "the listener %s: %s", command, error->message);
        program_stop(&program, 0);
    }
    broadcast(listeners, json_pack("{ss si}", "event", "start", "protocol", PLUGIN_PROTOCOL));
    return listeners;
}

json_t *event_to_json(const Event *event)
{
    const char *names[] = {[EVENT_NOTE] = "note",       [EVENT_WARNING] = "warning",
                           [EVENT_PLAN] = "plan",       [EVENT_VERDICT] = "verdict",
                           [EVENT_REVOKED] = "revoked", [EVENT_DONE] = NULL};
    if (!names[event->kind])
        return NULL;
    g_autofree char *text = event->text ? g_utf8_make_valid(event->text, -1) : NULL;
    return json_pack("{ss ss* so* so*}", "event", names[event->kind], "text", text, "mutant",
                     event->mutant ? mutant_to_json(event->mutant) : NULL, "total",
                     event->kind == EVENT_PLAN ? json_integer(event->total) : NULL);
}

void listeners_tell(Listeners *listeners, const Event *event)
{
    json_t *message = listeners->programs->len ? event_to_json(event) : NULL;
    if (message)
        broadcast(listeners, message);
}

void listeners_finish(Listeners *listeners, const Manifest *manifest)
{
    broadcast(listeners, json_pack("{ss so?}", "event", "end", "summary",
                                   manifest ? manifest_summary(manifest) : NULL));
    for (guint i = 0; i < listeners->programs->len; i++) {
        Program *program = &g_array_index(listeners->programs, Program, i);
        g_autofree char *name = g_strdup(program->name);
        if (program_stop(program, PARTING_SECONDS) != 0 && name)
            events_say(listeners->warnings, EVENT_WARNING,
                       "the listener %s has failed, or did not end with its input", name);
    }
    g_array_unref(listeners->programs);
    g_free(listeners);
}
