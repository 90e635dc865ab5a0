/* What a mutant knows of the operator that proposed it. */
#pragma once

#include "base/base.h"

#define CATEGORIES "logic boundary arithmetic value statement error-handling security concurrency"

/* That of the bugs which a model proposes for a function. */
#define CATEGORY_CREATIVE "creative"
/* That of the operations of `sabot morph`. */
#define CATEGORY_VARIANT "variant"

typedef enum {
    SEVERITY_LOW,
    SEVERITY_MEDIUM,
    SEVERITY_HIGH,
} Severity;

extern const char *const severity_names[];

/* Kept for the life of the program, like its texts, which are interned. */
typedef struct {
    const char *name, *category, *summary;
    Severity severity;
} Operator;

/* All but the name may be NULL; the severity is then medium. */
const Operator *operator_intern(const char *name, const char *category, const char *severity,
                                const char *summary);

/* From `name`, `category`, and perhaps `severity` and `summary`, which it checks. */
const Operator *operator_read(const json_t *data, GError **error);

/* That of a model's bugs of one category. */
const Operator *operator_of_model(const char *category);
