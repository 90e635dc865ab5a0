/* Filters that look at a mutant's edit. Those that look at its place are Exemptions. */
#pragma once

#include "mutate/rules.h"

/* The name of the filter that drops a mutant of one edit, or NULL. `results` is a set of strings
 * in which it notes what the file's earlier mutants came to. */
const char *filter_reason(const Rulebook *rulebook, const Mutant *mutant, GHashTable *results);

/* A new string, the same for any two edits of a file that leave the same text. */
char *edit_least_change(const Edit *edit);
bool edit_changes_nothing(const Edit *edit);

/* Keeps the tree of the last file that it was asked about. */
typedef struct {
    const Source *source;
    TSTree *tree;
    guint errors;
} ParseFilter;

void parse_filter_clear(ParseFilter *filter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ParseFilter, parse_filter_clear)

/* Whether the file parses worse with the mutant. That takes a parse, so it is asked only of those
 * that are about to run. */
bool parse_filter_drops(ParseFilter *filter, const Mutant *mutant);
bool parse_filter_drops_edit(ParseFilter *filter, const Edit *edit);
