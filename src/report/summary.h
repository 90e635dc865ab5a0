/* What a run ends with. Terse, it fits on about one screen. */
#pragma once

#include "config/config.h"
#include "report/output.h"
#include "store/manifest.h"

void report_summary(const Output *out, const Manifest *manifest, const Config *config);

/* "12 killed, 3 survived", as a new string. */
char *tally_describe(const Tally *tally);
