#include "report/review.h"

#include "base/digest.h"
#include "base/files.h"
#include "base/text.h"
#include "report/worth.h"
#include "store/folder.h"

#define QUOTED_WIDTH 80
#define RANKING_NAME STORE_FOLDER "/runs/ranking"

/* The best of each definition comes before the second best of any: one test often kills both. */
static GPtrArray *rank(const Manifest *manifest, const Config *config)
{
    g_autoptr(GArray) worths = worth_rank(manifest->mutants, config);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) later = g_ptr_array_new();
    GPtrArray *ranked = g_ptr_array_new();
    for (guint i = 0; i < worths->len; i++) {
        Mutant *mutant = (Mutant *)g_array_index(worths, Worth, i).mutant;
        char *place = g_strdup_printf("%u %s", mutant->edits->source->index, mutant->definition);
        g_ptr_array_add(g_hash_table_add(seen, place) && !mutant->opinion.is_equivalent ? ranked
                                                                                        : later,
                        mutant);
    }
    g_ptr_array_extend(ranked, later, NULL, NULL);
    return ranked;
}

static char *describe_subject(const Manifest *manifest, const Config *config)
{
    g_autoptr(Digest) digest = digest_new();
    digest_add_json(digest, config->values[OPTION_FIND_FACTORS]);
    FOR_EACH (const Mutant, mutant, manifest->mutants) {
        if (!status_is_undetected(mutant->verdict.status))
            continue;
        digest_add(digest, mutant->id);
        digest_add(digest, mutant->edits->source->hash);
        digest_add(digest, mutant->opinion.is_equivalent ? "equivalent" : NULL);
    }
    return digest_text(digest, DIGEST_LENGTH);
}

/* The file has its subject, and then an id a line. */
static GPtrArray *read_ranking(const char *path, const char *subject, const Review *review)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL) || !g_str_has_prefix(text, subject))
        return NULL;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GHashTable) by_id = mutants_by_id(review->manifest->mutants);
    g_autoptr(GPtrArray) ranked = g_ptr_array_new();
    FOR_EACH_STRING (id, lines) {
        if (g_hash_table_contains(by_id, id))
            g_ptr_array_add(ranked, g_hash_table_lookup(by_id, id));
    }
    return ranked->len == tally_undetected(&review->tally) ? g_steal_pointer(&ranked) : NULL;
}

/* Ranking asks git, which takes longer than all else in a run where nothing has changed. So the
 * last one is kept, where there is a folder for it. */
Review review_new(const Manifest *manifest, const Config *config)
{
    Review review = {manifest, config, tally_mutants(manifest->mutants), NULL};
    g_autofree char *path = path_join(config->root, RANKING_NAME);
    g_autofree char *subject = describe_subject(manifest, config);
    review.ranked = read_ranking(path, subject, &review);
    if (review.ranked)
        return review;
    review.ranked = rank(manifest, config);
    g_autoptr(GString) text = g_string_new(subject);
    FOR_EACH (const Mutant, mutant, review.ranked)
        g_string_append_printf(text, "\n%s", mutant->id);
    g_file_set_contents_full(path, text->str, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL);
    return review;
}

void review_clear(Review *review)
{
    g_clear_pointer(&review->ranked, g_ptr_array_unref);
}

char *review_path(const Review *review, const Source *source)
{
    return path_join(review->manifest->folder ? review->manifest->folder : "", source->path);
}

const Wording *review_wording(const Mutant *mutant)
{
    static const Wording of_mutant = {
        "Undetected mutant", "The tests pass with this bug in the code.",
        "Add a test that fails on this edit, or mark the line with `sabot: skip`."};
    static const Wording of_variant = {
        "Noticed variant", "This edit keeps behaviour, but the build, a test or a tool notices it.",
        "Make what has noticed it rest on behaviour, and not on spelling."};
    return mutant_is_variant(mutant) ? &of_variant : &of_mutant;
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
    if (mutant_is_variant(mutant))
        return g_strconcat("This ", mutant->verdict.reason, ", though it keeps behaviour: ", change,
                           more, NULL);
    return g_strconcat(mutant->verdict.status == STATUS_UNCOVERED
                           ? "No test runs this code, so none fails when "
                           : "No test fails when ",
                       change, more, NULL);
}
