/* The record of one run. docs/manifest.md describes its format. */
#pragma once

#include "config/options.h"
#include "mutate/mutant.h"

#include <stdio.h>

#define MANIFEST_FORMAT 1
#define MANIFEST_NAME "runs/latest.json"

/* What a sample says of the score of all mutants, with 95% confidence. */
typedef struct {
    guint population; /* 0 if the run was no fair sample */
    double score, low, high;
} Estimate;

typedef struct {
    GPtrArray *sources, *mutants;
    GArray *tests; /* of ListedTest */
    json_t *settings;
    gint64 seed;
    double seconds;
    Estimate estimate;
    /* These strings are owned, and may be NULL. */
    char *folder; /* where the project lies in its repository */
    char *basis;  /* of a finished run: a digest of all that its verdicts rest on */
    char *plan;   /* of a shard: a digest of what all shards have in common */
    Shard shard;
} Manifest;

/* Shares the two arrays. */
Manifest *manifest_new(GPtrArray *sources, GPtrArray *mutants);
void manifest_free(Manifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Manifest, manifest_free)

/* One mutant at a time, so that it takes little memory. */
void manifest_print(const Manifest *manifest, FILE *out);

/* Replaces the project's last run, in one step. */
bool manifest_save(const Manifest *manifest, const char *root, GError **error);

/* Only gives the last run these verdicts, where it has the same mutants in the same files. */
bool manifest_amend(const Manifest *manifest, const char *root, GError **error);

bool manifest_write(const Manifest *manifest, const char *path, GError **error);

/* The project's last run, or any other. In manifest_reader.c. */
Manifest *manifest_load(const char *root, GError **error);
Manifest *manifest_read(const char *path, GError **error);

/* The shards of one run, which are borrowed and lose their mutants, as the whole. In merge.c. */
Manifest *manifests_merge(const GPtrArray *shards, char *const *names, GError **error);

json_t *manifest_summary(const Manifest *manifest);
json_t *mutant_to_json(const Mutant *mutant);
json_t *manifest_test_to_json(const ListedTest *test);

/* NULL for none. */
json_t *opinion_to_json(Opinion opinion);
Opinion opinion_from_json(const json_t *object);
