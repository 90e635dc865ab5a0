/* One kind of report. Each is rendered from a manifest, in a file of its own. */
#pragma once

#include "report/review.h"

typedef struct {
    const char *name;
    const char *file; /* NULL for one that goes into the log */
    void (*print)(const Review *review, FILE *out);
} Reporter;

extern const Reporter html_reporter, json_reporter, markdown_reporter, sarif_reporter,
    stryker_reporter, muto_reporter, github_reporter;

/* Writes those that the settings name. Adds each file's path to `paths`, as a new string. */
bool reports_write(const Review *review, FILE *log, GPtrArray *paths, GError **error);

/* Prints `value`, which is taken, after `before`. For a document too large to build whole. */
void print_json_part(FILE *out, const char *before, json_t *value);
