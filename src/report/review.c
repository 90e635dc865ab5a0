#include "report/review.h"

#include "base/files.h"
#include "base/text.h"
#include "report/worth.h"

#define QUOTED_WIDTH 80

/* The best of each definition comes before the second best of any: one test often kills both. */
Review review_new(const Manifest *manifest, const Config *config)
{
    g_autoptr(GArray) worths = worth_rank(manifest->mutants, config);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) later = g_ptr_array_new();
    GPtrArray *ranked = g_ptr_array_new();
    for (guint i = 0; i < worths->len; i++) {
        Mutant *mutant = (Mutant *)g_array_index(worths, Worth, i).mutant;
        char *place = g_strdup_printf("%u %s", mutant->edits->source->index, mutant->definition);
        g_ptr_array_add(g_hash_table_add(seen, place) ? ranked : later, mutant);
    }
    g_ptr_array_extend(ranked, later, NULL, NULL);
    return (Review){manifest, config, tally_mutants(manifest->mutants), ranked};
}

void review_clear(Review *review)
{
    g_clear_pointer(&review->ranked, g_ptr_array_unref);
}

char *review_path(const Review *review, const Source *source)
{
    return path_join(review->manifest->folder ? review->manifest->folder : "", source->path);
}

char *review_sentence(const Mutant *mutant)
{
    const Edit *edit = mutant->edits;
    g_autofree char *before = text_one_line(edit->source->text + edit->start,
                                            MIN(edit->end - edit->start, 1024), QUOTED_WIDTH);
    g_autofree char *after = text_one_line(edit->replacement, -1, QUOTED_WIDTH);
    g_autofree char *change = !*after   ? g_strdup_printf("`%s` is removed", before)
                              : *before ? g_strdup_printf("`%s` becomes `%s`", before, after)
                                        : g_strdup_printf("`%s` is added", after);
    g_autofree char *more = mutant->edit_count > 1
                                ? g_strdup_printf(", with %u more edit%s", mutant->edit_count - 1,
                                                  plural(mutant->edit_count - 1))
                                : NULL;
    return g_strconcat(mutant->verdict.status == STATUS_UNCOVERED
                           ? "No test runs this code, so none fails when "
                           : "No test fails when ",
                       change, more, NULL);
}
