#include "mutate/mutant.h"

#include "base/text.h"

const char *const status_names[] = {
#define X(symbol, name) name,
    STATUSES(X)
#undef X
        NULL};

Status status_from_name(const char *name)
{
    Status status = 0;
    while (status < STATUS_COUNT && !same(status_names[status], name))
        status++;
    return status;
}

bool status_is_detected(Status status)
{
    return status == STATUS_KILLED || status == STATUS_TIMEOUT;
}

bool status_is_undetected(Status status)
{
    return status == STATUS_SURVIVED || status == STATUS_UNCOVERED;
}

Mutant *mutant_new(guint edit_count)
{
    Mutant *mutant = g_malloc0(sizeof(Mutant) + edit_count * sizeof(Edit));
    mutant->edit_count = edit_count;
    return mutant;
}

Mutant *mutant_copy_pending(const Mutant *mutant)
{
    Mutant *copy = g_memdup2(mutant, sizeof(Mutant) + mutant->edit_count * sizeof(Edit));
    copy->killers = NULL;
    copy->reach = NULL;
    mutant_clear_verdict(copy);
    for (guint i = 0; i < mutant->edit_count; i++)
        copy->edits[i].replacement = g_strdup(mutant->edits[i].replacement);
    return copy;
}

void mutant_free(Mutant *mutant)
{
    for (guint i = 0; i < mutant->edit_count; i++)
        g_free(mutant->edits[i].replacement);
    mutant_clear_verdict(mutant);
    g_free(mutant);
}

const char *mutant_function(const Mutant *mutant)
{
    const char *dot = strrchr(mutant->definition, '.');
    return dot ? dot + 1 : mutant->definition;
}

void mutant_clear_verdict(Mutant *mutant)
{
    mutant->verdict = (Verdict){0};
    mutant->is_reused = false;
    g_clear_pointer(&mutant->killers, g_ptr_array_unref);
    g_clear_pointer(&mutant->reach, g_array_unref);
}

GPtrArray *mutant_killers(const Mutant *mutant)
{
    GPtrArray *names = mutant->killers ? g_ptr_array_ref(mutant->killers) : g_ptr_array_new();
    if (!mutant->killers && mutant->verdict.killed_by)
        g_ptr_array_add(names, (gpointer)mutant->verdict.killed_by);
    return names;
}

GHashTable *mutants_by_id(const GPtrArray *mutants)
{
    GHashTable *by_id = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Mutant, mutant, mutants)
        g_hash_table_insert(by_id, mutant->id, mutant);
    return by_id;
}

/* Line endings are left out, so that a checkout with CRLF has the same ids. */
static void hash_field(GChecksum *hash, const char *text, gsize length)
{
    for (const char *end = text + length; text < end;) {
        const char *stop = memchr(text, '\r', end - text);
        g_checksum_update(hash, (const guchar *)text, (stop ? stop : end) - text);
        text = stop ? stop + 1 : end;
    }
    g_checksum_update(hash, (const guchar *)"", 1);
}

void mutant_assign_id(Mutant *mutant, GHashTable *occurrences)
{
    const Edit *edit = mutant->edits;
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    const char *fields[] = {edit->source->path, mutant->definition, mutant->op->name,
                            edit->replacement, NULL};
    FOR_EACH_STRING (field, fields)
        hash_field(hash, field, strlen(field));
    hash_field(hash, edit->source->text + edit->start, edit->end - edit->start);

    g_autoptr(GChecksum) first = g_checksum_copy(hash);
    const char *key = g_checksum_get_string(first);
    guint occurrence = count_up(occurrences, g_strdup(key), 1) - 1;
    if (occurrence) {
        g_autofree char *number = g_strdup_printf("%u", occurrence);
        hash_field(hash, number, strlen(number));
        key = g_checksum_get_string(hash);
    }
    g_strlcpy(mutant->id, key, sizeof mutant->id);
}

int mutants_compare(gconstpointer first, gconstpointer second)
{
    const Edit *a = (*(Mutant *const *)first)->edits;
    const Edit *b = (*(Mutant *const *)second)->edits;
    return a->source != b->source ? COMPARE(a->source->index, b->source->index)
                                  : COMPARE(a->start, b->start);
}

void mutants_keep(GPtrArray *mutants, bool (*is_wanted)(const Mutant *, void *data), void *data)
{
    gsize total;
    g_autofree Mutant **all = (Mutant **)g_ptr_array_steal(mutants, &total);
    for (gsize i = 0; i < total; i++) {
        if (is_wanted(all[i], data))
            g_ptr_array_add(mutants, all[i]);
        else
            mutant_free(all[i]);
    }
}

GBytes *mutant_apply(const Mutant *mutant, const Source *source)
{
    gsize size;
    const char *original = g_bytes_get_data(source->bytes, &size);
    GString *edited = g_string_sized_new(size + 64);
    guint copied = 0;
    for (const Edit *edit = mutant->edits; edit < mutant->edits + mutant->edit_count; edit++) {
        if (edit->source != source)
            continue;
        g_autoptr(GBytes) replacement = source_encode(source, edit->replacement);
        g_string_append_len(edited, original + copied,
                            source_to_disk_offset(source, edit->start) - copied);
        g_string_append_len(edited, g_bytes_get_data(replacement, NULL),
                            (gssize)g_bytes_get_size(replacement));
        copied = source_to_disk_offset(source, edit->end);
    }
    g_string_append_len(edited, original + copied, (gssize)(size - copied));
    return g_string_free_to_bytes(edited);
}

bool mutant_edit_opens_file(const Mutant *mutant, guint edit)
{
    return edit == 0 || mutant->edits[edit].source != mutant->edits[edit - 1].source;
}

char *mutant_location(const Mutant *mutant)
{
    const Edit *edit = mutant->edits;
    Position at = source_position(edit->source, edit->start);
    g_autofree char *path = text_printable(edit->source->path, -1);
    return g_strdup_printf("%s:%u:%u", path, at.line, at.column);
}

Mutant *mutants_find(const GPtrArray *mutants, const char *prefix, GError **error)
{
    Mutant *found = NULL;
    guint count = 0;
    FOR_EACH (Mutant, mutant, mutants) {
        if (g_ascii_strncasecmp(mutant->id, prefix, strlen(prefix)) == 0) {
            found = mutant;
            count++;
        }
    }
    if (count == 0)
        fail(error, FAULT_USAGE, "no mutant has the id '%s'. `sabot show mutations` lists them",
             prefix);
    if (count > 1)
        fail(error, FAULT_USAGE, "%u ids begin with '%s'. Give more characters", count, prefix);
    return count == 1 ? found : NULL;
}

void tally_add(Tally *tally, Status status)
{
    tally->of[status]++;
    tally->total++;
}

void tally_follow(Tally *tally, const Event *event)
{
    if (event->kind == EVENT_VERDICT)
        tally_add(tally, event->mutant->verdict.status);
    if (event->kind == EVENT_REVOKED) {
        tally->of[event->mutant->verdict.status]--;
        tally->total--;
    }
}

Tally tally_mutants(const GPtrArray *mutants)
{
    Tally tally = {0};
    FOR_EACH (const Mutant, mutant, mutants)
        tally_add(&tally, mutant->verdict.status);
    return tally;
}

guint tally_detected(const Tally *tally)
{
    return tally->of[STATUS_KILLED] + tally->of[STATUS_TIMEOUT];
}

guint tally_undetected(const Tally *tally)
{
    return tally->of[STATUS_SURVIVED] + tally->of[STATUS_UNCOVERED];
}

double tally_score(const Tally *tally)
{
    guint scored = tally_detected(tally) + tally_undetected(tally);
    return scored ? (double)tally_detected(tally) / scored : -1;
}
