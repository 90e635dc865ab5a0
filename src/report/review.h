/* A manifest, with what the summary and the reports derive from it. */
#pragma once

#include "config/config.h"
#include "store/manifest.h"

typedef struct {
    const Manifest *manifest;
    const Config *config;
    Tally tally;
    GPtrArray *ranked; /* the undetected mutants, the most worth a test first */
} Review;

Review review_new(const Manifest *manifest, const Config *config);
void review_clear(Review *review);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Review, review_clear)

/* A source's path from the top of its repository, as a new string. */
char *review_path(const Review *review, const Source *source);

/* How a report speaks of what it lists. */
typedef struct {
    const char *title, *meaning, *advice;
} Wording;

const Wording *review_wording(const Mutant *mutant);

/* "No test fails when `>=` becomes `>`", as a new string. */
char *review_sentence(const Mutant *mutant);
