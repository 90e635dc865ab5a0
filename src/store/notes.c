#include "store/notes.h"

#include "base/digest.h"
#include "mutate/definitions.h"
#include "store/database.h"
#include "store/folder.h"
#include "store/manifest.h"
#include "store/state.h"

typedef struct {
    GHashTable *lines;       /* by id */
    GHashTable *definitions; /* by source */
} Notes;

static Notes notes_new(void)
{
    return (Notes){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                   g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
}

static void notes_clear(Notes *notes)
{
    g_hash_table_unref(notes->lines);
    g_hash_table_unref(notes->definitions);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Notes, notes_clear)

static char *digest_of_code(Notes *notes, const Mutant *mutant)
{
    g_autoptr(Digest) digest = digest_new();
    for (const Edit *edit = mutant->edits; edit < mutant->edits + mutant->edit_count; edit++) {
        const Source *source = edit->source;
        if (!g_hash_table_contains(notes->definitions, source))
            g_hash_table_insert(notes->definitions, (gpointer)source, definitions_find(source));
        Span home = definitions_around(g_hash_table_lookup(notes->definitions, source), edit);
        g_autoptr(GString) code =
            g_string_new_len(source->text + home.start, home.end - home.start);
        g_string_replace(code, "\r\n", "\n", 0);
        digest_add(digest, code->str);
    }
    return digest_text(digest, DIGEST_LENGTH);
}

/* A new object; one without anything to say if it has none that holds. */
static json_t *note_of(Notes *notes, const Mutant *mutant)
{
    const char *line = g_hash_table_lookup(notes->lines, mutant->id);
    g_autoptr(json_t) note = line ? json_loads(line, 0, NULL) : NULL;
    g_autofree char *code = digest_of_code(notes, mutant);
    return same(json_text_at(note, "code"), code)
               ? g_steal_pointer(&note)
               : json_pack("{ss ss ss}", "id", mutant->id, "file", mutant->edits->source->path,
                           "code", code);
}

static bool is_accepted(const Mutant *mutant)
{
    return mutant->verdict.reason && g_str_has_prefix(mutant->verdict.reason, REASON_ACCEPTED);
}

static void apply(Notes *notes, const GPtrArray *mutants)
{
    FOR_EACH (Mutant, mutant, mutants) {
        if (!g_hash_table_size(notes->lines) || !g_hash_table_contains(notes->lines, mutant->id))
            continue;
        g_autoptr(json_t) note = note_of(notes, mutant);
        const char *accepted = json_text_at(note, "accepted");
        g_autofree char *reason = g_strconcat(REASON_ACCEPTED ": ", accepted, NULL);
        mutant->opinion = opinion_from_json(json_object_get(note, "opinion"));
        if (accepted)
            mutant->verdict = (Verdict){STATUS_IGNORED, g_intern_string(reason), NULL, NULL};
    }
}

bool notes_apply(const char *root, const GPtrArray *mutants, GError **error)
{
    g_auto(Notes) notes = notes_new();
    if (!state_read_notes(root, notes.lines, error))
        return false;
    apply(&notes, mutants);
    return true;
}

/* One that is no longer accepted gets its last verdict back. */
static bool renew_manifest(const char *root, GError **error)
{
    g_autoptr(Manifest) manifest = manifest_load(root, NULL);
    if (!manifest)
        return true;
    FOR_EACH (Mutant, mutant, manifest->mutants)
        mutant->verdict = is_accepted(mutant) ? (Verdict){0} : mutant->verdict;
    if (!notes_apply(root, manifest->mutants, error))
        return false;
    g_autoptr(Database) database = database_open(root, error);
    return database && database_load_verdicts(database, manifest->mutants, error) &&
           manifest_save(manifest, root, error);
}

/* Sets `key` of each mutant's note to its value among `values`; null takes it away. */
static bool amend(const char *root, const GPtrArray *mutants, const char *key, json_t *values,
                  GError **error)
{
    g_auto(Descriptor) lock = store_lock(root, error);
    g_auto(Notes) notes = notes_new();
    if (lock < 0 || !state_read_notes(root, notes.lines, error))
        return false;
    for (guint i = 0; i < mutants->len; i++) {
        const Mutant *mutant = mutants->pdata[i];
        g_autoptr(json_t) note = note_of(&notes, mutant);
        json_object_set(note, key, json_array_get(values, i));
        if (json_is_null(json_array_get(values, i)))
            json_object_del(note, key);
        if (json_object_get(note, "opinion") || json_object_get(note, "accepted"))
            g_hash_table_insert(notes.lines, g_strdup(mutant->id), json_dumps(note, JSON_COMPACT));
        else
            g_hash_table_remove(notes.lines, mutant->id);
    }
    return state_write_notes(root, notes.lines, error);
}

bool notes_save_opinions(const char *root, const GPtrArray *mutants, GError **error)
{
    g_autoptr(json_t) values = json_array();
    FOR_EACH (const Mutant, mutant, mutants)
        json_array_append_new(values, json_pack("o?", opinion_to_json(mutant->opinion)));
    return amend(root, mutants, "opinion", values, error) && renew_manifest(root, error);
}

bool notes_accept(const char *root, const Mutant *mutant, const char *reason, GError **error)
{
    if (reason && status_is_detected(mutant->verdict.status))
        return fail(error, FAULT_USAGE, "a test notices this mutant, so it is not equivalent");
    if (reason && (!*reason || !g_utf8_validate(reason, -1, NULL)))
        return fail(error, FAULT_USAGE, "give a reason why it is equivalent");
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, (gpointer)mutant);
    g_autoptr(json_t) values = json_pack("[s?]", reason);
    return amend(root, alone, "accepted", values, error) && renew_manifest(root, error);
}
