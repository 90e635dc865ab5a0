/* Sources with all their mutants in them, each behind a switch with a number. Lines are kept. */
#pragma once

#include "instrument/bodies.h"
#include "mutate/mutant.h"

typedef struct Switches Switches;

/* Borrows all three. `sources` are those of one part, by their number. The bodies get the numbers
 * after those of the mutants. */
Switches *switches_new(const GPtrArray *sources, const GPtrArray *mutants, Bodies *bodies);
void switches_free(Switches *switches);

/* From 1 to switches_count(); 0 if the mutant has no switch. */
guint switches_number_of(const Switches *switches, const Mutant *mutant);
guint switches_count(const Switches *switches);

/* In the file's encoding. */
GBytes *switches_write(const Switches *switches, const Source *source);

/* From now on only those from `first` to before `end` are written. */
void switches_narrow(Switches *switches, guint first, guint end);

/* Takes away those of the function that has this one, and writes all others again. Returns a
 * mutant that has lost its switch. */
const Mutant *switches_take_out(Switches *switches, guint number);

/* Grows with each of the two calls above. */
guint switches_edition(const Switches *switches);

/* Whether each function says that it runs. Not once the tests have minded some switch. */
bool switches_report_bodies(const Switches *switches);
