#include "mutate/filters.h"

#define CONTEXT_BYTES 60
/* No equivalent shape is longer. */
#define LONGEST_EDIT 80

/* As in `[ ]` to `[]`. Within quotes, white space counts. */
static bool changes_only_space(const Edit *edit)
{
    const char *old = edit->source->text + edit->start;
    const char *end = edit->source->text + edit->end;
    if (!edit->source->language->grammar || strpbrk(edit->replacement, "\"'`") ||
        !strpbrk(edit->replacement, "[({"))
        return false;
    for (const char *new = edit->replacement;; old++, new ++) {
        while (old < end && g_ascii_isspace(*old))
            old++;
        new += strspn(new, " \t\r\n");
        if (old == end || *old != *new)
            return old == end && !*new;
    }
}

char *edit_least_change(const Edit *edit)
{
    const char *text = edit->source->text;
    const char *new = edit->replacement;
    guint start = edit->start;
    guint end = edit->end;
    size_t length = strlen(new);
    for (; start < end && length && text[start] == *new; start++, new ++)
        length--;
    for (; start < end && length && text[end - 1] == new[length - 1]; end--)
        length--;
    return g_strdup_printf("%u %u %.*s", start, end, (int)length, new);
}

bool edit_changes_nothing(const Edit *edit)
{
    return (strlen(edit->replacement) == edit->end - edit->start &&
            g_str_has_prefix(edit->source->text + edit->start, edit->replacement)) ||
           changes_only_space(edit);
}

/* "if x «>→>=» 0:" */
static char *in_context(const Edit *edit)
{
    const char *text = edit->source->text;
    guint from = edit->start;
    guint to = edit->end;
    while (from > 0 && edit->start - from < CONTEXT_BYTES && text[from - 1] != '\n')
        from--;
    while (to - edit->end < CONTEXT_BYTES && !strchr("\r\n", text[to]))
        to++;
    return g_strdup_printf("%.*s«%.*s→%s»%.*s", (int)(edit->start - from), text + from,
                           (int)(edit->end - edit->start), text + edit->start, edit->replacement,
                           (int)(to - edit->end), text + edit->end);
}

const char *filter_reason(const Rulebook *rulebook, const Mutant *mutant, GHashTable *results)
{
    const Edit *edit = mutant->edits;
    if (edit_changes_nothing(edit))
        return "no-change";
    if (!g_hash_table_add(results, edit_least_change(edit)))
        return "duplicate";
    g_autofree char *context = NULL;
    FOR_EACH (const Rule, rule, rulebook->edit_filters) {
        if (edit->end - edit->start > LONGEST_EDIT ||
            (rule->operators[0] &&
             !g_strv_contains((const char *const *)rule->operators, mutant->op->name)))
            continue;
        context = context ? context : in_context(edit);
        if (g_regex_match(rule->edit, context, 0, NULL))
            return rule->op->name;
    }
    return NULL;
}

static guint count_errors(const TSTree *tree)
{
    g_autoptr(GArray) errors = array_of(Span);
    syntax_find_errors(ts_tree_root_node(tree), errors);
    return errors->len;
}

void parse_filter_clear(ParseFilter *filter)
{
    g_clear_pointer(&filter->tree, ts_tree_delete);
}

bool parse_filter_drops(ParseFilter *filter, const Mutant *mutant)
{
    return mutant->edit_count == 1 &&
           !json_object_get(mutant->edits->source->language->data, "is_always_compiled") &&
           parse_filter_drops_edit(filter, mutant->edits);
}

bool parse_filter_drops_edit(ParseFilter *filter, const Edit *edit)
{
    const Language *language = edit->source->language;
    if (!language->grammar)
        return false;
    if (edit->source != filter->source) {
        parse_filter_clear(filter);
        TSTree *tree = syntax_parse(edit->source, language->grammar);
        *filter = (ParseFilter){edit->source, tree, count_errors(tree)};
    }
    g_autoptr(TSTree) edited = syntax_parse_edited(
        edit->source, filter->tree, (Span){edit->start, edit->end}, edit->replacement);
    return count_errors(edited) > filter->errors;
}
