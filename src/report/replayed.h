/* How the mutants of an earlier run have fared on today's code. */
#pragma once

#include "report/output.h"
#include "store/manifest.h"

void report_replay(const Output *out, const Manifest *earlier, const Manifest *now);
