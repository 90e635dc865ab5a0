/* The user's own operators and filters: YAML files, and programs. See docs/plugins.md. */
#pragma once

#include "base/events.h"
#include "config/python.h"
#include "mutate/proposals.h"

typedef struct Plugins Plugins;

/* Packages in the environment of `python`, if given, may offer operators too. */
Plugins *plugins_load(const Config *config, const Python *python, Events *events, GError **error);
void plugins_free(Plugins *plugins);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plugins, plugins_free)

/* A new array of borrowed RuleFiles, with the settings' skip queries among them. */
GPtrArray *plugins_rule_files(const Plugins *plugins, const Language *language);

/* A new array of the programs' Proposals for a source. One that fails is named, and dropped. */
GArray *plugins_propose(Plugins *plugins, const Source *source);

/* The names of all "operators" or "filters", built in or not. */
GStrv plugins_names(const Plugins *plugins, const char *kind);

/* Appends the programs' Operators. */
void plugins_list_operators(const Plugins *plugins, GPtrArray *operators);
