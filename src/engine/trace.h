/* What has run with a mutant on, in all of its trials. Its verdict rests on that code. */
#pragma once

#include "engine/suite.h"

typedef struct {
    GHashTable *sites; /* of bodies, and of the reading of sources */
    GHashTable *names; /* interned: of pieces, such as the homes of tests */
} Footprint;

typedef struct {
    bool is_unknown; /* anything may have */
    Footprint all;
    /* Once the whole suite has passed: what ran outside the tests, or in one that does not run it
     * in the baseline. An edit to anything else matters only to the tests that it touches there. */
    bool has_strays;
    Footprint strays;
} Trace;

Trace trace_new(void);
void trace_clear(Trace *trace);

void trace_add(Trace *trace, Suite *suite, const Trial *trial, const Outcome *outcome);
