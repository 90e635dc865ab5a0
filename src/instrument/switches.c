#include "instrument/switches.h"

#include "base/parallel.h"
#include "instrument/hosts.h"
#include "mutate/proposals.h"
#include "sandbox/system.h"

/* One edit of a mutant in its host; or, with no edit, the body of a loop or a function. */
typedef struct {
    Host host;
    guint number;
    const Edit *edit;
    char *copy;
} Switch;

struct Switches {
    const GPtrArray *sources;
    const Bodies *bodies;
    GHashTable *forms;    /* by language */
    GPtrArray *by_source; /* a GArray of Switch for each */
    GPtrArray *mutants;   /* by number, from 1 */
    GHashTable *numbers;  /* by mutant, if it has its switch */
    guint first, end, edition;
};

static void switch_clear(gpointer data)
{
    g_free(((Switch *)data)->copy);
}

static int compare_switches(gconstpointer first, gconstpointer second)
{
    const Switch *a = first;
    const Switch *b = second;
    int order = span_compare(&a->host.span, &b->host.span);
    order = order ? order : COMPARE(a->host.rank, b->host.rank);
    return order ? order : COMPARE(a->number, b->number);
}

static void place_in_source(void *data, guint index)
{
    const Switches *switches = data;
    const Source *source = switches->sources->pdata[index];
    const Forms *forms = g_hash_table_lookup(switches->forms, source->language);
    GArray *own = switches->by_source->pdata[index];
    if (!forms)
        return;
    g_autoptr(Hosts) hosts = hosts_find(forms, source);
    for (guint i = 0; i < own->len; i++) {
        Switch *each = &g_array_index(own, Switch, i);
        each->copy = hosts_place(hosts, each->edit, &each->host);
    }
    g_autoptr(GArray) loops = g_array_new(FALSE, FALSE, sizeof(Host));
    hosts_list_loops(hosts, loops);
    for (guint i = 0; i < loops->len; i++)
        g_array_append_vals(own, &(Switch){.host = g_array_index(loops, Host, i)}, 1);
    Span numbers = bodies_of(switches->bodies, source);
    for (guint number = numbers.start; number < numbers.end; number++) {
        const Body *body = bodies_at(switches->bodies, number);
        Switch entry = {{.span = body->span, .form = body->form},
                        .number = switches->bodies->first_site + number};
        g_array_append_val(own, entry);
    }
    g_array_sort(own, compare_switches);
}

static void add_mutant(Switches *switches, const Mutant *mutant)
{
    g_ptr_array_add(switches->mutants, (gpointer)mutant);
    guint number = switches->mutants->len;
    g_hash_table_insert(switches->numbers, (gpointer)mutant, GUINT_TO_POINTER(number));
    for (const Edit *edit = mutant->edits; edit < mutant->edits + mutant->edit_count; edit++)
        g_array_append_vals(switches->by_source->pdata[edit->source->number],
                            &(Switch){.number = number, .edit = edit}, 1);
}

static const Mutant *mutant_of(const Switches *switches, guint number)
{
    return switches->mutants->pdata[number - 1];
}

/* The copy for one of a mutant's edits lacks the others. */
static bool hides_another_edit(const Mutant *mutant, const Switch *each)
{
    for (const Edit *edit = mutant->edits; edit < mutant->edits + mutant->edit_count; edit++) {
        if (edit != each->edit && edit->source == each->edit->source &&
            edit->start < each->host.span.end && each->host.span.start < edit->end)
            return true;
    }
    return false;
}

static void drop_unplaced(Switches *switches, const GArray *own)
{
    for (guint i = 0; i < own->len; i++) {
        const Switch *each = &g_array_index(own, Switch, i);
        if (each->edit &&
            (!each->copy || hides_another_edit(mutant_of(switches, each->number), each)))
            g_hash_table_remove(switches->numbers, mutant_of(switches, each->number));
    }
}

static void forms_free_if_any(gpointer forms)
{
    if (forms)
        forms_free(forms);
}

Switches *switches_new(const GPtrArray *sources, const GPtrArray *mutants, Bodies *bodies)
{
    Switches *switches = g_new(Switches, 1);
    *switches = (Switches){sources,
                           bodies,
                           g_hash_table_new_full(NULL, NULL, NULL, forms_free_if_any),
                           g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                           g_ptr_array_new(),
                           g_hash_table_new(NULL, NULL),
                           .end = G_MAXUINT};
    FOR_EACH (const Source, source, sources) {
        GArray *own = g_array_new(FALSE, FALSE, sizeof(Switch));
        g_array_set_clear_func(own, switch_clear);
        g_ptr_array_add(switches->by_source, own);
        if (!g_hash_table_contains(switches->forms, source->language))
            g_hash_table_insert(switches->forms, (gpointer)source->language,
                                forms_new(source->language));
    }
    FOR_EACH (const Mutant, mutant, mutants) {
        if (mutant->verdict.status != STATUS_IGNORED)
            add_mutant(switches, mutant);
    }
    bodies->first_site = switches->mutants->len + 1;
    parallel_for(sources->len, system_available_cores(), place_in_source, switches);
    FOR_EACH (const GArray, own, switches->by_source)
        drop_unplaced(switches, own);
    return switches;
}

void switches_free(Switches *switches)
{
    g_hash_table_unref(switches->forms);
    g_ptr_array_unref(switches->by_source);
    g_ptr_array_unref(switches->mutants);
    g_hash_table_unref(switches->numbers);
    g_free(switches);
}

guint switches_number_of(const Switches *switches, const Mutant *mutant)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(switches->numbers, mutant));
}

guint switches_count(const Switches *switches)
{
    return switches->mutants->len;
}

void switches_narrow(Switches *switches, guint first, guint end)
{
    switches->first = first;
    switches->end = end;
    switches->edition++;
}

const Mutant *switches_take_out(Switches *switches, guint number)
{
    const Mutant *faulty = mutant_of(switches, number);
    FOR_EACH (const Mutant, mutant, switches->mutants) {
        if (mutant == faulty || (*faulty->definition && mutant->definition == faulty->definition &&
                                 mutant->edits->source == faulty->edits->source))
            g_hash_table_remove(switches->numbers, mutant);
    }
    switches_narrow(switches, 0, G_MAXUINT);
    return faulty;
}

guint switches_edition(const Switches *switches)
{
    return switches->edition;
}

bool switches_report_bodies(const Switches *switches)
{
    return switches->edition == 0;
}

typedef struct {
    const Source *source;
    GString *out;
    guint copied;
    GPtrArray *open; /* of Host, the innermost last */
} Writing;

static void copy_up_to(Writing *writing, guint offset)
{
    g_string_append_len(writing->out, writing->source->text + writing->copied,
                        offset - writing->copied);
    writing->copied = offset;
}

static void append_part(Writing *writing, const Host *host, const char *key)
{
    const char *text = json_text_at(host->form, key);
    g_string_append(writing->out, text ? text : "");
}

static const Host *innermost_open(const Writing *writing)
{
    return writing->open->len ? writing->open->pdata[writing->open->len - 1] : NULL;
}

static void close_hosts(Writing *writing, guint offset)
{
    for (const Host *host; (host = innermost_open(writing)) && host->span.end <= offset;) {
        copy_up_to(writing, host->span.end);
        append_part(writing, host, "close");
        g_ptr_array_remove_index(writing->open, writing->open->len - 1);
    }
}

static void open_host(Writing *writing, const Host *host)
{
    close_hosts(writing, host->span.start);
    const Host *outer = innermost_open(writing);
    bool shares_start = outer && outer->span.start == host->span.start;
    if (shares_start && outer->span.end == host->span.end && outer->form == host->form)
        return;
    copy_up_to(writing, host->span.start + (json_object_get(host->form, "inside") != NULL));
    if (host->begins_statement && !shares_start)
        append_part(writing, host, "lead");
    append_part(writing, host, "open");
    g_ptr_array_add(writing->open, (gpointer)host);
}

static void append_switch(Writing *writing, const Switch *each)
{
    g_autoptr(GString) text = g_string_new(json_text_at(each->host.form, "each"));
    g_autofree char *number = g_strdup_printf("%u", each->number);
    g_string_replace(text, "${number}", number, 0);
    if (each->copy)
        g_string_replace(text, "${mutant}", each->copy, 1);
    g_string_append(writing->out, text->str);
}

static bool is_written(const Switches *switches, const Switch *each)
{
    if (!each->edit)
        return each->host.is_loop || switches_report_bodies(switches);
    return switches->first <= each->number && each->number < switches->end &&
           switches_number_of(switches, mutant_of(switches, each->number));
}

GBytes *switches_write(const Switches *switches, const Source *source)
{
    const GArray *own = switches->by_source->pdata[source->number];
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_autoptr(GString) out = g_string_new(NULL);
    Writing writing = {source, out, 0, open};
    for (guint i = 0; i < own->len; i++) {
        const Switch *each = &g_array_index(own, Switch, i);
        if (!is_written(switches, each))
            continue;
        open_host(&writing, &each->host);
        if (each->number)
            append_switch(&writing, each);
    }
    close_hosts(&writing, G_MAXUINT);
    bool is_changed = writing.copied || out->len;
    copy_up_to(&writing, source->length);
    if (is_changed)
        g_string_append(out,
                        json_text_at(json_object_get(source->language->data, "switches"), "end"));
    return source_encode(source, out->str);
}
