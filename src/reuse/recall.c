#include "reuse/recall.h"

#include "reuse/outline.h"

struct Recall {
    Archive *archive;
    Basis *basis;
    Trust trust;
    GHashTable *tests; /* by interned name */
    GMutex lock;
    GHashTable *changes; /* by the id of an earlier basis */
};

Recall *recall_new(Archive *archive, Basis *basis, Trust trust, GError **error)
{
    g_autoptr(Recall) recall = g_new(Recall, 1);
    *recall = (Recall){archive, basis, trust, g_hash_table_new(NULL, NULL),
                       .changes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                        (GDestroyNotify)change_free)};
    g_mutex_init(&recall->lock);
    FOR_EACH (Test, test, basis->suite->tests) {
        /* Of several with one name, any that is left out may be the one. */
        if (test->left_out || !g_hash_table_contains(recall->tests, test->name))
            g_hash_table_insert(recall->tests, (gpointer)test->name, test);
    }
    return archive_add_basis(archive, basis->id, basis->data, error) ? g_steal_pointer(&recall)
                                                                     : NULL;
}

void recall_free(Recall *recall)
{
    basis_free(recall->basis);
    g_hash_table_unref(recall->tests);
    g_hash_table_unref(recall->changes);
    g_mutex_clear(&recall->lock);
    g_free(recall);
}

static const Change *change_since(Recall *recall, const json_t *memory)
{
    const char *id = json_text_at(memory, "basis");
    HOLD(&recall->lock);
    Change *change = g_hash_table_lookup(recall->changes, id ? id : "");
    if (!change) {
        g_autoptr(json_t) earlier = id ? archive_basis(recall->archive, id) : NULL;
        g_autofree char *own_id = basis_id_of(earlier);
        change = basis_compare(recall->basis, same(own_id, id) ? earlier : NULL);
        g_hash_table_insert(recall->changes, g_strdup(id ? id : ""), change);
    }
    return change;
}

static Verdict verdict_of(const json_t *memory)
{
    return (Verdict){status_from_name(json_text_at(memory, "status")),
                     g_intern_string(json_text_at(memory, "reason")),
                     g_intern_string(json_text_at(memory, "runner")),
                     g_intern_string(json_text_at(memory, "killed_by"))};
}

/* "0-5,9" */
static char *ranges_of(GArray *numbers)
{
    GString *text = g_string_new(NULL);
    g_array_sort(numbers, compare_indexes);
    const guint *all = (const guint *)numbers->data;
    for (guint first = 0, last = 0; first < numbers->len; first = ++last) {
        while (last + 1 < numbers->len && all[last + 1] <= all[last] + 1)
            last++;
        g_string_append_printf(text, "%s%u", first ? "," : "", all[first]);
        if (all[last] > all[first])
            g_string_append_printf(text, "-%u", all[last]);
    }
    return g_string_free(text, FALSE);
}

/* Adds their names to the set `names`, if given. */
static bool are_unchanged(const char *ranges, const Change *change, GHashTable *names)
{
    const GArray *is_changed = change->is_changed;
    for (char *at = (char *)ranges; *at; at += *at == ',') {
        if (!g_ascii_isdigit(*at))
            return false;
        guint64 first = g_ascii_strtoull(at, &at, 10);
        guint64 last = *at == '-' ? g_ascii_strtoull(at + 1, &at, 10) : first;
        if (last >= is_changed->len || first > last ||
            memchr(is_changed->data + first, true, last - first + 1))
            return false;
        for (; names && first <= last; first++)
            g_hash_table_add(names, change->pieces->pdata[first]);
    }
    return true;
}

/* An id counts equal mutants, and can pass from one of them to another. */
static bool is_in_same_place(const Recall *recall, const json_t *memory, const Mutant *mutant)
{
    g_autofree char *anchor = outline_anchor(recall->basis->bodies, mutant);
    return same(anchor, json_text_at(memory, "anchor"));
}

static bool is_any_touched(const Change *change, const GArray *tests)
{
    for (guint i = 0; i < tests->len; i++) {
        if (change->is_touched[g_array_index(tests, guint, i)])
            return true;
    }
    return false;
}

static bool is_lasting(Status status)
{
    return status_is_detected(status) || status_is_undetected(status) || status == STATUS_INVALID ||
           status == STATUS_FLAKY;
}

/* As far as the project's files have a say in it. */
static bool stands(Recall *recall, const json_t *memory, const Mutant *mutant, const GArray *reach)
{
    Verdict verdict = verdict_of(memory);
    const Test *killer = g_hash_table_lookup(recall->tests, verdict.killed_by);
    if (!is_lasting(verdict.status) || (killer && killer->left_out))
        return false;
    const Change *change = change_since(recall, memory);
    const char *ran = json_text_at(memory, "ran");
    if (change->kind != CHANGE_PIECES || !reach || !ran)
        return change->kind == CHANGE_NONE;
    if (!is_in_same_place(recall, memory, mutant) || !are_unchanged(ran, change, NULL))
        return false;
    if (status_is_undetected(verdict.status))
        return !is_any_touched(change, reach);
    return status_is_detected(verdict.status) &&
           (killer ? !change->is_touched[killer->index] : !verdict.killed_by);
}

static json_t *find_standing(Recall *recall, const Mutant *mutant, const GArray *reach)
{
    /* The database has this machine's latest word. */
    for (int shelf = SHELF_COUNT - 1; shelf >= 0; shelf--) {
        g_autoptr(json_t) memory = archive_memory(recall->archive, shelf, mutant);
        if (memory && change_since(recall, memory)->has_same_context &&
            stands(recall, memory, mutant, reach))
            return g_steal_pointer(&memory);
    }
    return NULL;
}

bool recall_find(Recall *recall, const Mutant *mutant, const GArray *reach, Verdict *verdict,
                 const Test **killer)
{
    g_autoptr(json_t) memory = recall->trust ? find_standing(recall, mutant, reach) : NULL;
    Verdict found = verdict_of(memory);
    if (!memory || (status_is_detected(found.status) && recall->trust != TRUST_ALL))
        return false;
    const Test *named = g_hash_table_lookup(recall->tests, found.killed_by);
    *verdict = found;
    *killer = named                              ? named
              : status_is_detected(found.status) ? &recall->basis->suite->unnamed
                                                 : NULL;
    return true;
}

static GArray *list_open_tests(const Suite *suite, const Change *change)
{
    GArray *open = array_of(guint);
    FOR_EACH (const Test, test, suite->tests) {
        if (change->is_touched[test->index] || test->spawns)
            g_array_append_val(open, test->index);
    }
    return open;
}

GArray *recall_open_tests(Recall *recall, const Mutant *mutant, Trace *trace)
{
    for (int shelf = SHELF_COUNT - 1; recall->trust && shelf >= 0; shelf--) {
        g_autoptr(json_t) memory = archive_memory(recall->archive, shelf, mutant);
        const char *strays = json_text_at(memory, "strays");
        const Change *change = strays ? change_since(recall, memory) : NULL;
        if (change && change->has_same_context && change->kind == CHANGE_PIECES &&
            status_is_undetected(verdict_of(memory).status) &&
            is_in_same_place(recall, memory, mutant) &&
            are_unchanged(strays, change, trace->strays.names))
            return list_open_tests(recall->basis->suite, change);
    }
    return NULL;
}

const Test *recall_last_killer(Recall *recall, const Mutant *mutant)
{
    for (int shelf = SHELF_COUNT - 1; recall->trust && shelf >= 0; shelf--) {
        g_autoptr(json_t) memory = archive_memory(recall->archive, shelf, mutant);
        if (memory)
            return g_hash_table_lookup(recall->tests, verdict_of(memory).killed_by);
    }
    return NULL;
}

static void add_piece(const Basis *basis, GArray *places, const char *name)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(basis->indexes, name));
    if (place--)
        g_array_append_val(places, place);
}

static void add_bodies(const Basis *basis, GArray *places, Span numbers)
{
    for (guint number = numbers.start; number < numbers.end; number++)
        add_piece(basis, places, basis->body_names->pdata[number]);
}

/* NULL if anything may have run. */
static char *describe(const Basis *basis, const Mutant *mutant, const Footprint *footprint)
{
    if (!basis->suite->plan.traces)
        return NULL;
    g_autoptr(GArray) places = array_of(guint);
    GHashTableIter each;
    gpointer key;
    for (g_hash_table_iter_init(&each, footprint->sites);
         g_hash_table_iter_next(&each, &key, NULL);) {
        gsize number = GPOINTER_TO_SIZE(key) - basis->bodies->first_site;
        /* The others are sources that a test has read, and so may have run in any way. */
        if (number >= basis->bodies->all->len)
            return NULL;
        add_bodies(basis, places, (Span){number, number + 1});
    }
    for (g_hash_table_iter_init(&each, footprint->names);
         g_hash_table_iter_next(&each, &key, NULL);)
        add_piece(basis, places, key);
    for (const Edit *edit = mutant->edits; edit < mutant->edits + mutant->edit_count; edit++) {
        guint number = bodies_around(basis->bodies, edit->source, (Span){edit->start, edit->end});
        for (; number != NO_BODY; number = bodies_at(basis->bodies, number)->parent)
            add_bodies(basis, places, (Span){number, number + 1});
    }
    return ranges_of(places);
}

static json_t *new_memory(const Basis *basis, const Mutant *mutant, const Trace *trace)
{
    const Verdict *verdict = &mutant->verdict;
    g_autofree char *ran = trace->is_unknown ? NULL : describe(basis, mutant, &trace->all);
    g_autofree char *strays = trace->has_strays && status_is_undetected(verdict->status)
                                  ? describe(basis, mutant, &trace->strays)
                                  : NULL;
    g_autofree char *anchor = ran || strays ? outline_anchor(basis->bodies, mutant) : NULL;
    return json_pack("{ss ss ss* ss* ss* ss ss* ss* ss*}", "id", mutant->id, "status",
                     status_names[verdict->status], "reason", verdict->reason, "runner",
                     verdict->runner, "killed_by", verdict->killed_by, "basis", basis->id, "anchor",
                     anchor, "ran", ran, "strays", strays);
}

/* A committed line changes only with the code or the verdict; not with the machine, or with which
 * of several killers came first. */
static bool is_published(Recall *recall, const Mutant *mutant)
{
    g_autoptr(json_t) memory = archive_memory(recall->archive, SHELF_STATE, mutant);
    return memory && verdict_of(memory).status == mutant->verdict.status &&
           stands(recall, memory, mutant, mutant->reach);
}

bool recall_remember(Recall *recall, const Mutant *mutant, const Trace *trace, GError **error)
{
    if (!is_lasting(mutant->verdict.status))
        return recall_forget(recall, mutant, error);
    g_autoptr(json_t) memory = mutant->is_reused ? find_standing(recall, mutant, mutant->reach)
                                                 : new_memory(recall->basis, mutant, trace);
    return (is_published(recall, mutant) ||
            archive_put(recall->archive, SHELF_STATE, mutant, memory, error)) &&
           (mutant->is_reused ||
            archive_put(recall->archive, SHELF_DATABASE, mutant, memory, error));
}

bool recall_forget(Recall *recall, const Mutant *mutant, GError **error)
{
    return archive_put(recall->archive, SHELF_STATE, mutant, NULL, error) &&
           archive_put(recall->archive, SHELF_DATABASE, mutant, NULL, error);
}
