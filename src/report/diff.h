/* A mutant's edits, as the lines before and after. */
#pragma once

#include "mutate/mutant.h"
#include "report/output.h"

typedef enum {
    DIFF_SMALL, /* a few lines, cut to the width of a screen */
    DIFF_FULL,  /* every line, and some around them */
} DiffSize;

/* A new string. */
char *diff_text(const Mutant *mutant, DiffSize size);

void diff_print(const Output *out, const Mutant *mutant, DiffSize size);
