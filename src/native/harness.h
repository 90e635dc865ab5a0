/* The test frameworks of compiled programs: how each lists its tests, and runs some of them. */
#pragma once

#include "base/base.h"

typedef struct {
    const char *sign;    /* a text that each of its binaries holds */
    const char *filter;  /* matches the arguments of a program that chooses tests by itself */
    const char *list[3]; /* arguments */
    const char *listed;  /* captures each `name`; or a `suite`, which those after it begin with */
    const char *failed;  /* captures the `name` of each test that has failed */
    const char *stop;    /* an argument, to end at the first failure; or NULL */
    const char *exact;   /* an argument before the names, or NULL */
    /* The one argument that chooses tests. Without a `separator`, each name is an argument. */
    const char *before, *separator, *after;
    const char *escaped; /* the characters of a name that get a backslash */
} Harness;

extern const Harness harnesses[];

/* NULL for a program that is to run as it is, as one test. */
const Harness *harness_of(GBytes *binary, char *const *arguments);

/* The interned names that `pattern`, one of a harness's, finds in an output. A new array. */
GPtrArray *harness_read(const char *pattern, const char *output);

/* The arguments that run these tests; all if `names` is NULL. */
GStrv harness_choose(const Harness *harness, const GPtrArray *names, bool stops);
