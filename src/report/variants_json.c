#include "report/variants.h"

#include "base/text.h"
#include "report/diff.h"
#include "store/manifest.h"

static json_t *build_to_json(const Printout *build, guint lines)
{
    if (!build)
        return NULL;
    g_autofree char *out = text_head(build->out, lines);
    g_autofree char *err = text_head(build->err, lines);
    return json_pack("{sb si s[sss] ss ss}", "success", printout_succeeded(build), "exitCode",
                     build->status, "cmd", "/bin/sh", "-c", build->command, "stdout_head", out,
                     "stderr_head", err);
}

static json_t *variant_to_json(const Variant *variant, guint lines)
{
    g_autoptr(json_t) all = mutant_to_json(variant->mutant);
    g_autofree char *diff = diff_text(variant->mutant, DIFF_FULL);
    g_autofree char *difference =
        variant->difference ? text_head(variant->difference, lines) : NULL;
    const char *kept[] = {"id", "language", "file", "line", "column", "edits", NULL};
    json_t *own = json_object();
    FOR_EACH_STRING (key, kept)
        json_object_set(own, key, json_object_get(all, key));
    json_object_update_new(
        own, json_pack("{ss ss ss so? sO ss?}", "operation", variant->mutant->op->name, "diff",
                       diff, "effect", effect_names[variant->effect], "build",
                       build_to_json(variant->build, lines), "failed_tests",
                       json_object_get(all, "killed_by"), "difference", difference));
    return own;
}

static json_t *single_to_json(const MorphReport *report)
{
    const Morph *morph = report->morph;
    const Source *source = morph->project->sources->pdata[0];
    bool is_unbuilt = morph->baseline && !printout_succeeded(morph->baseline);
    const Variant *variant = morph->variants->len && !is_unbuilt ? morph->variants->pdata[0] : NULL;
    bool is_broken = variant && variant->effect == EFFECT_BUILD;
    return json_pack("{ss ss ss ss s{ss ss? ss? sb} so* so* sb ss}", "repo",
                     morph->project->config->root, "language", source->language->name, "operation",
                     operation_names[g_bit_nth_lsf(report->wish->operations, -1)], "target_file",
                     source->path, "mutation", "file", source->path, "old",
                     variant ? variant->before : NULL, "new", variant ? variant->after : NULL,
                     "changed", variant != NULL, "baseline_build",
                     build_to_json(morph->baseline, report->lines), "mutated_build",
                     build_to_json(variant ? variant->build : NULL, report->lines),
                     "buildability_preserved", !is_unbuilt && !is_broken, "verdict",
                     is_unbuilt  ? "baseline_failed"
                     : is_broken ? "mutated_build_failed"
                     : variant   ? "ok"
                                 : "no_mutation");
}

json_t *morph_report_to_json(const MorphReport *report)
{
    const GPtrArray *variants = report->morph->variants;
    json_t *whole =
        report->wish->is_single
            ? single_to_json(report)
            : json_pack("{ss so*}", "repo", report->morph->project->config->root, "baseline_build",
                        build_to_json(report->morph->baseline, report->lines));
    json_t *summary = json_pack("{si}", "total", variants->len);
    json_t *items = json_array();
    for (Effect effect = 0; effect < EFFECT_COUNT; effect++)
        json_object_set_new(summary, effect_names[effect],
                            json_integer(variants_count(variants, effect)));
    FOR_EACH (const Variant, variant, variants)
        json_array_append_new(items, variant_to_json(variant, report->lines));
    json_object_update_new(whole, json_pack("{so so}", "summary", summary, "variants", items));
    return whole;
}
