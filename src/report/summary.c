#include "report/summary.h"

#include "base/text.h"
#include "report/mutants.h"
#include "report/worth.h"

#include <math.h>

#define FILES_SHOWN 5
#define MUTANTS_SHOWN 5
#define TESTS_SHOWN 5

char *tally_describe(const Tally *tally)
{
    GString *text = g_string_new(NULL);
    /* Pending is first among the statuses, and last in a sentence. */
    for (guint turn = 1; turn <= STATUS_COUNT; turn++) {
        Status status = turn % STATUS_COUNT;
        if (tally->of[status])
            g_string_append_printf(text, "%s%u %s", text->len ? ", " : "", tally->of[status],
                                   status_names[status]);
    }
    return g_string_free(text, FALSE);
}

/* Rounded down: 100% means that nothing survived. */
static char *percentage(const Tally *tally)
{
    guint scored = tally_detected(tally) + tally_undetected(tally);
    guint64 thousandths = scored ? 1000ULL * tally_detected(tally) / scored : 0;
    return scored ? g_strdup_printf("%u.%u%%", (guint)thousandths / 10, (guint)thousandths % 10)
                  : g_strdup("none");
}

static guint limit(const Output *out, guint terse)
{
    return out->format == FORMAT_VERBOSE ? G_MAXUINT : terse;
}

static void print_score(const Output *out, const Manifest *manifest, const Tally *tally)
{
    g_autofree char *score = percentage(tally);
    g_autofree char *counts = tally_describe(tally);
    g_autofree char *time = text_duration(manifest->seconds);
    bool is_markdown = out->format == FORMAT_MARKDOWN;
    output_print(out, COLOR_BOLD, "%sScore: %s", is_markdown ? "## " : "", score);
    output_print(out, COLOR_NONE, " (the tests noticed %u of %u mutants)\n%s%s, in %s\n",
                 tally_detected(tally), tally_detected(tally) + tally_undetected(tally),
                 is_markdown ? "\n" : "", counts, time);
    const Estimate *estimate = &manifest->estimate;
    if (estimate->population)
        output_print(out, COLOR_NONE,
                     "%sThese are a sample of %u mutants, whose score lies between %.0f%% and "
                     "%.0f%%, with 95%% confidence\n",
                     is_markdown ? "\n" : "", estimate->population, floor(100 * estimate->low),
                     ceil(100 * estimate->high));
}

typedef struct {
    const Source *source;
    Tally tally;
} FileTally;

static int compare_weakness(gconstpointer first, gconstpointer second)
{
    const FileTally *a = first;
    const FileTally *b = second;
    int order = COMPARE(tally_score(&a->tally), tally_score(&b->tally));
    return order ? order : COMPARE(tally_undetected(&b->tally), tally_undetected(&a->tally));
}

static void print_files(const Output *out, const Manifest *manifest)
{
    g_autoptr(GArray) files = g_array_new(FALSE, TRUE, sizeof(FileTally));
    g_array_set_size(files, manifest->sources->len);
    FOR_EACH (const Mutant, mutant, manifest->mutants) {
        FileTally *file = &g_array_index(files, FileTally, mutant->edits->source->index);
        file->source = mutant->edits->source;
        tally_add(&file->tally, mutant->verdict.status);
    }
    g_array_sort(files, compare_weakness);
    g_autoptr(GPtrArray) rows = table_new();
    for (guint i = 0; i < files->len && rows->len < limit(out, FILES_SHOWN); i++) {
        const FileTally *file = &g_array_index(files, FileTally, i);
        g_autofree char *score = percentage(&file->tally);
        g_autofree char *survived = g_strdup_printf("%u", file->tally.of[STATUS_SURVIVED]);
        g_autofree char *uncovered = g_strdup_printf("%u", file->tally.of[STATUS_UNCOVERED]);
        if (tally_undetected(&file->tally))
            table_add(rows, score, survived, uncovered, file->source->path, NULL);
    }
    output_heading(out, "Weakest files");
    output_table(out, (const char *[]){"score", "survived", "uncovered", "file", NULL}, rows);
}

/* The most worth a test first, from as many definitions as there are. */
static GPtrArray *first_undetected(const Manifest *manifest, const Config *config, guint count)
{
    g_autoptr(GArray) ranked = worth_rank(manifest->mutants, config);
    GPtrArray *chosen = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint turn = 0; turn < 2; turn++) {
        for (guint i = 0; i < ranked->len && chosen->len < count; i++) {
            Mutant *mutant = (Mutant *)g_array_index(ranked, Worth, i).mutant;
            if ((turn || g_hash_table_add(seen, (gpointer)mutant->definition)) &&
                g_hash_table_add(seen, mutant))
                g_ptr_array_add(chosen, mutant);
        }
    }
    return chosen;
}

static void print_undetected(const Output *out, const Manifest *manifest, const Config *config,
                             guint total)
{
    g_autoptr(GPtrArray) shown = first_undetected(manifest, config, limit(out, MUTANTS_SHOWN));
    output_heading(out, "Bugs that no test noticed");
    FOR_EACH (const Mutant, mutant, shown)
        report_mutant(out, mutant, out->format == FORMAT_VERBOSE ? DIFF_FULL : DIFF_SMALL);
    const char *quote = out->format == FORMAT_MARKDOWN ? "`" : "";
    if (shown->len < total)
        output_print(out, COLOR_NONE,
                     "%s%u more. To see all: %ssabot show mutations --status undetected%s\n",
                     *quote ? "" : "\n", total - shown->len, quote, quote);
}

static void print_left_out(const Output *out, const Manifest *manifest)
{
    g_autoptr(GPtrArray) rows = table_new();
    guint count = 0;
    for (guint i = 0; i < manifest->tests->len; i++) {
        const ListedTest *test = &g_array_index(manifest->tests, ListedTest, i);
        if (test->left_out && count++ < limit(out, TESTS_SHOWN))
            table_add(rows, test->left_out, test->name, NULL);
    }
    if (!count)
        return;
    output_heading(out, "Tests that were left out, and killed nothing");
    output_table(out, (const char *[]){"why", "test", NULL}, rows);
    if (rows->len < count)
        output_print(out, COLOR_NONE, "\n%u more. To see all: sabot show tests\n",
                     count - rows->len);
}

void report_summary(const Output *out, const Manifest *manifest, const Config *config)
{
    if (out->format == FORMAT_JSON) {
        manifest_print(manifest, out->file);
        return;
    }
    Tally tally = tally_mutants(manifest->mutants);
    print_score(out, manifest, &tally);
    print_left_out(out, manifest);
    if (tally_undetected(&tally)) {
        print_files(out, manifest);
        print_undetected(out, manifest, config, tally_undetected(&tally));
    }
}
