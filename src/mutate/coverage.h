/* Coverage files as a filter: coverage.py, lcov, Cobertura, JaCoCo and Go. */
#pragma once

#include "mutate/mutant.h"

typedef struct Coverage Coverage;

/* `reports` are paths from `root`. Fails if one names none of the project's `entries`. */
Coverage *coverage_read(const char *root, GStrv reports, const GPtrArray *entries, GError **error);
void coverage_free(Coverage *coverage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Coverage, coverage_free)

/* Ignores those of a source's mutants whose code did not run. */
void coverage_filter(const Coverage *coverage, const Source *source, const GPtrArray *mutants);

typedef enum {
    LINE_UNKNOWN,
    LINE_MISSED,
    LINE_RUN,
} LineState;

/* One file as it was read. In coverage_formats.c. */
typedef struct {
    GHashTable *files;   /* by the report's own name for each: a table from line to LineState */
    bool lists_only_run; /* it names no missed line */
} CoverageReport;

/* Adds to `report`, whose table it must be given. */
bool coverage_parse(const char *path, const char *name, CoverageReport *report, GError **error);
