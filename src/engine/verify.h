/* Holds a run's verdicts against the reference. */
#pragma once

#include "engine/project.h"
#include "store/manifest.h"

typedef enum {
    CHECK_AGREES,
    CHECK_DISAGREES,
    CHECK_CUT_SHORT, /* a step or CPU budget ended a mutant that would have passed */
    CHECK_UNSTEADY,  /* the reference does not agree with itself */
    CHECK_KINDS,
} CheckKind;

typedef struct {
    const Mutant *mutant; /* borrowed from the manifest */
    Verdict reference;
    CheckKind kind;
} Check;

/* Returns Checks: for `sample` mutants (0: all), or as many as fit into `seconds` (0: any time).
 * The project takes the manifest's sources. */
GArray *verify_run(Project *project, const Manifest *manifest, guint sample, double seconds,
                   GError **error);
