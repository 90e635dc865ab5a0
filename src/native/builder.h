/* What a language adds to the runner that compiles once: how to check, to build, and to find the
 * test programs. */
#pragma once

#include "native/board.h"
#include "runner/runner.h"

typedef struct Builder Builder;
typedef struct Excerpt Excerpt;

/* One worker's build with switches. */
typedef struct {
    const Builder *builder;
    const Setting *setting;
    Workspace *workspace;
    const Config *config;
    char *folder; /* for what it makes outside the tree */
    GStrv env;    /* of its commands */
    Board *board;
    json_t *units;    /* the builder's own */
    Excerpt *excerpt; /* likewise */
    json_t *programs; /* see programs.h */
    GString *log;     /* what the commands of the latest step have printed */
    bool has_failed;  /* one of those */
    bool moves_lines; /* as the harmless edit does */
    bool rehearses;   /* the test command compiles, and has to do so once with switches */
    Usage latest;     /* of the last command */
    Usage spared;     /* what the test command uses for building */
} Build;

/* The operations fail only where the run cannot go on. */
struct Builder {
    const char *name;
    /* Matches a line of a compiler's with an error, and captures `file` and `line`. */
    const char *error_line;
    /* Optional: the end of such a line, for errors that no switch can cause. */
    const char *own_error;
    /* The test command is a tool that cannot pass before each of its children has ended. */
    bool awaits_children;

    /* Optional: before the first build of a workspace, of either kind. */
    bool (*equip)(Workspace *workspace, GError **error);
    /* Optional: before the reference's first build. */
    bool (*equip_reference)(Workspace *workspace, GError **error);
    /* Optional: gives back the room that a mutant's own build has taken since then. */
    void (*tidy)(const Workspace *workspace, gint64 since);
    /* The test command without the tests of these names; NULL if that cannot be said. */
    char *(*leave_out)(const char *command, const GPtrArray *names);

    /* Optional: sets the build's variables. */
    void (*set_env)(Build *build);
    /* Optional: once for all workers, while the sources are plain. */
    bool (*prepare)(Build *build, GError **error);
    /* Optional: joins the agent to a text with switches. Returns a new string. */
    char *(*attach)(const Build *build, const Source *source, const char *text);
    /* Finds errors in the sources as they are, at the least cost. */
    bool (*check)(Build *build, GError **error);
    /* Appends what names the switches that the build has compiled, as `sabot_on(12)`. */
    bool (*read_compiled)(Build *build, GString *text, GError **error);
    /* Fills `programs` too. What it leaves in the tree is kept. */
    bool (*build)(Build *build, GError **error);
    /* Follows it if the build `rehearses`. What this leaves is not kept. */
    bool (*rehearse)(Build *build, GError **error);
    /* Optional: sets `depends` if what the mutant does may depend on how it is built. */
    bool (*doubt)(Build *build, const Mutant *mutant, bool *depends, GError **error);
    /* Optional; see RunnerType. */
    bool (*compare)(Build *build, const Mutant *mutant, bool *is_twin, GError **error);
};

extern const Builder go_builder, cargo_builder, cc_builder;

/* NULL unless all of the sources are for the same one. */
const Builder *builder_for(const GPtrArray *sources);

/* Runs a line of the shell, adds its output to the log, and notes a failure. */
bool build_run(Build *build, const char *script, GError **error);

void build_setenv(Build *build, const char *name, const char *value);

/* The test command, with `words` after the name of its tool's subcommand. A new string. */
char *build_test_command(const Build *build, const char *words);

/* An embedded agent, for this worker's board. A new string. */
char *build_agent_text(const Build *build, const char *path);

/* The new path of an unpacked agent. */
char *build_agent_path(const Workspace *workspace, const char *name);

/* Appends the texts of the files in a tree whose names end so. */
void build_read_files(const char *path, const char *suffix, GString *text);

/* `^(a|b)$`, quoted for the shell. A new string. */
char *build_quote_names(const GPtrArray *names);
