/* Mutants, for people and for scripts. */
#pragma once

#include "report/diff.h"

/* Its place, status, operator and id, then its diff. */
void report_mutant(const Output *out, const Mutant *mutant, DiffSize size);

/* In the output's format: a line each, each with its diff, a table, or an array. */
void report_mutants(const Output *out, const GPtrArray *mutants, const double *scores);

/* In Markdown, the definition around each edit, before and after. */
void report_surroundings(const Output *out, const Mutant *mutant);

/* "timeout (steps)", as a new string. */
char *verdict_describe(const Verdict *verdict);

/* A line that says whose it is, as a new string; NULL for none. */
char *opinion_describe(Opinion opinion);
