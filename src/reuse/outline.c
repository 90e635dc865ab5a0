#include "reuse/outline.h"

#include "base/digest.h"
#include "base/text.h"
#include "mutate/language.h"
#include "mutate/proposals.h"
#include "mutate/query.h"
#include "source/glob.h"

#define PIECE_DIGEST_LENGTH 16
#define ANCHOR_LENGTH 8

static json_t *finish(Digest *digest)
{
    g_autofree char *text = digest_text(digest, PIECE_DIGEST_LENGTH);
    return json_string(text);
}

/* The numbers of the bodies within one, or within the file. */
static Span inner_of(const Bodies *bodies, const Source *source, guint number)
{
    return number == NO_BODY ? bodies_of(bodies, source)
                             : (Span){number + 1, bodies_at(bodies, number)->end};
}

/* Python's `yield` changes what a call does even if the body never runs. */
static bool shows_outside(const Body *body)
{
    const char *word = json_text_at(body->form, "shows");
    return word && g_strstr_len(body->source->text + body->span.start,
                                body->span.end - body->span.start, word);
}

/* Names the bodies within it too. */
static json_t *digest_own_text(const Bodies *bodies, const Source *source, guint number,
                               GPtrArray *names)
{
    Span span = number == NO_BODY ? (Span){0, source->length} : bodies_at(bodies, number)->span;
    const char *name = number == NO_BODY ? source->path : names->pdata[number];
    Span inner = inner_of(bodies, source, number);
    g_autoptr(Digest) digest = digest_new();
    for (guint each = inner.start, nth = 0; each < inner.end; each = bodies_at(bodies, each)->end) {
        const Body *body = bodies_at(bodies, each);
        digest_add_part(digest, source->text + span.start, body->span.start - span.start);
        digest_add(digest, shows_outside(body) ? "shows" : "");
        span.start = body->span.end;
        names->pdata[each] = g_strdup_printf("%s#%u", name, nth++);
    }
    digest_add_part(digest, source->text + span.start, span.end - span.start);
    return finish(digest);
}

json_t *outline_source(const Bodies *bodies, const Source *source, GPtrArray *names)
{
    json_t *frame = digest_own_text(bodies, source, NO_BODY, names);
    json_t *pieces = json_object();
    Span own = bodies_of(bodies, source);
    for (guint number = own.start; number < own.end; number++)
        json_object_set_new(pieces, names->pdata[number],
                            digest_own_text(bodies, source, number, names));
    return json_pack("{so so}", "frame", frame, "pieces", pieces);
}

char *outline_anchor(const Bodies *bodies, const Mutant *mutant)
{
    g_autoptr(Digest) digest = digest_new();
    for (const Edit *edit = mutant->edits; edit < mutant->edits + mutant->edit_count; edit++) {
        guint number = bodies_around(bodies, edit->source, (Span){edit->start, edit->end});
        guint from = number == NO_BODY ? 0 : bodies_at(bodies, number)->span.start;
        guint passed = 0;
        /* A body is counted among those before it at each level, and the edit from the last. */
        for (guint level = number;; level = bodies_at(bodies, level)->parent) {
            Span inner = inner_of(bodies, edit->source, level);
            for (guint each = inner.start;
                 each < inner.end && bodies_at(bodies, each)->span.end <= edit->start;
                 each = bodies_at(bodies, each)->end, passed++)
                from = MAX(from, bodies_at(bodies, each)->span.end);
            passed *= 1000;
            if (level == NO_BODY)
                break;
        }
        g_autofree char *place = g_strdup_printf("%u %u", passed, edit->start - from);
        digest_add(digest, place);
        digest_add(digest, edit->replacement);
    }
    return digest_text(digest, ANCHOR_LENGTH);
}

typedef struct {
    Span span;
    const char *home; /* interned */
} Cut;

typedef struct {
    GHashTable *homes;
    GArray *cuts;
} Cutting;

static void on_test(Match *match, void *data)
{
    Cutting *cutting = data;
    Span name = match_capture(match, "name")->span;
    g_autofree char *home = g_strndup(match->source->text + name.start, name.end - name.start);
    Cut cut = {match_capture(match, "test")->span, g_intern_string(home)};
    /* So that the frame stays as it is when a test is added. */
    while (cut.span.start && g_ascii_isspace(match->source->text[cut.span.start - 1]))
        cut.span.start--;
    if (g_hash_table_contains(cutting->homes, cut.home))
        g_array_append_val(cutting->cuts, cut);
}

static json_t *outline_by_query(const Source *source, const Query *query, GHashTable *homes)
{
    g_autoptr(TSTree) tree = syntax_parse(source, source->language->grammar);
    g_autoptr(GArray) cuts = array_of(Cut);
    if (!ts_node_has_error(ts_tree_root_node(tree)))
        query_run(query, source, ts_tree_root_node(tree), on_test, &(Cutting){homes, cuts});
    g_array_sort(cuts, span_compare);
    g_autoptr(GString) frame = g_string_new(NULL);
    json_t *pieces = json_object();
    guint copied = 0;
    for (guint i = 0; i < cuts->len; i++) {
        const Cut *cut = &g_array_index(cuts, Cut, i);
        if (cut->span.start < copied)
            continue;
        g_string_append_len(frame, source->text + copied, cut->span.start - copied);
        copied = cut->span.end;
        const char *text = source->text + cut->span.start;
        text += strspn(text, "\r\n");
        g_autofree char *place = g_strdup_printf("%zu", frame->len);
        g_autoptr(Digest) digest = digest_new();
        digest_add(digest, json_text_at(pieces, cut->home));
        digest_add(digest, place);
        digest_add_part(digest, text, source->text + copied - text);
        json_object_set_new(pieces, cut->home, finish(digest));
    }
    g_autoptr(Digest) digest = digest_new();
    digest_add(digest, g_strchomp(g_string_append(frame, source->text + copied)->str));
    return json_pack("{so so}", "frame", finish(digest), "pieces", pieces);
}

/* A test that other code names may run as a part of any test. */
static void drop_named_homes(GHashTable *homes, const Source *source, const char *pattern)
{
    g_autoptr(GRegex) use = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(use, source->text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 0);
        GQuark known = g_quark_try_string(word);
        if (known)
            g_hash_table_remove(homes, g_quark_to_string(known));
    }
}

static const json_t *rule_for(const Language *language)
{
    return language ? json_object_get(language->data, "test_pieces") : NULL;
}

static GPtrArray *read_test_files(const char *root, const GPtrArray *paths, GHashTable *homes)
{
    GPtrArray *files = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    FOR_EACH (const char, path, paths) {
        const Language *language = language_of_file(path);
        bool may_hold_tests =
            json_text_at(rule_for(language), "query")
                ? language_is_test(language, path)
                : rule_for(language) && g_hash_table_contains(homes, g_intern_string(path));
        Source *source = may_hold_tests ? source_read(root, path, language->encodings, NULL) : NULL;
        if (!source)
            continue;
        source->language = language;
        g_ptr_array_add(files, source);
    }
    return files;
}

/* NULL if other files can use something of it. */
static json_t *outline_whole(const Source *source)
{
    const char *sharing = json_text_at(rule_for(source->language), "unless");
    return text_matches(sharing, source->text)
               ? NULL
               : json_pack("{ss s{ss}}", "frame", "", "pieces", source->path, source->hash);
}

void outline_tests(json_t *outlines, const char *root, const GPtrArray *paths, GHashTable *homes)
{
    g_autoptr(GPtrArray) files = read_test_files(root, paths, homes);
    g_autoptr(GHashTable) queries =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)query_free);
    FOR_EACH (const Source, source, files) {
        const json_t *rule = rule_for(source->language);
        if (!json_text_at(rule, "query"))
            continue;
        drop_named_homes(homes, source, json_text_at(rule, "use"));
        if (g_hash_table_contains(queries, source->language))
            continue;
        Query *query = query_new(source->language->grammar);
        g_autoptr(GError) error = NULL;
        query_add(query, json_text_at(rule, "query"), rule);
        query_compile(query, source->language->name, &error);
        g_assert_no_error(error);
        g_hash_table_insert(queries, (gpointer)source->language, query);
    }
    FOR_EACH (const Source, source, files) {
        const Query *query = g_hash_table_lookup(queries, source->language);
        g_autoptr(json_t) outline =
            query ? outline_by_query(source, query, homes) : outline_whole(source);
        if (outline && !json_object_get(outlines, source->path))
            json_object_set(outlines, source->path, outline);
    }
}
