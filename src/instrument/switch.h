/* What the files behind switches.h share. */
#pragma once

#include "instrument/hosts.h"
#include "instrument/switches.h"

/* One edit of a mutant in its host; or, with no edit, the body of a loop or a function. */
typedef struct {
    Host host;
    guint number;
    const Edit *edit;
    char *copy;
} Switch;

struct Switches {
    const GPtrArray *sources;
    const Bodies *bodies;
    GHashTable *forms, *mentions; /* by language; either may be NULL there */
    GPtrArray *by_source;         /* a GArray of Switch for each, in the order of the text */
    GPtrArray *mutants;           /* by number, from 1 */
    GArray *fates;                /* by number */
    GHashTable *numbers;          /* by mutant */
    guint first, end, edition;
};

/* The lines that a switch adds to a spread text. Its copy is on the first. */
#define SPREAD_LINES 2

bool switch_is_written(const Switches *switches, const Switch *each);

/* Finds hosts for those of a source that have no copy, as wide as their fates say. */
void switches_place(Switches *switches, const Source *source);
