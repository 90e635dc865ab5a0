/* What the commands have in common: their flags, the project's settings, and where output goes. */
#pragma once

#include "cli/progress.h"
#include "engine/project.h"
#include "server/settings.h"

typedef struct Invocation Invocation;

typedef struct {
    const char *name, *arguments, *summary;
    bool (*run)(Invocation *invocation, GError **error);
} Command;

extern const Command run_command, verify_command, show_command, apply_command, init_command,
    find_command, step_command, report_command, replay_command, merge_command, manual_command,
    morph_command, lsp_command, mcp_command, serve_command, judge_command, accept_command,
    write_tests_command;

/* Ends with NULL. In commands.c. */
extern const Command *const commands[];

struct Invocation {
    const Command *command;
    GStrv words;     /* those after the command's name */
    GStrv arguments; /* those that are no flags */
    char *folder;    /* where to work, if a flag of the command's own has set it */
    bool was_help;   /* the command has nothing more to do */
    Output out;
    Progress progress;
    Events events;
    Config *config;
    char *config_file; /* that a flag has named, or NULL */
    json_t *overrides; /* the entries that flags have set */
    bool has_bad_text;
    GArray *listed_flags; /* if given, it gets each GOptionEntry, and the command does no more */
};

void invocation_clear(Invocation *invocation);

/* Parses the common flags and `own`, if given, and loads the settings. Returns false if the command
 * is not to go on; after --help, without an error. */
bool invocation_parse(Invocation *invocation, const GOptionEntry *own, GError **error);

/* For a server, which outlasts changes to the file. */
Settings invocation_settings(Invocation *invocation);

/* Puts the settings from flags over the others. invocation_parse() has done so once. */
bool invocation_override(Invocation *invocation, GError **error);

/* Fails with the command's usage unless it has from `least` to `most` arguments. */
bool invocation_expect(const Invocation *invocation, guint least, guint most, GError **error);
