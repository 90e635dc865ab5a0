/* What has run with a mutant on, in all of its trials. Its verdict rests on that code. */
#pragma once

#include "engine/suite.h"

typedef struct {
    bool is_unknown;   /* anything may have */
    GHashTable *sites; /* of bodies, and of the reading of sources */
    GHashTable *homes; /* of tests */
} Trace;

Trace trace_new(void);
void trace_clear(Trace *trace);

void trace_add(Trace *trace, Suite *suite, const Trial *trial, const Outcome *outcome);
