/* The one table of options. It feeds parsing, validation, --help, `init` and the docs. */
#pragma once

#include "mutate/operator.h"

#define FACTORS                                                                                    \
    "TSNodeDepth EncompasingMissedMutationsCount SiblingMissedMutations "                          \
    "SiblingOperatorDiversity MutationSeverity FileAuthorCount VcsFileChurn VcsLineBlameRecency"

#define REPORTS "html json markdown sarif stryker muto-xml github none"

typedef enum {
    TYPE_TEXT,
    TYPE_LIST,
    TYPE_GLOBS,
    TYPE_INTEGER,
    TYPE_NUMBER,
    TYPE_FLAG,
    TYPE_TIME,
    TYPE_TABLE,    /* of texts, under any keys */
    TYPE_SECTIONS, /* tables under any names, each with some of the other options */
} OptionType;

/* symbol, key, type, default as JSON, then the other members of Option */
#define OPTIONS(X)                                                                                 \
    X(INCLUDE, "include", TYPE_GLOBS, "[]",                                                        \
      "Globs of the files to mutate. Empty: every source file that is not a test")                 \
    X(EXCLUDE, "exclude", TYPE_GLOBS, "[]", "Globs of files never to mutate")                      \
    X(LANGUAGES, "languages", TYPE_LIST, "[]", "The languages to mutate. Empty: all",              \
      .flag = "language")                                                                          \
    X(CATEGORIES, "categories", TYPE_LIST, "[]", "The categories of operator to use. Empty: all",  \
      .flag = "category", .choices = CATEGORIES " " CATEGORY_CREATIVE)                             \
    X(OPERATORS, "operators", TYPE_LIST, "[]", "The operators to use. Empty: all",                 \
      .flag = "operator")                                                                          \
    X(PLUGINS, "plugins", TYPE_LIST, "[]", "Your own operators: YAML files, or commands")          \
    X(LISTENERS, "listeners", TYPE_LIST, "[]", "Commands that read the events of a run")           \
    X(DISABLED_FILTERS, "disabled_filters", TYPE_LIST, "[]",                                       \
      "Filters to turn off, such as logging")                                                      \
    X(SKIP, "skip", TYPE_LIST, "[]", "Queries; nothing in their @skip captures is tested")         \
    X(COVERAGE_FILES, "coverage_files", TYPE_LIST, "[]",                                           \
      "Test only the code that has run by these reports")                                          \
    X(SINCE, "since", TYPE_TEXT, "\"\"",                                                           \
      "Mutate only the lines changed since the merge base with this git ref", .flag = "since")     \
    X(SHARD, "shard", TYPE_TEXT, "\"\"", "Test one share of the mutants: K/N, from 1/N to N/N",    \
      .flag = "shard")                                                                             \
    X(MAX_MUTANTS, "max_mutants", TYPE_INTEGER, "0", "Test a sample of this size. 0: all",         \
      .flag = "max-mutants", .most = G_MAXINT)                                                     \
    X(PER_FILE, "per_file", TYPE_INTEGER, "0", "Test at most this many mutants of a file. 0: all", \
      .most = G_MAXINT)                                                                            \
    X(PER_FILE_PER_CATEGORY, "per_file_per_category", TYPE_INTEGER, "0",                           \
      "Test at most this many of a file in each category. 0: all", .most = G_MAXINT)               \
    X(TIME_BUDGET, "time_budget", TYPE_TIME, "\"\"",                                               \
      "Test a fair sample for this long: 90s, 10m. Empty: no limit", .flag = "time-budget")        \
    X(SEED, "seed", TYPE_INTEGER, "0", "Picks the sample", .flag = "seed", .most = G_MAXINT64)     \
    X(SURVIVOR_RERUNS, "survivor_reruns", TYPE_INTEGER, "-1",                                      \
      "How often a survivor is tested again. -1: three times, if its tests vary", .least = -1,     \
      .most = 1000, .decides = true)                                                               \
    X(CACHE, "cache", TYPE_FLAG, "true", "Reuse earlier verdicts that still hold",                 \
      .flag = "no-cache", .flag_help = "Reuse no earlier verdict")                                 \
    X(FULL_MATRIX, "full_matrix", TYPE_FLAG, "false",                                              \
      "Find every test that kills a mutant, and not only the first", .flag = "full-matrix")        \
    X(FAIL_UNDER, "fail_under", TYPE_NUMBER, "0",                                                  \
      "Exit 1 if the score is under this, such as 0.8", .flag = "fail-under", .most = 1)           \
    X(BASELINE, "baseline", TYPE_TEXT, "\"\"",                                                     \
      "Exit 1 on an undetected mutant that this manifest does not have as one",                    \
      .flag = "baseline")                                                                          \
    X(REPORTS, "reports", TYPE_LIST, "[\"html\"]", "The reports to write: " REPORTS,               \
      .flag = "report", .choices = REPORTS)                                                        \
    X(REPORT_DIR, "report_dir", TYPE_TEXT, "\".sabot/reports\"", "Where reports are written")      \
    X(RUNNER, "runner", TYPE_TEXT, "\"auto\"",                                                     \
      "How tests are run: auto, command, or a fast runner", .flag = "runner",                      \
      .choices = "auto pytest vitest jest mocha node junit go cargo cc command", .decides = true)  \
    X(TEST_COMMAND, "test_command", TYPE_TEXT, "\"\"", "Runs the tests. Empty: detected",          \
      .flag = "test-command", .decides = true)                                                     \
    X(BUILD_COMMAND, "build_command", TYPE_TEXT, "\"\"",                                           \
      "Runs before the tests; a mutant that fails it is invalid", .flag = "build-command",         \
      .decides = true)                                                                             \
    X(SETUP_COMMAND, "setup_command", TYPE_TEXT, "\"\"",                                           \
      "Runs once in each workspace, to install dependencies", .decides = true)                     \
    X(RESET_COMMAND, "reset_command", TYPE_TEXT, "\"\"", "Runs before each mutant",                \
      .decides = true)                                                                             \
    X(JUNIT_REPORTS, "junit_reports", TYPE_GLOBS, "[]",                                            \
      "Globs of the JUnit XML that the test command writes, for the names of its tests")           \
    X(FOLDER, "folder", TYPE_TEXT, "\"\"",                                                         \
      "Where in the project the commands run. Empty: detected", .decides = true)                   \
    X(PYTHON, "python", TYPE_TEXT, "\"\"", "The project's interpreter. Empty: detected")           \
    X(WORKERS, "workers", TYPE_INTEGER, "0",                                                       \
      "Mutants tested at once. 0: one per core, and spares", .flag = "workers", .most = 1024)      \
    X(THREADS, "threads", TYPE_INTEGER, "0", "Files parsed at once. 0: one per available core",    \
      .most = 1024)                                                                                \
    X(TIMEOUT_SECONDS, "timeout_seconds", TYPE_NUMBER, "0",                                        \
      "A fixed time limit for a mutant, in place of the next two. 0: none", .most = 1000000,       \
      .decides = true)                                                                             \
    X(TIMEOUT_FACTOR, "timeout_factor", TYPE_NUMBER, "5",                                          \
      "A mutant's time limit, in times the baseline", .least = 1, .most = 1000000,                 \
      .decides = true)                                                                             \
    X(TIMEOUT_MIN_SECONDS, "timeout_min_seconds", TYPE_NUMBER, "10",                               \
      "The time limit is never below this", .most = 1000000, .decides = true)                      \
    X(MEMORY_MIN_MIB, "memory_min_mib", TYPE_INTEGER, "1024",                                      \
      "The memory limit, four times the baseline's peak, is never below this", .least = 1,         \
      .most = G_MAXINT, .decides = true)                                                           \
    X(CONTAIN, "contain", TYPE_FLAG, "true", "Keep tests from writing outside their workspace",    \
      .decides = true)                                                                             \
    X(WRITABLE, "writable", TYPE_LIST, "[]", "More paths that contained tests may write to")       \
    X(COPIED, "copied", TYPE_GLOBS, "[]", "Globs of the files that a workspace gets. Empty: all")  \
    X(NOT_COPIED, "not_copied", TYPE_GLOBS, "[]", "Globs of what a workspace does not need")       \
    X(WORKSPACE_DIR, "workspace_dir", TYPE_TEXT, "\"\"",                                           \
      "Where workspaces are made. Empty: $TMPDIR, or /var/tmp")                                    \
    X(FIND_NUMBER, "find.number", TYPE_INTEGER, "10",                                              \
      "How many survivors `find`, `judge` and `write-tests` take. 0: all", .flag = "number",       \
      .most = G_MAXINT)                                                                            \
    X(FIND_PER_FILE, "find.number_per_file", TYPE_INTEGER, "0",                                    \
      "At most this many of them from one file. 0: any number", .most = G_MAXINT)                  \
    X(FIND_FACTORS, "find.factors", TYPE_LIST, "[]", "What ranks survivors. Empty: all factors",   \
      .choices = FACTORS)                                                                          \
    X(LLM_PROVIDER, "llm.provider", TYPE_TEXT, "\"none\"",                                         \
      "The service of a model, which then gets your code: claude, openai, litellm or local",       \
      .flag = "provider", .choices = "none claude openai litellm local")                           \
    X(LLM_MODEL, "llm.model", TYPE_TEXT, "\"\"", "The strong model. Empty: the provider's usual",  \
      .flag = "model")                                                                             \
    X(LLM_CHEAP_MODEL, "llm.cheap_model", TYPE_TEXT, "\"\"",                                       \
      "The model that judges first. Empty: the provider's usual, or the strong one")               \
    X(LLM_BUDGET, "llm.budget", TYPE_INTEGER, "500000",                                            \
      "The most tokens that one command may spend", .flag = "token-budget", .most = G_MAXINT)      \
    X(LLM_BUGS, "llm.bugs_per_function", TYPE_INTEGER, "3",                                        \
      "How many bugs a model is asked for in each function. 0: none", .most = 20)                  \
    X(LANG, "lang", TYPE_SECTIONS, "{}", "Settings for one language, such as lang.ts.exclude",     \
      .choices = "include exclude skip")                                                           \
    X(SUITE, "suite", TYPE_SECTIONS, "{}",                                                         \
      "Commands for some of the files, such as suite.web.test_command",                            \
      .choices =                                                                                   \
          "include folder test_command build_command setup_command reset_command runner python")   \
    X(ENV, "env", TYPE_TABLE, "{}", "Environment variables for all commands")

typedef enum {
#define X(symbol, ...) OPTION_##symbol,
    OPTIONS(X)
#undef X
    OPTION_COUNT
} OptionId;

typedef struct {
    const char *key;
    const char *default_value;
    const char *help;
    const char *flag;      /* its own flag of `sabot run`, beside --config.KEY. A switch's turns its
                              default over */
    const char *flag_help; /* where `help` would not fit the flag */
    const char *choices;   /* separated by spaces; for sections, the keys in one */
    gint64 least, most;
    OptionType type;
    bool decides; /* a verdict may differ with its value */
} Option;

extern const Option options[OPTION_COUNT];

/* The option of a key; for "env.NAME" or "lang.ts.skip", the table. */
const Option *option_find(const char *key, GError **error);

/* The option whose values a key takes: for "lang.ts.skip", `skip`. */
const Option *option_of_value(const char *key, GError **error);

bool option_check(const Option *option, const json_t *value, GError **error);

typedef struct {
    guint number, count; /* both 0 for the whole */
} Shard;

/* "2/5". False for any text but that form and the empty one. */
bool shard_parse(const char *text, Shard *shard);

/* The value that `text` stands for on a command line. Still to be checked. */
json_t *option_parse(const Option *option, const char *text);
