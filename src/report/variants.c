#include "report/variants.h"

#include "base/files.h"
#include "base/text.h"
#include "report/mutants.h"
#include "report/reporter.h"
#include "source/git.h"

/* Of each output, where several variants are shown. */
#define FEW_LINES 8

static const char *const effect_texts[EFFECT_COUNT] = {"not tried",     "changed nothing",
                                                       "unsteady",      "broke the build",
                                                       "failed a test", "changed the output"};

static void print_heading(const Output *out, const Variant *variant)
{
    const Mutant *mutant = variant->mutant;
    bool is_markdown = out->format == FORMAT_MARKDOWN;
    g_autofree char *location = mutant_location(mutant);
    g_autofree char *place =
        is_markdown ? markdown_code(location) : g_strconcat("  ", location, NULL);
    const char *killer = mutant->verdict.killed_by;
    g_autofree char *name = killer && is_markdown ? markdown_code(killer) : g_strdup(killer);
    output_print(out, COLOR_BOLD, "%s", place);
    output_print(out, effect_is_noticed(variant->effect) ? COLOR_YELLOW : COLOR_NONE, "  %s%s%s",
                 effect_texts[variant->effect], name ? ": " : "", name ? name : "");
    output_print(out, COLOR_FAINT, "  %s  %.*s", mutant->op->name, SHORT_ID_LENGTH, mutant->id);
    fputs(is_markdown ? "\n\n" : "\n", out->file);
}

static void print_variant(const Output *out, const Variant *variant, DiffSize size, guint lines)
{
    print_heading(out, variant);
    diff_print(out, variant->mutant, size);
    const Printout *build = variant->build;
    g_autofree char *evidence =
        build && build->exceeded ? g_strdup_printf("over the limit of %s", build->exceeded)
        : build && build->status ? printout_first_errors(build, lines)
                                 : text_head(variant->difference ? variant->difference : "", lines);
    g_autofree char *block = g_strconcat(evidence, "\n", NULL);
    if (*evidence) {
        fputc('\n', out->file);
        output_block(out, variant->difference ? "diff" : "", block);
    }
    fputc('\n', out->file);
}

static void print_summary(const Output *out, const GPtrArray *variants)
{
    g_autoptr(GString) counts = g_string_new(NULL);
    for (Effect effect = EFFECT_COUNT; effect-- > 0;) {
        guint count = variants_count(variants, effect);
        if (count)
            g_string_append_printf(counts, "%s%u %s", counts->len ? ", " : "", count,
                                   effect_texts[effect]);
    }
    if (variants->len)
        output_print(out, COLOR_BOLD, "%u variant%s: %s\n", variants->len, plural(variants->len),
                     counts->str);
    else
        output_print(out, COLOR_BOLD, "No place was found where the edit is sure to be safe\n");
}

void report_variants(const Output *out, const MorphReport *report)
{
    if (out->format == FORMAT_JSON) {
        output_json(out, morph_report_to_json(report));
        return;
    }
    bool is_full = report->wish->is_single || out->format == FORMAT_VERBOSE;
    FOR_EACH (const Variant, variant, report->morph->variants) {
        if (variant->effect > EFFECT_NONE || (is_full && variant->effect == EFFECT_NONE))
            print_variant(out, variant, is_full ? DIFF_FULL : DIFF_SMALL,
                          is_full ? report->lines : MIN(report->lines, FEW_LINES));
    }
    print_summary(out, report->morph->variants);
}

bool report_variants_to_files(const MorphReport *report, FILE *log, GPtrArray *paths,
                              GError **error)
{
    const Project *project = report->morph->project;
    g_autoptr(GPtrArray) noticed = g_ptr_array_new();
    FOR_EACH (const Variant, variant, report->morph->variants) {
        variant->mutant->verdict.reason = effect_texts[variant->effect];
        if (effect_is_noticed(variant->effect))
            g_ptr_array_add(noticed, variant->mutant);
    }
    g_autoptr(Config) config = config_for_suite(project->config, NULL);
    g_autofree char *usual = config_path_at(config, OPTION_REPORT_DIR);
    g_autofree char *folder = path_join(usual ? usual : config->root, "morph");
    g_autoptr(GitRepository) repository = git_find(config->root);
    g_autoptr(Manifest) manifest = manifest_new(project->sources, noticed);
    manifest->folder = g_strdup(repository ? path_below(repository->top, config->root) : NULL);
    return config_set_text(config, "report_dir", folder, ORIGIN_DETECTED, error) &&
           reports_write(&(Review){manifest, config, .ranked = noticed}, log, paths, error);
}

void report_variant_list(const Output *out, const MorphReport *report)
{
    g_autoptr(GPtrArray) mutants = g_ptr_array_new();
    FOR_EACH (const Variant, variant, report->morph->variants)
        g_ptr_array_add(mutants, variant->mutant);
    report_mutants(out, mutants, NULL);
}
