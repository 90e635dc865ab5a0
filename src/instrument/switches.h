/* Sources with all their mutants in them, each behind a switch with a number. Lines are kept. */
#pragma once

#include "instrument/bodies.h"
#include "mutate/mutant.h"

typedef struct Switches Switches;

typedef enum {
    FATE_NARROW,   /* in its smallest host */
    FATE_WIDE,     /* in its largest, since the compiler has minded the other or it is untyped */
    FATE_REJECTED, /* the compiler has minded both */
    FATE_APART,    /* it has no switch for another reason */
    FATE_INVALID,
    FATE_ABSENT, /* the build does not compile its code */
} Fate;

/* Borrows all three. `sources` are those of one part, by their number. The bodies get the numbers
 * after those of the mutants. */
Switches *switches_new(const GPtrArray *sources, const GPtrArray *mutants, Bodies *bodies);
void switches_free(Switches *switches);

/* From 1 to switches_count(); 0 if the mutant has no switch. */
guint switches_number_of(const Switches *switches, const Mutant *mutant);
guint switches_count(const Switches *switches);

const Mutant *switches_mutant(const Switches *switches, guint number);
Fate switches_fate(const Switches *switches, guint number);
Fate switches_fate_of(const Switches *switches, const Mutant *mutant);
void switches_set_fate(Switches *switches, guint number, Fate fate);

/* Of a mutant that has had a switch; see Host. */
Span switches_unit_of(const Switches *switches, guint number);

/* In a written text, a copy's line break, which must not move the lines after it. */
#define UNCOUNTED_BREAK "@sabot_break@"

/* The source's text with its switches, as a new string; NULL if it has none. A spread text is only
 * for a compiler to check: each copy has a line to itself there. */
char *switches_write(const Switches *switches, const Source *source, bool is_spread);

/* A compiler's error. */
typedef struct {
    guint line;
    bool is_own; /* in a mutant's copy, it is one that the plain edit has too */
} Complaint;

/* Gives the next fate to those that may have caused these Complaints about the written text. False
 * if there are none. */
bool switches_blame(Switches *switches, const Source *source, const GArray *complaints,
                    bool is_spread);

/* From now on only those from `first` to before `end` are written. */
void switches_narrow(Switches *switches, guint first, guint end);

/* Takes away those of the function that has this one, and writes all others again. Returns a
 * mutant that has lost its switch. */
const Mutant *switches_take_out(Switches *switches, guint number);

/* Grows with each of the two calls above. */
guint switches_edition(const Switches *switches);

/* Whether each function says that it runs. Not once the tests have minded some switch. */
bool switches_report_bodies(const Switches *switches);
