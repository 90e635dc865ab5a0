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
    copy->verdict = (Verdict){0};
    copy->reach = NULL;
    for (guint i = 0; i < mutant->edit_count; i++)
        copy->edits[i].replacement = g_strdup(mutant->edits[i].replacement);
    return copy;
}

void mutant_free(Mutant *mutant)
{
    for (guint i = 0; i < mutant->edit_count; i++)
        g_free(mutant->edits[i].replacement);
    g_clear_pointer(&mutant->reach, g_array_unref);
    g_free(mutant);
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
