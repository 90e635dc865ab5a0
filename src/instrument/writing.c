/* A source's text with its switches. */
#include "instrument/switch.h"

typedef struct {
    const Host *host;
    guint count; /* of its switches */
} Open;

typedef struct {
    const Source *source;
    bool is_spread;
    GString *out;
    guint copied;
    GArray *open;       /* the innermost last */
    const Host *latest; /* whose switches are being written */
} Writing;

static void append_part(Writing *writing, const Host *host, const char *key)
{
    g_autoptr(GString) text = g_string_new(json_text_at(host->form, key));
    g_autofree char *type =
        g_strndup(writing->source->text + host->type.start, host->type.end - host->type.start);
    g_string_replace(text, "${type}", type, 0);
    g_string_append(writing->out, text->str);
}

static void copy_up_to(Writing *writing, guint offset)
{
    if (writing->latest)
        append_part(writing, g_steal_pointer(&writing->latest), "middle");
    g_string_append_len(writing->out, writing->source->text + writing->copied,
                        offset - writing->copied);
    writing->copied = offset;
}

static Open *innermost_open(const Writing *writing)
{
    return writing->open->len ? &g_array_index(writing->open, Open, writing->open->len - 1) : NULL;
}

static void close_hosts(Writing *writing, guint offset)
{
    for (const Open *open; (open = innermost_open(writing)) && open->host->span.end <= offset;) {
        copy_up_to(writing, open->host->span.end);
        for (guint i = 0; i < open->count; i++)
            append_part(writing, open->host, "after_each");
        append_part(writing, open->host, "close");
        g_array_set_size(writing->open, writing->open->len - 1);
    }
}

static void open_host(Writing *writing, const Host *host)
{
    close_hosts(writing, host->span.start);
    const Host *outer = innermost_open(writing) ? innermost_open(writing)->host : NULL;
    bool shares_start = outer && outer->span.start == host->span.start;
    if (shares_start && outer->span.end == host->span.end && outer->form == host->form)
        return;
    copy_up_to(writing, host->span.start + (json_object_get(host->form, "inside") != NULL));
    if (host->begins_statement && !shares_start)
        append_part(writing, host, "lead");
    append_part(writing, host, "open");
    g_array_append_vals(writing->open, &(Open){host, 0}, 1);
    writing->latest = host;
}

static void append_switch(Writing *writing, const Switch *each)
{
    const char *line_break = writing->is_spread ? "\n" : "";
    g_autoptr(GString) text = g_string_new(json_text_at(each->host.form, "each"));
    g_autofree char *number = g_strdup_printf("%u", each->number);
    g_autoptr(GString) copy = g_string_new(each->copy);
    if (g_string_replace(copy, "\n", UNCOUNTED_BREAK, 0))
        g_string_append(copy, UNCOUNTED_BREAK);
    g_string_replace(text, "${number}", number, 0);
    g_string_replace(text, "${mutant}", g_string_prepend(copy, line_break)->str, 1);
    g_string_append(g_string_append(writing->out, text->str), line_break);
    innermost_open(writing)->count++;
}

char *switches_write(const Switches *switches, const Source *source, bool is_spread)
{
    const GArray *own = switches->by_source->pdata[source->number];
    g_autoptr(GArray) open = array_of(Open);
    Writing writing = {source, is_spread, g_string_new(NULL), 0, open, NULL};
    for (guint i = 0; i < own->len; i++) {
        const Switch *each = &g_array_index(own, Switch, i);
        if (!switch_is_written(switches, each))
            continue;
        open_host(&writing, &each->host);
        if (each->number)
            append_switch(&writing, each);
    }
    close_hosts(&writing, G_MAXUINT);
    bool is_plain = !writing.out->len;
    copy_up_to(&writing, source->length);
    const char *end = json_text_at(json_object_get(source->language->data, "switches"), "end");
    return g_string_free(g_string_append(writing.out, end ? end : ""), is_plain);
}
