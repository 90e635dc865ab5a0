/* The one table of options. It feeds parsing, validation, --help, `init` and the docs. */
#pragma once

#include "base/base.h"

typedef enum {
    TYPE_TEXT,
    TYPE_LIST,
    TYPE_GLOBS,
    TYPE_INTEGER,
    TYPE_NUMBER,
    TYPE_FLAG,
    TYPE_TABLE, /* of texts, under any keys */
} OptionType;

/* symbol, key, type, default as JSON, then the other members of Option */
#define OPTIONS(X)                                                                                 \
    X(INCLUDE, "include", TYPE_GLOBS, "[]",                                                        \
      "Globs of the files to mutate. Empty: every source file that is not a test")                 \
    X(EXCLUDE, "exclude", TYPE_GLOBS, "[]", "Globs of files never to mutate")                      \
    X(OPERATORS, "operators", TYPE_LIST, "[]", "The operators to use. Empty: all")                 \
    X(MAX_MUTANTS, "max_mutants", TYPE_INTEGER, "0", "Test a sample of this size. 0: all",         \
      .flag = "max-mutants", .most = G_MAXINT)                                                     \
    X(SEED, "seed", TYPE_INTEGER, "0", "Picks the sample", .flag = "seed", .most = G_MAXINT64)     \
    X(RUNNER, "runner", TYPE_TEXT, "\"auto\"", "How tests are run: auto, pytest or command",       \
      .flag = "runner", .choices = "auto pytest command")                                          \
    X(TEST_COMMAND, "test_command", TYPE_TEXT, "\"\"", "Runs the tests. Empty: detected",          \
      .flag = "test-command")                                                                      \
    X(BUILD_COMMAND, "build_command", TYPE_TEXT, "\"\"",                                           \
      "Runs before the tests; a mutant that fails it is invalid", .flag = "build-command")         \
    X(SETUP_COMMAND, "setup_command", TYPE_TEXT, "\"\"",                                           \
      "Runs once in each workspace, to install dependencies")                                      \
    X(RESET_COMMAND, "reset_command", TYPE_TEXT, "\"\"", "Runs before each mutant")                \
    X(PYTHON, "python", TYPE_TEXT, "\"\"", "The project's interpreter. Empty: detected")           \
    X(WORKERS, "workers", TYPE_INTEGER, "0", "Mutants tested at once. 0: one per available core",  \
      .flag = "workers", .most = 1024)                                                             \
    X(TIMEOUT_FACTOR, "timeout_factor", TYPE_NUMBER, "5",                                          \
      "A mutant's time limit, in times the baseline", .least = 1, .most = 1000000)                 \
    X(TIMEOUT_MIN_SECONDS, "timeout_min_seconds", TYPE_NUMBER, "10",                               \
      "The time limit is never below this", .most = 1000000)                                       \
    X(MEMORY_MIN_MIB, "memory_min_mib", TYPE_INTEGER, "1024",                                      \
      "The memory limit, four times the baseline's peak, is never below this", .least = 1,         \
      .most = G_MAXINT)                                                                            \
    X(CONTAIN, "contain", TYPE_FLAG, "true", "Keep tests from writing outside their workspace")    \
    X(WRITABLE, "writable", TYPE_LIST, "[]", "More paths that contained tests may write to")       \
    X(NOT_COPIED, "not_copied", TYPE_GLOBS, "[]", "Globs of what a workspace does not need")       \
    X(WORKSPACE_DIR, "workspace_dir", TYPE_TEXT, "\"\"",                                           \
      "Where workspaces are made. Empty: $TMPDIR, or /var/tmp")                                    \
    X(ENV, "env", TYPE_TABLE, "{}", "Environment variables for all commands")

typedef enum {
#define X(symbol, ...) OPTION_##symbol,
    OPTIONS(X)
#undef X
    OPTION_COUNT
} OptionId;

typedef struct {
    const char *key;
    OptionType type;
    const char *default_value;
    const char *help;
    const char *flag;    /* its own flag of `sabot run`, beside --config.KEY */
    const char *choices; /* separated by spaces */
    gint64 least, most;
} Option;

extern const Option options[OPTION_COUNT];

/* The option of a key; for "env.NAME", the table. */
const Option *option_find(const char *key, GError **error);

bool option_check(const Option *option, const json_t *value, GError **error);

/* The value that `text` stands for on a command line. Still to be checked. */
json_t *option_parse(const Option *option, const char *text);
