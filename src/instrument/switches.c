#include "base/parallel.h"
#include "instrument/mentions.h"
#include "instrument/switch.h"
#include "mutate/proposals.h"
#include "sandbox/system.h"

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

static bool has_switch(const Switches *switches, guint number)
{
    return switches_fate(switches, number) <= FATE_WIDE;
}

static void place_edit(Switch *each, const Hosts *hosts, const GArray *mentions, bool is_wide)
{
    const Source *source = each->edit->source;
    Span least = mentions_least_host(mentions, each->edit, hosts_unit_around(hosts, each->edit));
    while ((each->copy = hosts_place(hosts, each->edit, least, is_wide, &each->host))) {
        least = mentions_with_jumps(mentions, source, &each->host);
        if (span_compare(&least, &each->host.span) == 0) {
            each->copy =
                mentions_rename_labels(mentions, source, &each->host, each->copy, each->number);
            return;
        }
        g_free(each->copy);
    }
}

static void place_edits(const Switches *switches, const Source *source, const Hosts *hosts)
{
    GArray *own = switches->by_source->pdata[source->number];
    g_autoptr(GArray) mentions =
        mentions_find(g_hash_table_lookup(switches->mentions, source->language), source);
    for (guint i = 0; i < own->len; i++) {
        Switch *each = &g_array_index(own, Switch, i);
        if (each->edit && !each->copy && has_switch(switches, each->number))
            place_edit(each, hosts, mentions, switches_fate(switches, each->number) == FATE_WIDE);
    }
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
    place_edits(switches, source, hosts);
    g_autoptr(GArray) loops = array_of(Host);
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
    const Forms *forms = g_hash_table_lookup(switches->forms, mutant->edits->source->language);
    Fate fate = forms && forms_lend_type(forms, mutant->edits) ? FATE_WIDE : FATE_NARROW;
    g_array_append_val(switches->fates, fate);
    for (const Edit *edit = mutant->edits; edit < mutant->edits + mutant->edit_count; edit++)
        g_array_append_vals(switches->by_source->pdata[edit->source->number],
                            &(Switch){.number = number, .edit = edit}, 1);
}

const Mutant *switches_mutant(const Switches *switches, guint number)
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
        if (!each->edit || !has_switch(switches, each->number) ||
            (each->copy && !hides_another_edit(switches_mutant(switches, each->number), each)))
            continue;
        bool was_minded = each->host.form && switches_fate(switches, each->number) == FATE_WIDE;
        switches_set_fate(switches, each->number, was_minded ? FATE_REJECTED : FATE_APART);
    }
}

void switches_place(Switches *switches, const Source *source)
{
    GArray *own = switches->by_source->pdata[source->number];
    g_autoptr(Hosts) hosts =
        hosts_find(g_hash_table_lookup(switches->forms, source->language), source);
    place_edits(switches, source, hosts);
    g_array_sort(own, compare_switches);
    drop_unplaced(switches, own);
}

static void query_free_if_any(gpointer query)
{
    if (query)
        query_free(query);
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
                           g_hash_table_new_full(NULL, NULL, NULL, query_free_if_any),
                           g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                           g_ptr_array_new(),
                           array_of(Fate),
                           g_hash_table_new(NULL, NULL),
                           .end = G_MAXUINT};
    FOR_EACH (const Source, source, sources) {
        GArray *own = array_of(Switch);
        g_array_set_clear_func(own, switch_clear);
        g_ptr_array_add(switches->by_source, own);
        const Language *language = source->language;
        if (g_hash_table_contains(switches->forms, language))
            continue;
        g_hash_table_insert(switches->forms, (gpointer)language, forms_new(language));
        g_hash_table_insert(switches->mentions, (gpointer)language, mentions_query(language));
    }
    g_array_append_vals(switches->fates, &(Fate){FATE_APART}, 1);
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
    g_hash_table_unref(switches->mentions);
    g_array_unref(switches->fates);
    g_ptr_array_unref(switches->by_source);
    g_ptr_array_unref(switches->mutants);
    g_hash_table_unref(switches->numbers);
    g_free(switches);
}

guint switches_number_of(const Switches *switches, const Mutant *mutant)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(switches->numbers, mutant));
    return has_switch(switches, number) ? number : 0;
}

Fate switches_fate(const Switches *switches, guint number)
{
    return g_array_index(switches->fates, Fate, number);
}

Fate switches_fate_of(const Switches *switches, const Mutant *mutant)
{
    return switches_fate(switches,
                         GPOINTER_TO_UINT(g_hash_table_lookup(switches->numbers, mutant)));
}

void switches_set_fate(Switches *switches, guint number, Fate fate)
{
    g_array_index(switches->fates, Fate, number) = fate;
}

Span switches_unit_of(const Switches *switches, guint number)
{
    const GArray *own =
        switches->by_source->pdata[switches_mutant(switches, number)->edits->source->number];
    guint i = 0;
    while (g_array_index(own, Switch, i).number != number)
        i++;
    return g_array_index(own, Switch, i).host.unit;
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
    const Mutant *faulty = switches_mutant(switches, number);
    for (guint each = 1; each <= switches_count(switches); each++) {
        const Mutant *mutant = switches_mutant(switches, each);
        bool is_beside = *faulty->definition && mutant->definition == faulty->definition &&
                         mutant->edits->source == faulty->edits->source;
        if (has_switch(switches, each) && (mutant == faulty || is_beside))
            switches_set_fate(switches, each, FATE_APART);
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

bool switch_is_written(const Switches *switches, const Switch *each)
{
    if (!each->edit)
        return each->host.is_loop || switches_report_bodies(switches);
    return switches->first <= each->number && each->number < switches->end &&
           has_switch(switches, each->number);
}
