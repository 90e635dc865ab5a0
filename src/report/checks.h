/* The result of `sabot verify`. */
#pragma once

#include "engine/verify.h"
#include "report/output.h"

/* Returns the number of disagreements. */
guint report_checks(const Output *out, const GArray *checks);
