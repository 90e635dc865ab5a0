#include "base/files.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "cli/conclusion.h"
#include "report/variants.h"
#include "store/apply.h"

#define USUAL_LINES 50
#define NOT_GIVEN G_MININT

typedef struct {
    GStrv operations;
    char *glob, *json_path, *tool;
    gboolean takes_tests, keeps, fails_on_build, fails_on_notice, is_all, only_lists, runs_tests;
    int limit, place, lines, sample;
    gint64 seed;
} Flags;

static void flags_clear(Flags *flags)
{
    g_strfreev(flags->operations);
    g_free(flags->glob);
    g_free(flags->json_path);
    g_free(flags->tool);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

static bool parse(Invocation *invocation, Flags *flags, GError **error)
{
    const GOptionEntry own[] = {
        {"repo", 0, 0, G_OPTION_ARG_FILENAME, &invocation->folder, "Work in this project", "DIR"},
        {"operation", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->operations,
         "rename-local, rename-param, flip-if, double-negate-if or insert-comment", "A,B"},
        {"file-glob", 0, 0, G_OPTION_ARG_FILENAME, &flags->glob, "Edit only such files", "GLOB"},
        {"include-tests", 0, 0, G_OPTION_ARG_NONE, &flags->takes_tests, "Edit tests too", NULL},
        {"limit", 0, 0, G_OPTION_ARG_INT, &flags->limit, "Look into so many files for the one edit",
         "N"},
        {"pick-index", 0, 0, G_OPTION_ARG_INT, &flags->place, "Which candidate of its file, from 0",
         "N"},
        {"random-seed", 0, 0, G_OPTION_ARG_INT64, &flags->seed, "Pick it, or the sample, by this",
         "N"},
        {"all", 0, 0, G_OPTION_ARG_NONE, &flags->is_all, "Try every variant", NULL},
        {"sample", 0, 0, G_OPTION_ARG_INT, &flags->sample, "Try so many variants", "N"},
        {"list", 0, 0, G_OPTION_ARG_NONE, &flags->only_lists, "Show them, and run nothing", NULL},
        {"test", 0, 0, G_OPTION_ARG_NONE, &flags->runs_tests, "Run the tests too", NULL},
        {"compare", 0, 0, G_OPTION_ARG_FILENAME, &flags->tool,
         "Show how this command's output differs on a variant", "CMD"},
        {"keep-mutation", 0, 0, G_OPTION_ARG_NONE, &flags->keeps,
         "Make the one edit in your own file", NULL},
        {"fail-on-build", 0, 0, G_OPTION_ARG_NONE, &flags->fails_on_build,
         "Exit 1 if a variant breaks the build", NULL},
        {"fail-on-notice", 0, 0, G_OPTION_ARG_NONE, &flags->fails_on_notice,
         "Exit 1 if the build, the tests or the command notice a variant", NULL},
        {"json-out", 0, 0, G_OPTION_ARG_FILENAME, &flags->json_path, "Write the result here too",
         "FILE"},
        {"diagnostics-lines", 0, 0, G_OPTION_ARG_INT, &flags->lines,
         "Keep so many lines of each output (50)", "N"},
        {0},
    };
    invocation->progress.only_counts = true;
    if (!invocation_parse(invocation, own, error))
        return false;
    if (flags->limit < 0 || flags->lines < 0 || flags->sample < 0)
        return fail(error, FAULT_USAGE, "--limit, --sample and --diagnostics-lines take a count");
    return !flags->tool || g_utf8_validate(flags->tool, -1, NULL) ||
           fail(error, FAULT_USAGE, "--compare is not UTF-8 text");
}

/* The kinds in a file of settings are for `sabot run`. */
static bool check_reports(const Config *config, GError **error)
{
    g_auto(GStrv) kinds = config_list(config, OPTION_REPORTS);
    FOR_EACH_STRING (kind, config_is_from_flag(config, OPTION_REPORTS) ? kinds : NULL) {
        if (!g_strv_contains((const char *[]){"sarif", "github", "none", NULL}, kind))
            return fail(error, FAULT_USAGE,
                        "variants have no %s report. There are sarif and github, --json-out, and "
                        "--format markdown",
                        kind);
    }
    return true;
}

static bool write_reports(Invocation *invocation, const MorphReport *report, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    bool is_written = !config_is_from_flag(invocation->config, OPTION_REPORTS) ||
                      report_variants_to_files(report, invocation_log(invocation), paths, error);
    name_reports(invocation, paths);
    return is_written;
}

static bool read_operations(const Flags *flags, Wish *wish, GError **error)
{
    g_autofree char *all = flags->operations ? g_strjoinv(",", flags->operations) : g_strdup("");
    g_auto(GStrv) names = g_strsplit(all, ",", -1);
    FOR_EACH_STRING (name, names) {
        int operation = text_choose("operation", name, operation_names, error);
        if (operation < 0)
            return false;
        wish->operations |= 1U << operation;
    }
    if (!wish->operations)
        wish->operations =
            wish->is_single ? 1U << OPERATION_RENAME_LOCAL : (1U << OPERATION_COUNT) - 1;
    return !wish->is_single || !(wish->operations & (wish->operations - 1)) ||
           fail(error, FAULT_USAGE, "several operations need --all or --sample");
}

static bool read_wish(const Flags *flags, const Config *config, Wish *wish, GError **error)
{
    guint sample = flags->sample ? flags->sample : config_integer(config, OPTION_MAX_MUTANTS);
    *wish = (Wish){.takes_tests = flags->takes_tests || flags->glob,
                   .is_single = !flags->is_all && !flags->sample,
                   .most_files = flags->limit,
                   .place = MAX(flags->place, 0),
                   .is_random = flags->place == NOT_GIVEN && flags->seed != NOT_GIVEN,
                   .sample = sample,
                   .seed = flags->seed == NOT_GIVEN ? config_integer(config, OPTION_SEED)
                                                    : flags->seed};
    if (!wish->is_single && (flags->keeps || flags->limit || flags->place != NOT_GIVEN))
        return fail(error, FAULT_USAGE,
                    "--keep-mutation, --limit and --pick-index are for one edit, and do not go "
                    "with --all or --sample");
    return read_operations(flags, wish, error) && check_reports(config, error);
}

static void print_json(FILE *file, const void *report)
{
    output_json(&(Output){.file = file}, morph_report_to_json(report));
}

static bool check_gates(const Flags *flags, const GPtrArray *variants, GError **error)
{
    FOR_EACH (const Variant, variant, variants) {
        if (flags->fails_on_build && variant->effect == EFFECT_BUILD)
            return fail(error, FAULT_GATE, "an edit that keeps behaviour broke the build");
        if (flags->fails_on_notice && effect_is_noticed(variant->effect))
            return fail(error, FAULT_GATE, "an edit that keeps behaviour was noticed");
    }
    return true;
}

static bool keep(const Morph *morph, GError **error)
{
    const Mutant *mutant = ((const Variant *)morph->variants->pdata[0])->mutant;
    const char *root = morph->project->config->root;
    if (!source_is_current(mutant->edits->source, root))
        return fail(error, FAULT_INTERNAL, "%s has changed meanwhile, and is left as it is",
                    mutant->edits->source->path);
    if (!apply_mutant(root, mutant, error))
        return false;
    fflush(stdout);
    fprintf(stderr, "Kept. To take it back: sabot apply --undo %.*s\n", SHORT_ID_LENGTH,
            mutant->id);
    return true;
}

/* `start` is the folder from which the user has named the file for the result. */
static bool try_and_report(Invocation *invocation, const Flags *flags, const char *start,
                           Morph *morph, const MorphReport *report, GError **error)
{
    bool finished = interrupt_catch_signals(error) &&
                    morph_try(morph, (Checks){flags->runs_tests, flags->tool}, error);
    progress_end(&invocation->progress);
    if (invocation->out.format == FORMAT_JSON || finished ||
        variants_count(morph->variants, EFFECT_PENDING) < morph->variants->len)
        report_variants(&invocation->out, report);
    g_autofree char *path =
        flags->json_path ? g_canonicalize_filename(flags->json_path, start) : NULL;
    bool is_written = !path || file_replace(path, print_json, report, finished ? error : NULL);
    return finished && is_written && write_reports(invocation, report, error) &&
           (!flags->keeps || !morph->variants->len || keep(morph, error)) &&
           check_gates(flags, morph->variants, error);
}

static bool morph(Invocation *invocation, GError **error)
{
    g_auto(Flags) flags = {.place = NOT_GIVEN, .lines = USUAL_LINES, .seed = NOT_GIVEN};
    g_autofree char *start = g_get_current_dir();
    Wish wish;
    if (!parse(invocation, &flags, error) || !read_wish(&flags, invocation->config, &wish, error))
        return false;
    if (flags.glob && invocation->arguments[0])
        return fail(error, FAULT_USAGE, "give --file-glob or paths, not both");
    wish.paths = flags.glob ? (char *[]){flags.glob, NULL} : invocation->arguments;
    g_autoptr(Project) project = project_open(invocation->config, &invocation->events, error);
    g_autoptr(Morph) morph = project ? morph_choose(project, &wish, error) : NULL;
    if (!morph)
        return false;
    MorphReport report = {morph, &wish, flags.lines};
    if (flags.only_lists)
        report_variant_list(&invocation->out, &report);
    return flags.only_lists || try_and_report(invocation, &flags, start, morph, &report, error);
}

const Command morph_command = {
    "morph", "[PATH[:FROM-TO]...]",
    "Make edits that keep behaviour, and show those that the build, the tests or a tool notice",
    morph};
