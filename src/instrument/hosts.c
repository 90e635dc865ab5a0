#include "instrument/hosts.h"

#include "instrument/one_line.h"
#include "mutate/proposals.h"
#include "mutate/query.h"

/* Each mutant adds a copy of its host, so this keeps a file's size in step with their number. */
#define LONGEST_COPY 16384
#define NO_PARENT G_MAXUINT

typedef enum {
    ROLE_NEVER,
    ROLE_LOOP,
    ROLE_STATEMENT,
    ROLE_FORM,
} Role;

typedef struct {
    Role role;
    guint rank;
    const json_t *data;
    GRegex *atom; /* replacements of the whole host that cannot change how the code is read */
    bool takes_only_atoms;
} Form;

struct Forms {
    const Language *language;
    const json_t *data;
    GPtrArray *all;
    Query *query;
    GRegex *untyped;
};

typedef struct {
    Span span;
    const Form *form;
    guint parent;
    bool is_barred;
    TSNode node;
    Span type;
} Candidate;

struct Hosts {
    const Forms *forms;
    const Source *source;
    TSTree *tree;
    GArray *candidates; /* outer ones first */
};

static void form_free(gpointer data)
{
    Form *form = data;
    g_clear_pointer(&form->atom, g_regex_unref);
    g_free(form);
}

static GRegex *compile_if_any(const char *pattern)
{
    return pattern ? g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL) : NULL;
}

static void add_form(Forms *forms, Role role, const json_t *data)
{
    const char *only = json_text_at(data, "only");
    const char *atom = only ? only : json_text_at(data, "atom");
    Form *form = g_new(Form, 1);
    *form = (Form){role, forms->all->len, data, compile_if_any(atom), only != NULL};
    g_ptr_array_add(forms->all, form);
    query_add(forms->query,
              json_is_string(data) ? json_string_value(data) : json_text_at(data, "query"), form);
}

Forms *forms_new(const Language *language)
{
    const json_t *data = json_object_get(language->data, "switches");
    if (!data)
        return NULL;
    Forms *forms = g_new(Forms, 1);
    *forms = (Forms){language, data, g_ptr_array_new_with_free_func(form_free),
                     query_new(language->grammar), compile_if_any(json_text_at(data, "untyped"))};
    size_t i;
    const json_t *entry;
    add_form(forms, ROLE_NEVER, json_object_get(data, "never"));
    json_array_foreach (json_object_get(language->data, "never_switched"), i, entry)
        add_form(forms, ROLE_NEVER, entry);
    add_form(forms, ROLE_LOOP, json_object_get(data, "loop"));
    add_form(forms, ROLE_STATEMENT, json_object_get(data, "statement"));
    json_array_foreach (json_object_get(data, "forms"), i, entry)
        add_form(forms, ROLE_FORM, entry);
    json_array_foreach (json_object_get(language->data, "switch_forms"), i, entry)
        add_form(forms, ROLE_FORM, entry);
    g_autoptr(GError) error = NULL;
    query_compile(forms->query, language->name, &error);
    g_assert_no_error(error);
    return forms;
}

void forms_free(Forms *forms)
{
    g_ptr_array_unref(forms->all);
    query_free(forms->query);
    g_clear_pointer(&forms->untyped, g_regex_unref);
    g_free(forms);
}

bool forms_lend_type(const Forms *forms, const Edit *edit)
{
    return forms->untyped && g_regex_match(forms->untyped, edit->replacement, 0, NULL) &&
           !g_regex_match_full(forms->untyped, edit->source->text + edit->start,
                               edit->end - edit->start, 0, 0, NULL, NULL);
}

static void on_match(Match *match, void *data)
{
    for (guint i = 0; i < match->count; i++) {
        const Capture *capture = &match->captures[i];
        Candidate candidate = {capture->span, match->tag, NO_PARENT, false, capture->node, {0}};
        match_span(match, "_type", &candidate.type);
        /* `within` bars all that lies in it, and has no node of its own to be told by. */
        if (same(capture->name, "within"))
            candidate.node = (TSNode){0};
        if (capture->name[0] != '_')
            g_array_append_val((GArray *)data, candidate);
    }
}

static int compare_candidates(gconstpointer first, gconstpointer second)
{
    const Candidate *a = first;
    const Candidate *b = second;
    int order = span_compare(&a->span, &b->span);
    return order ? order : COMPARE(a->form->rank, b->form->rank);
}

static Candidate *candidate_at(const Hosts *hosts, guint index)
{
    return index == NO_PARENT ? NULL : &g_array_index(hosts->candidates, Candidate, index);
}

static Candidate *parent_of(const Hosts *hosts, const Candidate *candidate)
{
    return candidate_at(hosts, candidate->parent);
}

static bool has_fault(TSNode node, const char *implied, guint end)
{
    if (ts_node_is_missing(node))
        return !same(ts_node_type(node), implied) || ts_node_end_byte(node) >= end;
    bool is_found = ts_node_is_error(node);
    TSTreeCursor cursor = ts_tree_cursor_new(node);
    for (bool more = ts_node_has_error(node) && ts_tree_cursor_goto_first_child(&cursor);
         more && !is_found; more = ts_tree_cursor_goto_next_sibling(&cursor))
        is_found = has_fault(ts_tree_cursor_current_node(&cursor), implied, end);
    ts_tree_cursor_delete(&cursor);
    return is_found;
}

/* As when an `#if` cuts through a block: it may not end where the parser has guessed. A loop that
 * is a macro reads as a call without its semicolon, which misleads about no block around it. */
static bool is_misread(const Hosts *hosts, TSNode node)
{
    return ts_node_has_error(node) &&
           has_fault(node, json_text_at(hosts->forms->data, "may_lack"), ts_node_end_byte(node));
}

static bool is_barred(const Hosts *hosts, const Candidate *candidate, guint barred_until)
{
    for (const Candidate *outer = parent_of(hosts, candidate);
         outer && span_compare(&outer->span, &candidate->span) == 0;
         outer = parent_of(hosts, outer)) {
        if (outer->form->role == ROLE_NEVER && outer->node.id == candidate->node.id)
            return true;
    }
    return candidate->span.start < barred_until ||
           (candidate->form->role == ROLE_FORM && is_misread(hosts, candidate->node));
}

Hosts *hosts_find(const Forms *forms, const Source *source)
{
    Hosts *hosts = g_new(Hosts, 1);
    *hosts =
        (Hosts){forms, source, syntax_parse(source, forms->language->grammar), array_of(Candidate)};
    query_run(forms->query, source, ts_tree_root_node(hosts->tree), on_match, hosts->candidates);
    g_array_sort(hosts->candidates, compare_candidates);
    guint barred_until = 0;
    for (guint i = 0; i < hosts->candidates->len; i++) {
        Candidate *candidate = candidate_at(hosts, i);
        candidate->parent = i ? i - 1 : NO_PARENT;
        while (parent_of(hosts, candidate) &&
               parent_of(hosts, candidate)->span.end < candidate->span.end)
            candidate->parent = parent_of(hosts, candidate)->parent;
        if (ts_node_is_null(candidate->node))
            barred_until = MAX(barred_until, candidate->span.end);
        candidate->is_barred = is_barred(hosts, candidate, barred_until);
    }
    return hosts;
}

void hosts_free(Hosts *hosts)
{
    ts_tree_delete(hosts->tree);
    g_array_unref(hosts->candidates);
    g_free(hosts);
}

void hosts_list_loops(const Hosts *hosts, GArray *loops)
{
    for (guint i = 0; i < hosts->candidates->len; i++) {
        const Candidate *each = candidate_at(hosts, i);
        Host loop = {each->span, each->form->data, .is_loop = true, .rank = each->form->rank};
        if (each->form->role == ROLE_LOOP && !each->is_barred)
            g_array_append_val(loops, loop);
    }
}

static const Candidate *innermost_around(const Hosts *hosts, const Edit *edit)
{
    guint low = 0;
    for (guint high = hosts->candidates->len; low < high;) {
        guint middle = (low + high) / 2;
        if (candidate_at(hosts, middle)->span.start <= edit->start)
            low = middle + 1;
        else
            high = middle;
    }
    const Candidate *found = low ? candidate_at(hosts, low - 1) : NULL;
    while (found && found->span.end < edit->end)
        found = parent_of(hosts, found);
    return found;
}

static const Candidate *enclosing(const Hosts *hosts, const Candidate *candidate, Role role)
{
    while (candidate && candidate->form->role != role)
        candidate = parent_of(hosts, candidate);
    return candidate;
}

static bool follows_open_statement(const Hosts *hosts, TSNode statement)
{
    TSNode before = ts_node_prev_sibling(statement);
    while (!ts_node_is_null(before) && ts_node_is_extra(before))
        before = ts_node_prev_sibling(before);
    return !ts_node_is_null(before) && ts_node_is_named(before) &&
           hosts->source->text[syntax_span(hosts->source, before).end - 1] != ';';
}

/* Edits that a compiler may reject, or that may join a statement to the line before it. */
static bool is_hazardous(const Hosts *hosts, const Candidate *inner, const Edit *edit)
{
    const json_t *words = json_object_get(hosts->forms->language->data, "words");
    if (same(edit->replacement, json_text_at(words, "continue")))
        return !enclosing(hosts, inner, ROLE_LOOP);
    const Candidate *statement = enclosing(hosts, inner, ROLE_STATEMENT);
    const char *openers = json_text_at(hosts->forms->data, "continues_line");
    return statement && statement->span.start == edit->start && openers && *edit->replacement &&
           strchr(openers, *edit->replacement) && follows_open_statement(hosts, statement->node);
}

/* A statement with an edit in it, parsed by itself. */
typedef struct {
    const Candidate *statement;
    Source *source;
    Hosts *hosts;
} Fragment;

static void fragment_clear(Fragment *fragment)
{
    g_clear_pointer(&fragment->hosts, hosts_free);
    g_clear_pointer(&fragment->source, source_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fragment, fragment_clear)

static void fragment_read(Fragment *fragment, const Hosts *hosts, const char *text)
{
    fragment->source = source_from_text(hosts->source->path, text, NULL, false, NULL);
    fragment->hosts = fragment->source ? hosts_find(hosts->forms, fragment->source) : NULL;
}

static bool fragment_is_whole(const Fragment *fragment)
{
    return fragment->hosts &&
           !is_misread(fragment->hosts, ts_tree_root_node(fragment->hosts->tree));
}

static void fragment_parse(Fragment *fragment, const Hosts *hosts, const Candidate *statement,
                           const Edit *edit)
{
    if (fragment->statement == statement)
        return;
    fragment_clear(fragment);
    const char *text = hosts->source->text;
    Span span = statement->span;
    g_autofree char *edited =
        g_strdup_printf("%.*s%s%.*s", (int)(edit->start - span.start), text + span.start,
                        edit->replacement, (int)(span.end - edit->end), text + edit->end);
    fragment->statement = statement;
    fragment_read(fragment, hosts, edited);
}

/* An edit is one of text: `a && b && c` with an `||` in it has other parts than before. So the
 * edited host must still be one piece of the same form. */
static char *copy_if_whole(const Hosts *hosts, const Candidate *host, const Edit *edit,
                           Fragment *fragment)
{
    const Candidate *statement = enclosing(hosts, host, ROLE_STATEMENT);
    guint length =
        host->span.end - host->span.start - (edit->end - edit->start) + strlen(edit->replacement);
    if (!statement || length > LONGEST_COPY)
        return NULL;
    fragment_parse(fragment, hosts, statement, edit);
    if (!fragment_is_whole(fragment))
        return NULL;
    guint start = host->span.start - statement->span.start;
    guint end = start + length;
    const char *text = fragment->source->text;
    while (start < end && g_ascii_isspace(text[start]))
        start++;
    while (start < end && g_ascii_isspace(text[end - 1]))
        end--;
    for (const Candidate *each = innermost_around(fragment->hosts, &(Edit){NULL, start, end, NULL});
         each && each->span.start == start && each->span.end == end;
         each = parent_of(fragment->hosts, each)) {
        if (each->form == host->form)
            return one_line(hosts->forms->data, fragment->source, each->node);
    }
    return NULL;
}

Span hosts_unit_around(const Hosts *hosts, const Edit *edit)
{
    Span unit = {0};
    for (const Candidate *each = innermost_around(hosts, edit); each; each = parent_of(hosts, each))
        unit = each->form->role == ROLE_STATEMENT ? each->span : unit;
    return unit;
}

static bool holds_loop(const Hosts *hosts, const Candidate *host)
{
    const Candidate *end = candidate_at(hosts, 0) + hosts->candidates->len;
    for (const Candidate *each = host; each < end && each->span.start < host->span.end; each++) {
        if (each->form->role == ROLE_LOOP)
            return true;
    }
    return false;
}

/* The loops of a copy count their steps too: they are the likeliest to have no end. Takes `copy`.
 */
static char *count_steps(const Hosts *hosts, char *copy)
{
    g_auto(Fragment) fragment = {0};
    fragment_read(&fragment, hosts, copy);
    if (!fragment_is_whole(&fragment))
        return copy;
    g_autoptr(GArray) loops = array_of(Host);
    hosts_list_loops(fragment.hosts, loops);
    GString *text = g_string_new(copy);
    g_free(copy);
    for (guint i = 0; i < loops->len; i++) {
        const Host loop = g_array_index(loops, Host, i);
        const char *open = json_text_at(loop.form, "open");
        const char *close = json_text_at(loop.form, "close");
        g_string_insert(text, loop.span.end, close ? close : "");
        g_string_insert(text, loop.span.start, open);
        for (guint j = i + 1; j < loops->len; j++) {
            Span *later = &g_array_index(loops, Host, j).span;
            guint shift =
                strlen(open) + (close && later->start >= loop.span.end ? strlen(close) : 0);
            *later = (Span){later->start + shift, later->end + shift};
        }
    }
    return g_string_free(text, FALSE);
}

static char *copy_in(const Hosts *hosts, const Candidate *host, const Edit *edit,
                     Fragment *fragment)
{
    const Form *form = host->form;
    if (form->atom && host->span.start == edit->start && host->span.end == edit->end &&
        g_regex_match(form->atom, edit->replacement, 0, NULL))
        return g_strdup(edit->replacement);
    char *copy = form->takes_only_atoms ? NULL : copy_if_whole(hosts, host, edit, fragment);
    return copy && holds_loop(hosts, host) ? count_steps(hosts, copy) : copy;
}

char *hosts_place(const Hosts *hosts, const Edit *edit, Span least, bool is_wide, Host *host)
{
    const Candidate *inner = innermost_around(hosts, edit);
    g_auto(Fragment) fragment = {0};
    g_autoptr(GPtrArray) fitting = g_ptr_array_new();
    if (is_hazardous(hosts, inner, edit))
        return NULL;
    for (const Candidate *each = inner; each; each = parent_of(hosts, each)) {
        if (each->form->role == ROLE_FORM && !each->is_barred && each->span.start <= least.start &&
            least.end <= each->span.end)
            g_ptr_array_insert(fitting, is_wide ? 0 : -1, (gpointer)each);
    }
    FOR_EACH (const Candidate, each, fitting) {
        char *copy = copy_in(hosts, each, edit, &fragment);
        const Candidate *statement = enclosing(hosts, each, ROLE_STATEMENT);
        if (!copy)
            continue;
        *host = (Host){each->span,
                       each->form->data,
                       false,
                       statement && statement->span.start == each->span.start,
                       each->form->rank,
                       each->type,
                       hosts_unit_around(hosts, edit)};
        return copy;
    }
    return NULL;
}
