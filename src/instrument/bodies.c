#include "instrument/bodies.h"

#include "base/parallel.h"
#include "base/text.h"
#include "mutate/language.h"
#include "mutate/proposals.h"
#include "mutate/query.h"
#include "sandbox/system.h"

/* Above the numbers that agents give to sites of their own. */
#define USUAL_FIRST_SITE ((gsize)1 << 60)

typedef struct {
    const GPtrArray *sources;
    GHashTable *queries; /* by language */
    GPtrArray *found;    /* a GArray of Body for each source */
} Search;

static Query *query_for(const Language *language)
{
    Query *query = query_new(language->grammar);
    size_t i;
    const json_t *form;
    json_array_foreach (json_object_get(language->data, "bodies"), i, form)
        query_add(query, json_text_at(form, "query"), form);
    g_autoptr(GError) error = NULL;
    query_compile(query, language->name, &error);
    g_assert_no_error(error);
    return query;
}

static void on_match(Match *match, void *data)
{
    Body body = {match_capture(match, "body")->span, match->source, NO_BODY, 0, match->tag};
    TSNode first = ts_node_named_child(match_capture(match, "body")->node, 0);
    const char *head = json_text_at(body.form, "head");
    Span span = head && !ts_node_is_null(first) ? syntax_span(match->source, first) : (Span){0};
    g_autofree char *text = g_strndup(match->source->text + span.start, span.end - span.start);
    if (span.end && text_matches(head, text))
        body.span.start = span.end;
    if (body.span.start < body.span.end)
        g_array_append_val((GArray *)data, body);
}

static int compare_bodies(gconstpointer a, gconstpointer b)
{
    return span_compare(&((const Body *)a)->span, &((const Body *)b)->span);
}

static void search_source(void *data, guint index)
{
    const Search *search = data;
    const Source *source = search->sources->pdata[index];
    const Query *query = g_hash_table_lookup(search->queries, source->language);
    g_autoptr(TSTree) tree = query ? syntax_parse(source, source->language->grammar) : NULL;
    /* Where a file does not parse, no one can say where its functions end. */
    if (tree && !ts_node_has_error(ts_tree_root_node(tree)))
        query_run(query, source, ts_tree_root_node(tree), on_match, search->found->pdata[index]);
    g_array_sort(search->found->pdata[index], compare_bodies);
}

static void add_bodies(Bodies *bodies, const GArray *found)
{
    guint first = bodies->all->len;
    g_array_append_vals(bodies->all, found->data, found->len);
    Body *all = (Body *)bodies->all->data;
    for (guint number = first; number < bodies->all->len; number++) {
        guint parent = number > first ? number - 1 : NO_BODY;
        while (parent != NO_BODY && all[parent].span.end < all[number].span.end)
            parent = all[parent].parent;
        all[number].parent = parent;
        for (guint each = number; each != NO_BODY; each = all[each].parent)
            all[each].end = number + 1;
    }
    g_array_append_val(bodies->firsts, bodies->all->len);
}

Bodies *bodies_find(const GPtrArray *sources)
{
    g_autoptr(GHashTable) queries =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)query_free);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    FOR_EACH (const Source, source, sources) {
        g_ptr_array_add(found, array_of(Body));
        if (json_object_get(source->language->data, "bodies") &&
            !g_hash_table_contains(queries, source->language))
            g_hash_table_insert(queries, (gpointer)source->language, query_for(source->language));
    }
    parallel_for(sources->len, system_available_cores(), search_source,
                 &(Search){sources, queries, found});
    Bodies *bodies = g_new(Bodies, 1);
    *bodies = (Bodies){array_of(Body), g_array_new(FALSE, TRUE, sizeof(guint)), USUAL_FIRST_SITE};
    g_array_set_size(bodies->firsts, 1);
    FOR_EACH (const GArray, own, found)
        add_bodies(bodies, own);
    return bodies;
}

void bodies_free(Bodies *bodies)
{
    g_array_unref(bodies->all);
    g_array_unref(bodies->firsts);
    g_free(bodies);
}

Span bodies_of(const Bodies *bodies, const Source *source)
{
    return (Span){g_array_index(bodies->firsts, guint, source->number),
                  g_array_index(bodies->firsts, guint, source->number + 1)};
}

Span bodies_after(const Bodies *bodies, const Source *source, guint offset)
{
    Span rest = bodies_of(bodies, source);
    for (guint high = rest.end; rest.start < high;) {
        guint middle = (rest.start + high) / 2;
        if (bodies_at(bodies, middle)->span.start <= offset)
            rest.start = middle + 1;
        else
            high = middle;
    }
    return rest;
}

guint bodies_around(const Bodies *bodies, const Source *source, Span span)
{
    guint next = bodies_after(bodies, source, span.start).start;
    guint found = next > bodies_of(bodies, source).start ? next - 1 : NO_BODY;
    while (found != NO_BODY && bodies_at(bodies, found)->span.end < span.end)
        found = bodies_at(bodies, found)->parent;
    return found;
}
