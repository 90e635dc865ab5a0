/* A runner carries out trials in one workspace and reports what happened. What to try, and what
 * that means, is the engine's business. */
#pragma once

#include "config/python.h"
#include "instrument/switches.h"
#include "mutate/mutant.h"
#include "sandbox/workspace.h"

/* Work done, in measures that do not depend on how busy the machine is. */
typedef struct {
    gint64 steps;
    double cpu; /* as a budget, 0 is none */
} Effort;

typedef struct {
    const char *key; /* interned */
    Effort budget;
    bool is_plain;
} PlannedTest;

/* Whatever a runner needs to know of the tests before it runs some of them. */
typedef struct {
    GArray *tests; /* of PlannedTest, by index */
    Effort load_budget;
    json_t *preload; /* as the survey gave it */
    bool has_order;  /* some test has failed in the reverse order */
    bool traces;     /* trials are to report the bodies that they run */
} Plan;

/* Whether a trial may run in the process of the one before, and leave it for the next. */
typedef enum {
    REUSE_NEVER,
    REUSE_LATER,    /* it gets a new process, which may stay */
    REUSE_IF_CLEAN, /* if no trace of earlier trials can be found in it; else in a new one */
    REUSE_AS_IT_IS, /* if that process is gone, the trial is lost */
} Reuse;

typedef struct {
    const Mutant *mutant; /* NULL for none. Its edits are already in the workspace */
    const GArray *tests;  /* indexes, in the order to run them; NULL for the whole suite */
    GStrv left_out;       /* keys of the tests that the whole suite goes without */
    bool with_company;    /* `tests` are whole groups, less `left_out`, and so is what runs */
    bool is_fresh;        /* the mutant must be there from the start of loading */
    bool exact_lines;     /* some test reads the mutant's file */
    bool wants_state;
    bool is_itemized; /* the outcome is to say what each test has run */
    bool is_survey;   /* goes on after a failure, and makes records */
    bool is_reversed;
    bool recompiles; /* for the reference: all sources count as changed, since this sets limits */
    bool goes_on;    /* after a failure, to name all that fail */
    bool is_valid;   /* the mutant is known to pass the type check */
    Reuse reuse;
    Effort budget; /* for each test, in place of the plan's; 0 steps for those */
    Usage limits;
} Trial;

static inline bool trial_takes_used_process(const Trial *trial)
{
    return trial->reuse == REUSE_IF_CLEAN || trial->reuse == REUSE_AS_IT_IS;
}

static inline bool trial_leaves_out(const Trial *trial, const ListedTest *test)
{
    return test->left_out ||
           (trial->left_out && g_strv_contains((const char **)trial->left_out, test->key));
}

/* Those of the roster, which may be NULL, that it leaves out. A new array of ListedTest. */
GPtrArray *trial_left_out_tests(const Trial *trial, const GArray *roster);

/* A site is a piece of code that runs or not as a whole. Runners number them as they please, below
 * the numbers that stand for the reading of a source file. */
#define SITE_OF_READING(source) (((gsize)1 << 62) | (source)->number)

/* What a survey saw of one test; with no key, of what runs around the tests, or those of a group.
 */
typedef struct {
    const char *key, *name; /* interned. The key is unique, and the same in each run */
    const char *group; /* interned, or NULL. No test can tell what those of another have done */
    const char
        *home; /* interned, or NULL: the function or the file that holds it and no others need */
    bool failed;
    bool shares;    /* it uses a file, port or server that other workers can reach */
    bool spawns;    /* it starts a process, which may do so unseen */
    bool is_random; /* it draws random numbers */
    bool is_plain;  /* it needs none of its framework's reporting */
    bool is_tidy;   /* it is known to leave the state in memory as it found it */
    double seconds;
    Effort effort;
    GArray *sites; /* of gsize */
} Record;

typedef enum {
    RESULT_PASSED,
    RESULT_FAILED,
    RESULT_CUT, /* by a limit */
    RESULT_INVALID,
    RESULT_LOST, /* this runner cannot say */
} Result;

typedef struct {
    Result result;
    const char *reason, *key, *name; /* interned, or NULL; the last two name the failing test */
    bool has_state;
    guint64 state; /* a digest of what the tests have left behind; 0 may stand for nothing */
    Usage used;
    double testing_seconds; /* in compiling, loading and testing; 0 if that is not known */
    int exit_status;        /* of a test command */
    GArray *ran;            /* the sites of bodies and of readings; NULL if unknown */
    json_t
        *items; /* by key, the sites of the bodies that a test ran, or null; `ran` has the rest */
    GPtrArray *failures;  /* interned: the keys of all that failed, from an agent that went on */
    GPtrArray *titles;    /* interned: the names in a test command's own reports, or NULL */
    GPtrArray *killers;   /* interned: the names of all that failed, if the command ran them all */
    GPtrArray *records;   /* from a survey */
    double aside_seconds; /* spent on the survey itself */
    json_t *preload;      /* from a survey: what may be loaded once, before the project */
    /* From a survey: a source of which the tests loaded another copy, and where that lies. */
    const char *bypassed, *bypassed_by;
} Outcome;

void outcome_clear(Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

/* Appends a record with the facts of an agent's message, and returns it. */
Record *outcome_add_record(Outcome *outcome, const json_t *facts);

typedef enum {
    METHOD_NONE, /* this runner cannot place it */
    METHOD_INVALID,
    METHOD_ABSENT, /* the build does not compile its code */
    METHOD_SWITCH, /* it can be switched on after loading */
    METHOD_LOAD,
} Method;

typedef struct {
    Method method;
    GArray *sites;      /* a test that runs none of these cannot notice the mutant */
    GArray *own_sites;  /* where its edits lie */
    GArray *near_sites; /* what its likeliest killers run */
    bool minds_speed;   /* tests may pass only because the runner slows its code down */
} Placement;

void placement_clear(Placement *placement);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Placement, placement_clear)

/* All of it is borrowed. */
typedef struct {
    Workspace *workspace;
    const GPtrArray *sources;
    const Bodies *bodies; /* for a fast runner */
    const char *python;   /* the workspace's interpreter; NULL without Python sources */
    Switches *switches;   /* for a runner that uses them */
    const GArray *roster; /* of ListedTest: from an earlier run, else NULL until the baseline */
    const Plan *plan;     /* NULL until the baseline is known */
    bool moves_lines;     /* the latest survey is one with the harmless edit */
} Setting;

/* Leaves it as it is if the mutant has no switch. */
void placement_by_switch(Placement *placement, const Setting *setting, const Mutant *mutant);

typedef struct Runner Runner;

/* The operations fail only where the run cannot go on. */
typedef struct RunnerType {
    const char *name;
    Runner *(*new)(const struct RunnerType *type, const Setting *setting);
    /* Called before the next two, while the workspace is unedited. */
    bool (*ready)(Runner *runner, GError **error);
    /* Only for runners that can choose tests. Uses the trial's mutant and `exact_lines`. */
    bool (*place)(Runner *runner, const Trial *trial, Placement *placement, GError **error);
    bool (*run)(Runner *runner, const Trial *trial, Outcome *outcome, GError **error);
    void (*free)(Runner *runner);
    /* Optional: builds the project in place of the reference. `first` has done so already, unless
     * it is this very runner. */
    bool (*build)(Runner *runner, const Runner *first, GError **error);
    /* Optional: these mutants of one file will be placed next. */
    bool (*foresee)(Runner *runner, const GPtrArray *mutants, GError **error);
    /* Optional, for a mutant that was just placed: sets `may_differ` if it could behave otherwise
     * under this runner than under the reference. */
    bool (*doubt)(Runner *runner, const Mutant *mutant, bool *may_differ, GError **error);
    /* Optional: sets `is_twin` if the mutant compiles to the same code as the original. */
    bool (*compare)(Runner *runner, const Mutant *mutant, bool *is_twin, GError **error);
    bool uses_switches;
    bool keeps_order; /* it runs chosen tests in an order of its own, and each trial loads anew */
} RunnerType;

struct Runner {
    const RunnerType *type;
    const Setting *setting;
    const char *handicap; /* interned: why it is slower than it could be, or of no use */
    Usage spared;         /* what the test command uses beside the tests, if it is known */
};

extern const RunnerType command_runner, pytest_runner, vitest_runner, jest_runner, mocha_runner,
    node_runner, junit_runner, go_runner, cargo_runner, cc_runner;

const RunnerType *runner_named(const char *name);

/* See node_steps(). */
GPtrArray *runner_node_steps(const Workspace *workspace);

/* The limits for work that took `used` without a mutant. */
Usage runner_limits(const Config *config, Usage used);
