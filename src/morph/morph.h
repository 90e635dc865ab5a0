/* One call of `sabot morph`: the variants that it has chosen, and how they are tried. */
#pragma once

#include "engine/project.h"
#include "morph/guide.h"
#include "morph/variant.h"

/* Which variants are wanted. */
typedef struct {
    char *const *paths; /* as for project_mutate() */
    bool takes_tests;
    guint operations; /* a bit for each */
    bool is_single;
    /* For a single one: */
    guint most_files; /* to look into; 0 for all */
    guint place;      /* among those of its file */
    bool is_random;   /* in place of that */
    /* For several: */
    guint sample; /* 0 for all */
    gint64 seed;
} Wish;

typedef struct {
    Project *project;   /* borrowed. Its sources are those with a variant, or else the first one */
    GHashTable *guides; /* by Language */
    GPtrArray *variants;
    Printout *baseline; /* a build of the original: one that has failed, if any has */
} Morph;

/* In selection.c, like the next. */
Morph *morph_choose(Project *project, const Wish *wish, GError **error);
void morph_free(Morph *morph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Morph, morph_free)

typedef struct {
    bool runs_tests;
    const char *tool; /* a command whose output is compared, or NULL */
} Checks;

/* Gives each variant its effect. In effects.c. */
bool morph_try(Morph *morph, Checks checks, GError **error);
