/* What a run must meet for the exit status 0. */
#pragma once

#include "report/review.h"

typedef struct {
    double fail_under;  /* 0 for none */
    Manifest *baseline; /* or NULL */
} Gate;

/* Reads the baseline now, since a run may replace it. */
bool gate_load(Gate *gate, const Config *config, GError **error);
void gate_clear(Gate *gate);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gate, gate_clear)

/* Moves the undetected mutants that the baseline lacks to the front of the ranking, and counts
 * them. */
guint gate_rank_new(const Gate *gate, Review *review);

/* Fails with FAULT_GATE. */
bool gate_check(const Gate *gate, const Review *review, guint new_count, GError **error);
