#include "report/summary.h"

#include "base/text.h"
#include "report/mutants.h"

#include <math.h>

/* How many files, mutants and tests are listed. */
#define ON_A_SCREEN 5
#define IN_A_COMMENT 25
/* GitHub takes 65,536 bytes. */
#define COMMENT_BYTES 60000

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

char *tally_percentage(const Tally *tally)
{
    guint scored = tally_detected(tally) + tally_undetected(tally);
    guint64 thousandths = scored ? 1000ULL * tally_detected(tally) / scored : 0;
    return scored ? g_strdup_printf("%u.%u%%", (guint)thousandths / 10, (guint)thousandths % 10)
                  : g_strdup("none");
}

static void print_score(const Output *out, const Manifest *manifest, const Tally *tally)
{
    g_autofree char *score = tally_percentage(tally);
    g_autofree char *counts = tally_describe(tally);
    g_autofree char *time = text_duration(manifest->seconds);
    bool is_markdown = out->format == FORMAT_MARKDOWN;
    guint reused = 0;
    FOR_EACH (const Mutant, mutant, manifest->mutants)
        reused += mutant->is_reused;
    g_autofree char *note = reused ? g_strdup_printf(" (%u reused)", reused) : g_strdup("");
    if (!tally->total) {
        output_print(out, COLOR_BOLD, "%sScore: none (there is nothing to mutate)\n",
                     is_markdown ? "## " : "");
        return;
    }
    output_print(out, COLOR_BOLD, "%sScore: %s", is_markdown ? "## " : "", score);
    output_print(out, COLOR_NONE, " (the tests noticed %u of %u mutants)\n%s%s, in %s%s\n",
                 tally_detected(tally), tally_detected(tally) + tally_undetected(tally),
                 is_markdown ? "\n" : "", counts, time, note);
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

static void print_files(const Output *out, const Manifest *manifest, guint most)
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
    for (guint i = 0; i < files->len && rows->len < most; i++) {
        const FileTally *file = &g_array_index(files, FileTally, i);
        g_autofree char *score = tally_percentage(&file->tally);
        g_autofree char *survived = g_strdup_printf("%u", file->tally.of[STATUS_SURVIVED]);
        g_autofree char *uncovered = g_strdup_printf("%u", file->tally.of[STATUS_UNCOVERED]);
        if (tally_undetected(&file->tally))
            table_add(rows, score, survived, uncovered, file->source->path, NULL);
    }
    output_heading(out, "Weakest files");
    output_table(out, (const char *[]){"score", "survived", "uncovered", "file", NULL}, rows);
}

static void print_undetected(const Output *out, const GPtrArray *ranked, guint most)
{
    guint shown = MIN(most, ranked->len);
    output_heading(out, "Bugs that no test noticed");
    for (guint i = 0; i < shown; i++)
        report_mutant(out, ranked->pdata[i],
                      out->format == FORMAT_VERBOSE ? DIFF_FULL : DIFF_SMALL);
    const char *quote = out->format == FORMAT_MARKDOWN ? "`" : "";
    if (shown < ranked->len)
        output_print(out, COLOR_NONE,
                     "%s%u more. To see all: %ssabot show mutations --status undetected%s\n",
                     *quote ? "" : "\n", ranked->len - shown, quote, quote);
}

static void print_left_out(const Output *out, const Manifest *manifest, guint most)
{
    g_autoptr(GPtrArray) rows = table_new();
    guint count = 0;
    for (guint i = 0; i < manifest->tests->len; i++) {
        const ListedTest *test = &g_array_index(manifest->tests, ListedTest, i);
        if (test->left_out && count++ < most)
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

static void print_all(const Output *out, const Review *review, guint most)
{
    print_score(out, review->manifest, &review->tally);
    print_left_out(out, review->manifest, most);
    if (review->ranked->len) {
        print_files(out, review->manifest, most);
        print_undetected(out, review->ranked, most);
    }
}

void report_summary(const Output *out, const Review *review)
{
    if (out->format == FORMAT_JSON)
        manifest_print(review->manifest, out->file);
    else
        print_all(out, review, out->format == FORMAT_VERBOSE ? G_MAXUINT : ON_A_SCREEN);
}

void report_for_comment(const Review *review, FILE *file)
{
    for (guint most = IN_A_COMMENT;; most /= 2) {
        g_autofree char *text = NULL;
        size_t size;
        Output out = {open_memstream(&text, &size), FORMAT_MARKDOWN, false};
        print_all(&out, review, most);
        fclose(out.file);
        if (size <= COMMENT_BYTES || !most) {
            fputs(text, file);
            return;
        }
    }
}
