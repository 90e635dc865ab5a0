/* From a compiler's errors back to the switches that may have caused them. */
#include "instrument/switch.h"

typedef struct {
    Switches *switches;
    const Source *source;
    GPtrArray *written;           /* of Switch: the mutants', in order */
    GHashTable *blamed, *invalid; /* numbers */
    GHashTable *units;            /* the starts of those with an error in a copy */
} Inquiry;

static guint line_at(const Inquiry *inquiry, guint offset)
{
    return source_line_of(inquiry->source, offset);
}

static void blame(Inquiry *inquiry, const Switch *each)
{
    g_hash_table_add(inquiry->blamed, GUINT_TO_POINTER(each->number));
}

/* Returns the source's line for one of the spread text; 0 for that of a copy, which is blamed. */
static guint gather_line(Inquiry *inquiry, Complaint complaint)
{
    guint line = complaint.line;
    FOR_EACH (const Switch, each, inquiry->written) {
        guint own = line_at(inquiry, each->host.span.start);
        if (line <= own)
            break;
        if (line == own + 1) {
            blame(inquiry, each);
            if (complaint.is_own)
                g_hash_table_add(inquiry->invalid, GUINT_TO_POINTER(each->number));
            g_hash_table_add(inquiry->units, GUINT_TO_POINTER(each->host.unit.start));
            return 0;
        }
        line -= SPREAD_LINES;
    }
    return line;
}

/* The lower, the likelier it is that the switch has caused an error on this line; -1 if it cannot
 * have. Wide ones do not meet the others, and so come last. */
static int distance_to(const Inquiry *inquiry, const Switch *each, guint line)
{
    const Host *host = &each->host;
    if (line < line_at(inquiry, host->unit.start) || line > line_at(inquiry, host->unit.end) ||
        g_hash_table_contains(inquiry->units, GUINT_TO_POINTER(host->unit.start)))
        return -1;
    if (switches_fate(inquiry->switches, each->number) == FATE_WIDE)
        return 2;
    return line != line_at(inquiry, host->span.start) && line != line_at(inquiry, host->span.end);
}

static void blame_nearest(Inquiry *inquiry, guint line)
{
    guint least = G_MAXINT;
    FOR_EACH (const Switch, each, inquiry->written)
        least = MIN(least, (guint)distance_to(inquiry, each, line));
    FOR_EACH (const Switch, each, inquiry->written) {
        if (distance_to(inquiry, each, line) == (int)least)
            blame(inquiry, each);
    }
}

static void demote(Inquiry *inquiry)
{
    FOR_EACH (Switch, each, inquiry->written) {
        if (!g_hash_table_remove(inquiry->blamed, GUINT_TO_POINTER(each->number)))
            continue;
        bool is_single = switches_mutant(inquiry->switches, each->number)->edit_count == 1;
        Fate next = g_hash_table_contains(inquiry->invalid, GUINT_TO_POINTER(each->number))
                        ? FATE_INVALID
                        : switches_fate(inquiry->switches, each->number) + 1;
        switches_set_fate(inquiry->switches, each->number, is_single ? next : FATE_APART);
        g_clear_pointer(&each->copy, g_free);
    }
    switches_place(inquiry->switches, inquiry->source);
}

bool switches_blame(Switches *switches, const Source *source, const GArray *complaints,
                    bool is_spread)
{
    GArray *own = switches->by_source->pdata[source->number];
    g_autoptr(GPtrArray) written = g_ptr_array_new();
    g_autoptr(GHashTable) blamed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) units = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) invalid = g_hash_table_new(NULL, NULL);
    Inquiry inquiry = {switches, source, written, blamed, invalid, units};
    for (guint i = 0; i < own->len; i++) {
        Switch *each = &g_array_index(own, Switch, i);
        if (each->edit && switch_is_written(switches, each))
            g_ptr_array_add(written, each);
    }
    g_autofree guint *lines = g_new(guint, complaints->len);
    for (guint i = 0; i < complaints->len; i++) {
        Complaint complaint = g_array_index(complaints, Complaint, i);
        lines[i] = is_spread ? gather_line(&inquiry, complaint) : complaint.line;
    }
    for (guint i = 0; i < complaints->len; i++)
        blame_nearest(&inquiry, lines[i]);
    bool has_found = g_hash_table_size(blamed) > 0;
    if (has_found)
        demote(&inquiry);
    return has_found;
}
