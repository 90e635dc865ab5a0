/* Only the mutant's function is compiled, which is many times quicker. The others become
 * declarations, and what was static is not, or the compiler would take it for unchanging. */
#include "native/cc_twins.h"

#include "mutate/proposals.h"
#include "mutate/query.h"
#include "native/cc_units.h"

#define ANONYMOUS_NAMESPACE "\\bnamespace\\s*\\{"

/* Text that goes, but for its line breaks. */
typedef struct {
    Span span;
    Span body; /* of the function that it takes away, if any */
    const char *rest;
} Cut;

/* Mutants come in the order of their text, so this is of the latest source and function. */
struct Twins {
    const Source *source;
    GArray *cuts;
    Span body;
    GPtrArray *originals; /* its code in the first units; NULL where that does not compile */
};

void twins_free(Twins *twins)
{
    g_array_unref(twins->cuts);
    g_ptr_array_unref(twins->originals);
    g_free(twins);
}

static void on_match(Match *match, void *data)
{
    Cut cut = {.rest = ""};
    if (match_span(match, "body", &cut.body) && !match_span(match, "member", &cut.span))
        cut = (Cut){cut.body, cut.body, ";"};
    match_span(match, "static", &cut.span);
    g_array_append_val((GArray *)data, cut);
}

static Twins *twins_new(const Source *source)
{
    g_autoptr(Query) query = query_new(source->language->grammar);
    g_autoptr(GError) error = NULL;
    query_add(query, json_text_at(source->language->data, "separable"), NULL);
    query_compile(query, source->language->name, &error);
    g_assert_no_error(error);
    g_autoptr(TSTree) tree = syntax_parse(source, source->language->grammar);
    Twins *twins = g_new(Twins, 1);
    *twins = (Twins){source,
                     g_array_new(FALSE, FALSE, sizeof(Cut)),
                     {0},
                     g_ptr_array_new_with_free_func(g_free)};
    query_run(query, source, ts_tree_root_node(tree), on_match, twins->cuts);
    g_array_sort(twins->cuts, span_compare);
    return twins;
}

static bool holds(Span span, guint start, guint end)
{
    return span.start <= start && end <= span.end;
}

static char *write_alone(const Twins *twins, const Edit *edit)
{
    const char *text = twins->source->text;
    g_autoptr(GArray) cuts = g_array_new(FALSE, FALSE, sizeof(Cut));
    if (!g_regex_match_simple(ANONYMOUS_NAMESPACE, text, G_REGEX_RAW, 0))
        g_array_append_vals(cuts, twins->cuts->data, twins->cuts->len);
    for (guint i = cuts->len; i-- > 0;) {
        const Cut *cut = &g_array_index(cuts, Cut, i);
        if (cut->span.start < twins->body.end && twins->body.start < cut->span.end)
            g_array_remove_index_fast(cuts, i);
    }
    g_array_append_vals(cuts, &(Cut){{edit->start, edit->end}, .rest = edit->replacement}, 1);
    g_array_sort(cuts, span_compare);
    GString *out = g_string_new(NULL);
    guint copied = 0;
    for (const Cut *cut = (Cut *)cuts->data, *end = cut + cuts->len; cut < end; cut++) {
        if (cut->span.start < copied)
            continue;
        g_string_append(g_string_append_len(out, text + copied, cut->span.start - copied),
                        cut->rest);
        for (copied = cut->span.start; copied < cut->span.end; copied++)
            g_string_append(out, text[copied] == '\n' ? "\n" : "");
    }
    return g_string_free(g_string_append(out, text + copied), FALSE);
}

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
    g_autofree char *script =
        g_strconcat(json_string_value(call), " -O2 -g0 -fno-lto -S -o -", NULL);
    g_autofree char *text = write_alone(build->twins, edit);
    g_autoptr(GBytes) bytes = source_encode(edit->source, text);
    Build own = *build;
    g_autoptr(GString) log = own.log = g_string_new(NULL);
    if (!workspace_edit(build->workspace, edit->source, bytes, error) ||
        !build_run(&own, script, error))
        return false;
    *code = own.has_failed ? NULL : renumber_labels(log->str);
    return workspace_restore(build->workspace, NULL, error);
}

typedef enum {
    LIKENESS_SAME,
    LIKENESS_DIFFERS,
    LIKENESS_UNKNOWN,
} Likeness;

static Edit edit_at_start(const Twins *twins, const char *text)
{
    return (Edit){twins->source, twins->body.start + 1, twins->body.start + 1, (char *)text};
}

/* Unit by unit, since most mutants differ in the first. */
static bool hold_against_original(Build *build, Edit edit, Likeness *likeness, GError **error)
{
    GPtrArray *originals = build->twins->originals;
    Edit none = edit_at_start(build->twins, "");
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
    if (mutant->edit_count > 1 || !cc_units_of(build, edit->source))
        return true;
    if (build->twins && build->twins->source != edit->source)
        g_clear_pointer(&build->twins, twins_free);
    Twins *twins = build->twins = build->twins ? build->twins : twins_new(edit->source);
    for (guint i = 0; i < twins->cuts->len && !holds(twins->body, edit->start, edit->end); i++) {
        Span body = g_array_index(twins->cuts, Cut, i).body;
        if (holds(body, edit->start, edit->end)) {
            twins->body = body;
            g_ptr_array_set_size(twins->originals, 0);
        }
    }
    Likeness own = LIKENESS_UNKNOWN;
    Likeness trapped = LIKENESS_UNKNOWN;
    if (holds(twins->body, edit->start, edit->end) &&
        !hold_against_original(build, *edit, &own, error))
        return false;
    /* A function that the compiler leaves out would make a twin of any mutant. */
    if (own == LIKENESS_SAME &&
        !hold_against_original(build, edit_at_start(twins, "__builtin_trap();"), &trapped, error))
        return false;
    *is_twin = trapped == LIKENESS_DIFFERS;
    return true;
}
