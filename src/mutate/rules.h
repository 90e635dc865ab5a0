/* A language's operators and filters, with the user's own, ready to be applied. */
#pragma once

#include "mutate/language.h"
#include "mutate/mutant.h"
#include "mutate/query.h"

typedef struct {
    const char *capture;
    Finder *finder;
    bool is_negated;
} Condition;

typedef enum {
    TOGETHER_NEVER,
    TOGETHER_IN_DEFINITION,
    TOGETHER_IN_FILE,
    TOGETHER_IN_PROJECT,
    TOGETHER_BY_CALLS,
} Together;

/* docs/rules.md explains the members. Texts are borrowed from the rule's file. */
typedef struct {
    const Operator *op; /* for a filter, only its name is set */
    bool is_filter;     /* without an operator, it hides code from all of them */
    bool asks;          /* its replacements are prompts for a model */
    bool is_answer;     /* it stands for edits that a model has proposed */
    guint rank;         /* of two equal edits, the one of lower rank stays */
    GArray *conditions;
    const char *at;
    Finder *find;
    const json_t *replacements, *swaps;
    const char *separator;
    Together together;
    const char *key;
    GRegex *edit;
    GStrv operators;
} Rule;

/* The tag of a query's matches. */
typedef struct {
    GPtrArray *rules;
    bool defines;
} Shape;

typedef struct {
    const Language *language;
    GPtrArray *rules;
    GPtrArray *shapes;
    Query *query;             /* NULL for plain text */
    Shape *whole_file;        /* the rules that have only a `find` */
    GPtrArray *edit_filters;  /* the rules that have an `edit` */
    GPtrArray *type_patterns; /* of GRegex: the keys of the language's `defaults` */
} Rulebook;

/* Operators and filters in the format of the built-in ones. */
typedef struct {
    char *origin; /* for messages */
    json_t *data;
} RuleFile;

/* `own` holds the user's RuleFiles, and must outlive the rulebook. */
Rulebook *rulebook_new(const Language *language, const GPtrArray *own, GStrv disabled_filters,
                       GError **error);
void rulebook_free(Rulebook *rulebook);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rulebook, rulebook_free)

/* The plainest value of a type, as a new string; NULL if the language knows none. */
char *rulebook_default(const Rulebook *rulebook, const char *type);
