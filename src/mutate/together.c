/* Mutants of several edits. */
#include "mutate/generate.h"

/* Past this, a key is too common to tie its edits to each other. */
#define LARGEST_GROUP 32

static void add_mutant(Piece *const *pieces, guint count, GPtrArray *mutants)
{
    const Mutant *first = pieces[0]->mutant;
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    Mutant *mutant = mutant_new(count);
    mutant->op = first->op;
    mutant->definition = first->definition;
    bool overlaps = false;
    for (guint i = 0; i < count; i++) {
        const Mutant *part = pieces[i]->mutant;
        Edit *edit = &mutant->edits[i];
        *edit = part->edits[0];
        edit->replacement = g_strdup(edit->replacement);
        overlaps |= i && edit[-1].source == edit->source && edit[-1].end > edit->start;
        if (part->verdict.status == STATUS_IGNORED)
            mutant->verdict = part->verdict;
        g_checksum_update(hash, (const guchar *)part->id, ID_LENGTH);
    }
    g_strlcpy(mutant->id, g_checksum_get_string(hash), sizeof mutant->id);
    if (overlaps)
        mutant_free(mutant);
    else
        g_ptr_array_add(mutants, mutant);
}

static bool is_name_character(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

static bool calls(const Piece *caller, const Piece *callee)
{
    const char *qualified = callee->mutant->definition;
    const char *name = strrchr(qualified, '.') ? strrchr(qualified, '.') + 1 : qualified;
    const char *own = caller->mutant->definition;
    if (!*name || !*own || g_str_has_suffix(own, name))
        return false;
    const char *text = caller->mutant->edits->source->text;
    const char *end = text + caller->definition.end;
    size_t length = strlen(name);
    /* Only what comes after the caller's own check is guarded by it. */
    for (const char *at = text + caller->mutant->edits->end;
         (at = memmem(at, end - at, name, length)); at += length) {
        if (!is_name_character(at[-1]) && at[length] == '(')
            return true;
    }
    return false;
}

static void join(const GPtrArray *group, GPtrArray *mutants)
{
    Piece *const *pieces = (Piece *const *)group->pdata;
    if (group->len < 2 || group->len > LARGEST_GROUP)
        return;
    if (pieces[0]->together == TOGETHER_BY_CALLS) {
        for (guint i = 0; i < group->len; i++) {
            for (guint j = i + 1; j < group->len; j++) {
                if (calls(pieces[i], pieces[j]) || calls(pieces[j], pieces[i]))
                    add_mutant((Piece *[]){pieces[i], pieces[j]}, 2, mutants);
            }
        }
    } else if (pieces[0]->together != TOGETHER_IN_PROJECT ||
               pieces[0]->mutant->edits->source != pieces[group->len - 1]->mutant->edits->source) {
        add_mutant(pieces, group->len, mutants);
    }
}

void pieces_join(const GPtrArray *pieces, GPtrArray *mutants)
{
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Piece, piece, pieces) {
        const Source *source = piece->mutant->edits->source;
        bool is_local = piece->together == TOGETHER_IN_DEFINITION;
        char *key = g_strdup_printf(
            "%u %u %u %s %s", source->part,
            is_local || piece->together == TOGETHER_IN_FILE ? source->index : 0,
            is_local ? piece->definition.start : 0, piece->mutant->op->name, piece->key);
        GPtrArray *group = g_hash_table_lookup(by_key, key);
        if (!group)
            g_ptr_array_add(groups, group = g_ptr_array_new());
        g_hash_table_insert(by_key, key, group);
        g_ptr_array_add(group, piece);
    }
    FOR_EACH (const GPtrArray, group, groups)
        join(group, mutants);
}
