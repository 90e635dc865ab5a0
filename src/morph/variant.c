#include "morph/variant.h"

const char *const operation_names[] = {"rename-local",     "rename-param",   "flip-if",
                                       "double-negate-if", "insert-comment", NULL};

const char *const effect_names[] = {"pending",      "ok",           "unsteady",
                                    "build_failed", "tests_failed", "output_differs"};

Variant *variant_new(Operation operation, const GArray *edits, const char *before,
                     const char *after)
{
    Variant *variant = g_new(Variant, 1);
    *variant = (Variant){mutant_new(edits->len), g_strdup(before), .after = g_strdup(after)};
    memcpy(variant->mutant->edits, edits->data, edits->len * sizeof(Edit));
    variant->mutant->op =
        operator_intern(operation_names[operation], CATEGORY_VARIANT, "medium", NULL);
    variant->mutant->definition = "";
    return variant;
}

void variant_free(Variant *variant)
{
    mutant_free(variant->mutant);
    g_free(variant->before);
    g_free(variant->after);
    g_clear_pointer(&variant->build, printout_unref);
    g_free(variant->difference);
    g_free(variant);
}

guint variants_count(const GPtrArray *variants, Effect effect)
{
    guint count = 0;
    FOR_EACH (const Variant, variant, variants)
        count += variant->effect == effect;
    return count;
}
