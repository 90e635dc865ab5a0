/* What `sabot morph` has found, for people and for scripts. */
#pragma once

#include "morph/morph.h"
#include "report/output.h"

typedef struct {
    const Morph *morph;
    const Wish *wish;
    guint lines; /* kept of each output */
} MorphReport;

/* In the output's format. */
void report_variants(const Output *out, const MorphReport *report);

/* Those of the settings, which may only be kinds that list findings. As reports_write(). */
bool report_variants_to_files(const MorphReport *report, FILE *log, GPtrArray *paths,
                              GError **error);

/* Each variant and its edits, before any has been tried. */
void report_variant_list(const Output *out, const MorphReport *report);

/* For a single variant, MT-plugin's form. In variants_json.c. */
json_t *morph_report_to_json(const MorphReport *report);
