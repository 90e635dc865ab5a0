/* One page that works offline: the files under web/, and the run as data. web/types.d.ts describes
 * that. */
#include "report/html.h"

#include "base/embedded.h"
#include "base/parallel.h"
#include "report/highlight.h"
#include "report/ratings.h"
#include "report/reporter.h"
#include "sandbox/system.h"

#define REACHING_SHOWN 20

static const char *const scripts[] = {
    "web/dom.js", "web/run.js",   "web/rows.js",    "web/source.js", "web/mutants.js",
    "web/map.js", "web/tests.js", "web/history.js", "web/live.js",   "web/main.js",
    NULL};

/* Takes `value`. Without a `<`, nothing in it can end its element. */
static char *to_inert_text(json_t *value)
{
    g_autoptr(json_t) taken = value;
    g_autofree char *text =
        json_dumps(taken, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(6));
    g_auto(GStrv) parts = g_strsplit(text, "<", -1);
    return g_strjoinv("\\u003c", parts);
}

static void print_data(FILE *out, const char *before, json_t *value)
{
    g_autofree char *text = to_inert_text(value);
    fprintf(out, "%s%s", before, text);
}

typedef struct {
    const GPtrArray *sources;
    GPtrArray *texts;
} Files;

static void describe_file(void *data, guint index)
{
    const Files *files = data;
    const Source *source = files->sources->pdata[index];
    files->texts->pdata[index] = to_inert_text(json_pack(
        "{ss ss so}", "path", source->path, "text", source->text, "tokens", highlight(source)));
}

static void print_files(FILE *out, const Manifest *manifest)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(texts, (int)manifest->sources->len);
    parallel_for(texts->len, system_available_cores(), describe_file,
                 &(Files){manifest->sources, texts});
    for (guint i = 0; i < texts->len; i++)
        fprintf(out, "%s\n%s", i ? "," : "", (char *)texts->pdata[i]);
}

/* Numbers the keys of `places` as they come, and returns this one's number. */
static guint place_of(GHashTable *places, GPtrArray *order, const void *key)
{
    if (!g_hash_table_contains(places, key)) {
        g_hash_table_insert(places, (gpointer)key, GUINT_TO_POINTER(order->len));
        g_ptr_array_add(order, (gpointer)key);
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
}

typedef struct {
    GHashTable *places;
    GPtrArray *words, *reaches;
} Tables;

/* `word` is static or interned, or NULL. */
static json_t *word_of(Tables *tables, const char *word)
{
    return json_integer(place_of(tables->places, tables->words, word ? word : ""));
}

static json_t *describe_mutant(Tables *tables, const Mutant *mutant, guint rank)
{
    json_t *edits = json_array();
    for (const Edit *edit = mutant->edits; edit < mutant->edits + mutant->edit_count; edit++)
        json_array_append_new(edits, json_pack("[iiis]", edit->source->index,
                                               source_utf16_offset(edit->source, edit->start),
                                               source_utf16_offset(edit->source, edit->end),
                                               edit->replacement));
    g_autoptr(GPtrArray) names = mutant_killers(mutant);
    json_t *killers = json_array();
    FOR_EACH (const char, name, names)
        json_array_append_new(killers, word_of(tables, name));
    return json_pack(
        "[s#oooooooiio*]", mutant->id, PAGE_ID_LENGTH, edits,
        word_of(tables, status_names[mutant->verdict.status]),
        word_of(tables, mutant->verdict.reason), word_of(tables, mutant->op->name),
        word_of(tables, mutant->op->category), word_of(tables, mutant->definition), killers,
        mutant->reach ? (int)place_of(tables->places, tables->reaches, mutant->reach) : -1, rank,
        opinion_to_json(mutant->opinion));
}

static void print_mutants(FILE *out, const Review *review)
{
    g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_autoptr(GPtrArray) reaches = g_ptr_array_new();
    for (guint i = 0; i < review->ranked->len; i++)
        g_hash_table_insert(ranks, review->ranked->pdata[i], GUINT_TO_POINTER(i + 1));
    const GPtrArray *mutants = review->manifest->mutants;
    for (guint i = 0; i < mutants->len; i++)
        print_data(
            out, i ? ",\n" : "\n",
            describe_mutant(&(Tables){places, words, reaches}, mutants->pdata[i],
                            GPOINTER_TO_UINT(g_hash_table_lookup(ranks, mutants->pdata[i]))));
    fputs("],\"words\":[", out);
    for (guint i = 0; i < words->len; i++)
        print_data(out, i ? "," : "", json_string(words->pdata[i]));
    fputs("],\"reaches\":[", out);
    for (guint i = 0; i < reaches->len; i++) {
        const GArray *reach = reaches->pdata[i];
        fprintf(out, "%s[%u", i ? "," : "", reach->len);
        for (guint nth = 0; nth < MIN(reach->len, REACHING_SHOWN); nth++)
            fprintf(out, ",%u", g_array_index(reach, guint, nth));
        fputc(']', out);
    }
}

static void print_tests(FILE *out, const Manifest *manifest)
{
    g_autoptr(GArray) ratings = ratings_of(manifest);
    for (guint i = 0; i < ratings->len; i++) {
        const ListedTest *test = &g_array_index(manifest->tests, ListedTest, i);
        const Rating *rating = &g_array_index(ratings, Rating, i);
        print_data(out, i ? ",\n" : "\n",
                   json_pack("[siibs?]", test->name, rating->kills, rating->reached,
                             rating->kills_nothing, test->left_out));
    }
}

static char *join_scripts(void)
{
    GString *script = g_string_new("\"use strict\";\n");
    FOR_EACH_STRING (path, scripts)
        g_string_append(script, embedded_text(path));
    return g_string_free(script, FALSE);
}

void html_print_head(FILE *out, const char *allowed)
{
    fprintf(
        out,
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; %s\">\n"
        "<meta name=\"viewport\" content=\"width=device-width\">\n<title>sabot</title>\n<style>\n%s</style>\n",
        allowed, embedded_text("web/report.css"));
}

void html_print(FILE *out, const void *data)
{
    const Page *page = data;
    const Review *review = page->review;
    g_autofree char *script = join_scripts();
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 bytes[32];
    g_checksum_update(checksum, (const guchar *)script, -1);
    g_checksum_get_digest(checksum, bytes, &(gsize){sizeof bytes});
    g_autofree char *hash = g_base64_encode(bytes, sizeof bytes);
    g_autofree char *allowed = g_strdup_printf("script-src 'sha256-%s'%s", hash,
                                               page->served ? "; connect-src 'self'" : "");
    html_print_head(out, allowed);
    fputs(embedded_text("web/body.html"), out);
    print_data(out, "<script id=\"run\" type=\"application/json\">{\"summary\":",
               manifest_summary(review->manifest));
    if (page->served)
        print_data(out, ",\"served\":", json_incref(page->served));
    fputs(",\"files\":[", out);
    print_files(out, review->manifest);
    fputs("],\"mutants\":[", out);
    print_mutants(out, review);
    fputs("],\"tests\":[", out);
    print_tests(out, review->manifest);
    fprintf(out, "]}</script>\n<script>%s</script>\n</html>\n", script);
}

static void print(const Review *review, FILE *out)
{
    html_print(out, &(Page){review, NULL});
}

const Reporter html_reporter = {"html", "report.html", print};
