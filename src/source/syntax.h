/* Parsing with tree-sitter. */
#pragma once

#include "source/source.h"

#include <tree_sitter/api.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TSTree, ts_tree_delete)

typedef struct {
    guint start, end;
} Span;

/* NULL if sabot was built without it. */
const TSLanguage *syntax_grammar(const char *name);

TSTree *syntax_parse(const Source *source, const TSLanguage *grammar);

/* A query takes the square of a tree's depth. */
#define SYNTAX_DEPTH_LIMIT 5000
bool syntax_is_too_deep(TSNode root);

/* The tree of the source with `text` in place of `span`. */
TSTree *syntax_parse_edited(const Source *source, const TSTree *tree, Span span, const char *text);

/* Without the white space and comments that a grammar may count to the end of a node. */
Span syntax_span(const Source *source, TSNode node);

/* Appends a Span for each part of the tree that did not parse, in order. */
void syntax_find_errors(TSNode node, GArray *spans);
