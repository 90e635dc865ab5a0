/* What a run ends with. Terse, it fits on about one screen. */
#pragma once

#include "report/output.h"
#include "report/review.h"

void report_summary(const Output *out, const Review *review);

/* A longer one in Markdown, which fits into a comment on a pull request. */
void report_for_comment(const Review *review, FILE *file);

/* "87.5%" or "none", as a new string. Rounded down: 100% means that nothing survived. */
char *tally_percentage(const Tally *tally);

/* "12 killed, 3 survived", as a new string. */
char *tally_describe(const Tally *tally);
