#include "native/cc_twins.h"

#include "native/cc_excerpt.h"
#include "native/cc_units.h"

static gboolean renumber_label(const GMatchInfo *match, GString *out, gpointer numbers)
{
    char *label = g_match_info_fetch(match, 0);
    gpointer number = g_hash_table_lookup(numbers, label);
    number = number ? number : GUINT_TO_POINTER(g_hash_table_size(numbers) + 1);
    g_hash_table_insert(numbers, label, number);
    g_string_append_printf(out, "\t.L%u", GPOINTER_TO_UINT(number));
    return FALSE;
}

/* By their first mention, since their own numbers count those that were optimised away. */
static char *renumber_labels(const char *code)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRegex) label =
        g_regex_new("\".*(*SKIP)(*FAIL)|\\.L(BB\\d+_)?\\d+\\b", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(label, code, -1, 0, 0, renumber_label, numbers, NULL);
}

/* Sets `code` to a new string, or to NULL if it does not compile. */
static bool compile(Build *build, const Edit *edit, guint unit, char **code, GError **error)
{
    const json_t *call = json_array_get(cc_units_of(build, edit->source), unit);
    g_autofree char *script = g_strconcat(json_string_value(call), " -O2 -g0 -fno-lto", NULL);
    g_autofree char *output = NULL;
    if (!excerpt_compile(build, edit, script, "-", &output, error))
        return false;
    *code = output ? renumber_labels(output) : NULL;
    return true;
}

typedef enum {
    LIKENESS_SAME,
    LIKENESS_DIFFERS,
    LIKENESS_UNKNOWN,
} Likeness;

/* Unit by unit, since most mutants differ in the first. */
static bool hold_against_original(Build *build, Edit edit, Likeness *likeness, GError **error)
{
    GPtrArray *originals = build->excerpt->originals;
    Edit none = excerpt_edit_at_start(build->excerpt, "");
    size_t count = json_array_size(cc_units_of(build, edit.source));
    *likeness = LIKENESS_SAME;
    for (guint unit = 0; unit < count && *likeness == LIKENESS_SAME; unit++) {
        if (unit == originals->len) {
            g_ptr_array_add(originals, NULL);
            if (!compile(build, &none, unit, (char **)&originals->pdata[unit], error))
                return false;
        }
        g_autofree char *code = NULL;
        if (originals->pdata[unit] && !compile(build, &edit, unit, &code, error))
            return false;
        *likeness = !code                                ? LIKENESS_UNKNOWN
                    : same(code, originals->pdata[unit]) ? LIKENESS_SAME
                                                         : LIKENESS_DIFFERS;
    }
    return true;
}

bool cc_twins_compare(Build *build, const Mutant *mutant, bool *is_twin, GError **error)
{
    const Edit *edit = mutant->edits;
    if (mutant->edit_count > 1 || !cc_units_of(build, edit->source) || !excerpt_around(build, edit))
        return true;
    Likeness own;
    Likeness trapped = LIKENESS_UNKNOWN;
    if (!hold_against_original(build, *edit, &own, error))
        return false;
    /* A function that the compiler leaves out would make a twin of any mutant. */
    if (own == LIKENESS_SAME &&
        !hold_against_original(build, excerpt_edit_at_start(build->excerpt, "__builtin_trap();"),
                               &trapped, error))
        return false;
    *is_twin = trapped == LIKENESS_DIFFERS;
    return true;
}
