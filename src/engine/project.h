/* A project as one command sees it: its files, those to mutate, their mutants, and its tools. */
#pragma once

#include "base/events.h"
#include "config/python.h"
#include "mutate/language.h"
#include "mutate/mutant.h"

typedef struct Project Project;

/* A part is a Project too. It has settings of its own, and borrows its sources and mutants. */
struct Project {
    Config *config;
    Events *events;     /* borrowed */
    GPtrArray *entries; /* of Entry */
    GPtrArray *sources, *mutants;
    GPtrArray *parts;          /* NULL in a part */
    GPtrArray *operators;      /* all that are known, the user's too; only in the whole */
    bool is_narrowed;          /* the user has named paths, or asked for a sample */
    bool may_be_empty;         /* a change, a shard or a replay need not have any mutants */
    bool may_ask_model;        /* otherwise it takes a model's mutants from the last run */
    const GPtrArray *replayed; /* borrowed, or NULL: the mutants of a run that stands in for that */
    bool amends_last_run;      /* in place of becoming the last run */
    char *plan;                /* for a shard: a digest of what all shards have in common */
    /* Only in a part: */
    GPtrArray *languages;
    Python *python;  /* after part_detect(), if it has Python sources */
    char *hindrance; /* after part_detect(): what rules out a fast runner, or NULL */
    bool has_tests;
    GHashTable *additions;    /* borrowed, or NULL: GBytes by path, which its workspaces get too */
    bool keeps_brittle_tests; /* those that fail on a harmless edit are what is sought */
    const char *example;      /* one of its files; NULL if it is left with none */
    guint population;         /* how many mutants its own stand for, as a fair sample; else 0 */
};

/* Borrows `config`. */
Project *project_open(Config *config, Events *events, GError **error);
/* Takes `config`. The part belongs to `whole`. */
Project *project_new_part(Project *whole, Config *config);
void project_free(Project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)

/* Reads the sources and makes their mutants. `paths` are PATH[:FROM-TO], from the current folder;
 * they and `language` may be NULL. In mutation.c. */
bool project_mutate(Project *project, char *const *paths, const Language *language, GError **error);

/* Makes the parts alone, and reads no source. */
bool project_divide(Project *project, GError **error);

/* Takes the sources of an earlier run in place of those. */
void project_adopt(Project *project, GPtrArray *sources);

/* Gives each part its sources and mutants, anew. */
void project_distribute(Project *project);

/* Drops the mutants whose ids are no keys of the table. */
void project_keep_only(Project *project, GHashTable *ids);

/* Whether a mutant that it lacks is none that the project's next run would have. */
bool project_is_whole(const Project *project);

/* Detects what is open in each part that has sources. */
bool project_detect(Project *project, GError **error);

/* The settings of the project's only part with sources; if it has several, its own. */
Config *project_settings(const Project *project);
