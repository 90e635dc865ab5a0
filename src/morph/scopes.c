#include "morph/scopes.h"

#include "mutate/proposals.h"

/* Captures of the same text take effect in this order. */
#define MARKS(X)                                                                                   \
    X(SEALED, "sealed")                                                                            \
    X(CALLABLE, "callable")                                                                        \
    X(DYNAMIC, "dynamic")                                                                          \
    X(OUTER, "outer")                                                                              \
    X(SCOPE, "scope")                                                                              \
    X(FUNCTION, "function")                                                                        \
    X(MEMBERS, "members")                                                                          \
    X(OPAQUE, "opaque")                                                                            \
    X(LOCAL, "local")                                                                              \
    X(HOISTED, "hoisted")                                                                          \
    X(NAMED, "named")                                                                              \
    X(PARAMETER, "parameter")                                                                      \
    X(FIXED, "fixed")                                                                              \
    X(USE, "use")                                                                                  \
    X(OTHER, "other")                                                                              \
    X(DOUBT, "doubt")                                                                              \
    X(NAME, "name")                                                                                \
    X(SHORTHAND, "shorthand")

typedef enum {
#define X(symbol, name) MARK_##symbol,
    MARKS(X)
#undef X
    MARK_COUNT
} MarkKind;

static const char *const mark_names[] = {
#define X(symbol, name) name,
    MARKS(X)
#undef X
};

typedef struct {
    Span span;
    MarkKind kind;
    guint after; /* a name that it declares can be used from here on */
} Mark;

typedef struct Scope {
    struct Scope *parent;
    MarkKind kind;
    guint start;
    bool is_sealed, is_dynamic, is_opaque;
    Span callable;
    GHashTable *bindings; /* by name */
} Scope;

typedef struct {
    Variable variable;
    Scope *scope;
    guint after;
    bool is_named, is_unsafe;
} Binding;

/* What holds for the names in a piece of the text. */
typedef struct {
    guint end;
    Scope *scope;
    MarkKind role;
    guint after;
} Context;

typedef struct {
    Mention mention;
    Context context;
    Binding *declared;
} Occurrence;

struct Scopes {
    const Guide *guide;
    const Source *source;
    GArray *marks, *occurrences;
    GPtrArray *scopes, *bindings;
};

static void scope_free(gpointer scope)
{
    g_hash_table_unref(((Scope *)scope)->bindings);
    g_free(scope);
}

static void binding_free(gpointer data)
{
    Binding *binding = data;
    g_free(binding->variable.name);
    g_array_unref(binding->variable.mentions);
    g_free(binding);
}

Scopes *scopes_new(const Guide *guide, const Source *source)
{
    Scopes *scopes = g_new(Scopes, 1);
    *scopes = (Scopes){guide,
                       source,
                       array_of(Mark),
                       array_of(Occurrence),
                       g_ptr_array_new_with_free_func(scope_free),
                       g_ptr_array_new_with_free_func(binding_free)};
    return scopes;
}

void scopes_free(Scopes *scopes)
{
    g_array_unref(scopes->marks);
    g_array_unref(scopes->occurrences);
    g_ptr_array_unref(scopes->scopes);
    g_ptr_array_unref(scopes->bindings);
    g_free(scopes);
}

void scopes_note(Scopes *scopes, const Match *match)
{
    Span declaration = {0};
    match_span(match, "after", &declaration);
    for (MarkKind kind = 0; kind < MARK_COUNT; kind++) {
        Mark mark = {.kind = kind, .after = declaration.end};
        if (match_span(match, mark_names[kind], &mark.span))
            g_array_append_val(scopes->marks, mark);
    }
}

static int compare_marks(gconstpointer first, gconstpointer second)
{
    const Mark *a = first;
    const Mark *b = second;
    int order = span_compare(&a->span, &b->span);
    return order ? order : COMPARE(a->kind, b->kind);
}

static Scope *add_scope(Scopes *scopes, Scope *parent, MarkKind kind, guint start)
{
    Scope *scope = g_new(Scope, 1);
    *scope = (Scope){parent, kind, start, .bindings = g_hash_table_new(g_str_hash, g_str_equal)};
    g_ptr_array_add(scopes->scopes, scope);
    return scope;
}

/* What a parameter's default names is found before the function's own variables exist. */
static MarkKind role_within(MarkKind outer, MarkKind own)
{
    return outer == MARK_DOUBT || (outer == MARK_PARAMETER && own == MARK_USE) ? MARK_DOUBT : own;
}

/* Returns the context for what lies within the mark. */
static Context enter(Scopes *scopes, Context context, const Mark *mark)
{
    Scope *scope = context.scope;
    context.end = mark->span.end;
    if (mark->kind == MARK_CALLABLE)
        scope->callable = mark->span;
    scope->is_sealed |= mark->kind == MARK_SEALED;
    scope->is_opaque |= mark->kind == MARK_OPAQUE;
    for (Scope *each = scope; each && mark->kind == MARK_DYNAMIC; each = each->parent)
        each->is_dynamic = true;
    if (mark->kind == MARK_OUTER && scope->parent)
        context.scope = scope->parent;
    if (mark->kind >= MARK_SCOPE && mark->kind <= MARK_MEMBERS) {
        context.scope = add_scope(scopes, scope, mark->kind, mark->span.start);
        context.role = role_within(context.role, MARK_USE);
    }
    if (mark->kind >= MARK_LOCAL && mark->kind <= MARK_DOUBT) {
        context.role = role_within(context.role, mark->kind);
        context.after = mark->after;
    }
    return context;
}

static void find_occurrences(Scopes *scopes)
{
    g_autoptr(GArray) open = array_of(Context);
    Context context = {G_MAXUINT, add_scope(scopes, NULL, MARK_MEMBERS, 0), MARK_USE, 0};
    g_array_sort(scopes->marks, compare_marks);
    for (guint i = 0; i < scopes->marks->len; i++) {
        const Mark *mark = &g_array_index(scopes->marks, Mark, i);
        if (i > 0 && compare_marks(mark - 1, mark) == 0)
            continue;
        for (; context.end <= mark->span.start; g_array_set_size(open, open->len - 1))
            context = g_array_index(open, Context, open->len - 1);
        g_array_append_val(open, context);
        context = enter(scopes, context, mark);
        Occurrence occurrence = {{mark->span, mark->kind == MARK_SHORTHAND}, context, NULL};
        if (mark->kind >= MARK_NAME && context.role != MARK_OTHER)
            g_array_append_val(scopes->occurrences, occurrence);
    }
}

static char *text_at(const Scopes *scopes, Span span)
{
    return g_strndup(scopes->source->text + span.start, span.end - span.start);
}

static void declare(Scopes *scopes, Occurrence *occurrence)
{
    Context *context = &occurrence->context;
    Scope *scope = context->scope;
    while (context->role == MARK_HOISTED && scope->kind == MARK_SCOPE)
        scope = scope->parent;
    if (scope->kind == MARK_MEMBERS) {
        context->role = MARK_DOUBT;
        return;
    }
    g_autofree char *name = text_at(scopes, occurrence->mention.span);
    Binding *binding = g_hash_table_lookup(scope->bindings, name);
    if (!binding) {
        binding = g_new(Binding, 1);
        *binding = (Binding){{g_steal_pointer(&name), false, scope->start, array_of(Mention)},
                             scope,
                             .after = context->after};
        g_hash_table_insert(scope->bindings, binding->variable.name, binding);
        g_ptr_array_add(scopes->bindings, binding);
    }
    binding->variable.is_parameter |=
        context->role == MARK_NAMED || context->role == MARK_PARAMETER;
    binding->is_named |= context->role == MARK_NAMED;
    binding->is_unsafe |= context->role == MARK_FIXED;
    occurrence->declared = binding;
}

/* A name that may stand for anything keeps all variables of that name around it as they are. */
static void resolve(const Scopes *scopes, const Occurrence *occurrence)
{
    g_autofree char *name = text_at(scopes, occurrence->mention.span);
    bool is_doubtful = occurrence->context.role == MARK_DOUBT;
    for (const Scope *scope = occurrence->context.scope; scope; scope = scope->parent) {
        Binding *binding = g_hash_table_lookup(scope->bindings, name);
        is_doubtful |= binding && occurrence->declared && binding != occurrence->declared;
        if (binding && is_doubtful) {
            binding->is_unsafe = true;
        } else if (binding &&
                   (occurrence->declared || binding->after <= occurrence->mention.span.start)) {
            g_array_append_val(binding->variable.mentions, occurrence->mention);
            return;
        }
        is_doubtful |= scope->is_opaque;
    }
}

/* Where a word is a keyword only at times, the grammar may have taken a variable for one. */
static GHashTable *find_tokens(TSNode root)
{
    GHashTable *tokens = g_hash_table_new(g_str_hash, g_str_equal);
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    for (bool more = true; more;) {
        TSNode node = ts_tree_cursor_current_node(&cursor);
        if (!ts_node_is_named(node))
            g_hash_table_add(tokens, (gpointer)ts_node_type(node));
        if (ts_tree_cursor_goto_first_child(&cursor))
            continue;
        while (more && !ts_tree_cursor_goto_next_sibling(&cursor))
            more = ts_tree_cursor_goto_parent(&cursor);
    }
    ts_tree_cursor_delete(&cursor);
    return tokens;
}

static bool is_known_outside(const Scopes *scopes, const Binding *binding)
{
    g_autofree char *function = text_at(scopes, binding->scope->callable);
    return binding->is_named &&
           (binding->scope->is_sealed || g_hash_table_contains(scopes->guide->escapes, function) ||
            g_hash_table_contains(scopes->guide->keywords, binding->variable.name));
}

GPtrArray *scopes_resolve(Scopes *scopes, TSNode root)
{
    find_occurrences(scopes);
    for (guint i = 0; i < scopes->occurrences->len; i++) {
        Occurrence *occurrence = &g_array_index(scopes->occurrences, Occurrence, i);
        if (occurrence->context.role <= MARK_FIXED)
            declare(scopes, occurrence);
    }
    for (guint i = 0; i < scopes->occurrences->len; i++)
        resolve(scopes, &g_array_index(scopes->occurrences, Occurrence, i));
    g_autoptr(GHashTable) tokens = find_tokens(root);
    GPtrArray *variables = g_ptr_array_new();
    FOR_EACH (Binding, binding, scopes->bindings) {
        const char *name = binding->variable.name;
        if (!binding->is_unsafe && !binding->scope->is_dynamic &&
            !is_known_outside(scopes, binding) && !g_hash_table_contains(tokens, name) &&
            !g_regex_match(scopes->guide->unrenamed, name, 0, NULL))
            g_ptr_array_add(variables, &binding->variable);
    }
    return variables;
}
