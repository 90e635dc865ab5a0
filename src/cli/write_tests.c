#include "base/files.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "cli/conclusion.h"
#include "cli/lookup.h"
#include "llm/writer.h"
#include "store/folder.h"

#define PATCH_NAME "reports/tests.patch"

static const char *outcome_of(const Attempt *attempt)
{
    return attempt->has_own_test                                 ? "written"
           : status_is_detected(attempt->mutant->verdict.status) ? "killed by another test"
           : attempt->attempts                                   ? "failed"
                                                                 : "not tried";
}

static json_t *writing_to_json(const Writing *writing, const char *patch)
{
    json_t *items = json_array();
    for (guint i = 0; i < writing->attempts->len; i++) {
        const Attempt *attempt = &g_array_index(writing->attempts, Attempt, i);
        json_array_append_new(
            items, json_pack("{so ss si ss?}", "mutant", mutant_to_json(attempt->mutant), "outcome",
                             outcome_of(attempt), "attempts", attempt->attempts, "flaw",
                             attempt->has_own_test ? NULL : attempt->flaw));
    }
    g_autofree char *valid = g_utf8_make_valid(patch, -1);
    return json_pack("{so ss}", "survivors", items, "patch", valid);
}

/* What comes before a patch is passed over by the programs that apply one. */
static void print_writing(const Output *out, const Writing *writing, const char *patch)
{
    if (out->format == FORMAT_JSON) {
        output_json(out, writing_to_json(writing, patch));
        return;
    }
    g_autoptr(GPtrArray) rows = table_new();
    for (guint i = 0; i < writing->attempts->len; i++) {
        const Attempt *attempt = &g_array_index(writing->attempts, Attempt, i);
        g_autofree char *id = g_strndup(attempt->mutant->id, SHORT_ID_LENGTH);
        g_autofree char *place = mutant_location(attempt->mutant);
        const char *killer = attempt->mutant->verdict.killed_by;
        table_add(rows, id, place, outcome_of(attempt), killer ? killer : "", NULL);
    }
    output_table(out, (const char *[]){"survivor", "place", "test", "killed by", NULL}, rows);
    fputc('\n', out->file);
    if (*patch)
        output_block(out, "diff", patch);
}

static void print_patch(FILE *out, const void *patch)
{
    fputs(patch, out);
}

static bool hand_over(Invocation *invocation, const Writing *writing, bool writes, GError **error)
{
    g_autofree char *patch = drafts_patch(writing->drafts, error);
    g_autofree char *path =
        patch ? store_path_for_writing(invocation->config->root, PATCH_NAME, error) : NULL;
    if (!path || !file_replace(path, print_patch, patch, error))
        return false;
    progress_end(&invocation->progress);
    print_writing(&invocation->out, writing, patch);
    fflush(stdout);
    if (writes && !drafts_write(writing->drafts, error))
        return false;
    if (*patch)
        fputs(writes ? "\nThe tests are in your files now.\n"
                     : "\nTo take them: git apply " STORE_FOLDER "/" PATCH_NAME ", or --write\n",
              stderr);
    return true;
}

static bool write_tests(Invocation *invocation, GError **error)
{
    gboolean writes = FALSE;
    const GOptionEntry own[] = {
        {"write", 0, 0, G_OPTION_ARG_NONE, &writes, "Add the tests to your own files", NULL},
        {0},
    };
    if (!invocation_parse(invocation, own, error))
        return false;
    g_autoptr(Model) model = model_require(invocation->config, &invocation->events, error);
    g_autoptr(Project) project = NULL;
    g_autoptr(GPtrArray) mutants = model ? lookup_survivors(invocation, &project, error) : NULL;
    g_auto(Writing) writing = {0};
    if (!mutants || !interrupt_catch_signals(error))
        return false;
    bool finished = writer_run(model, project, mutants, &writing, error);
    return hand_over(invocation, &writing, writes && interrupt_check(NULL),
                     finished ? error : NULL) &&
           finished;
}

const Command write_tests_command = {
    "write-tests", "[ID...]", "Have a model write tests that kill the top survivors, or these",
    write_tests};
