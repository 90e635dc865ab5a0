#include "engine/run.h"

#include "base/files.h"
#include "base/text.h"
#include "engine/engine.h"
#include "engine/estimate.h"
#include "engine/history.h"
#include "engine/parts.h"
#include "mutate/sample.h"
#include "plugin/listeners.h"
#include "source/git.h"
#include "store/scores.h"

/* Under a time budget mutants come in random order, but this many at a time by file: runners keep
 * a file ready, and a function's killers serve its other mutants. */
#define BATCH 16
#define HEAD_START 4

typedef struct {
    Project *project;
    Manifest *manifest;
    double deadline; /* 0 for none */
    bool has_begun;
    Database *database;
    History *history;
    Listeners *listeners;
    Events *caller;
    GError *error; /* of the database */
} Run;

/* Saves verdicts on their way to the caller. */
static void record(const Event *event, void *data)
{
    Run *run = data;
    if (event->kind == EVENT_VERDICT && !run->error && !history_is_repeat(run->history))
        database_save_verdict(run->database, event->mutant, &run->error);
    if (event->kind == EVENT_REVOKED && !run->error)
        database_forget_verdict(run->database, event->mutant, &run->error);
    listeners_tell(run->listeners, event);
    events_send(run->caller, *event);
}

/* A part's tests come after those of the parts before it, and its mutants' reaches move along. */
static void add_tests(Manifest *manifest, const Project *part, const Suite *suite)
{
    guint before = manifest->tests->len;
    g_autoptr(GArray) own = suite_list(suite);
    g_array_append_vals(manifest->tests, own->data, own->len);
    g_autoptr(GHashTable) moved = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Mutant, mutant, part->mutants) {
        bool is_new = mutant->reach && g_hash_table_add(moved, mutant->reach);
        for (guint i = 0; is_new && i < mutant->reach->len; i++)
            g_array_index(mutant->reach, guint, i) += before;
    }
}

static GPtrArray *in_fair_order(const Project *part)
{
    GPtrArray *order = sample_shuffle(part->mutants, config_integer(part->config, OPTION_SEED));
    for (guint first = 0; first < order->len; first += BATCH)
        qsort((void *)(order->pdata + first), MIN(BATCH, order->len - first), sizeof(gpointer),
              mutants_compare);
    return order;
}

/* One without a switch takes long, and near the end would leave the other workers idle. Those keep
 * their order, but come several times as soon. */
static GPtrArray *in_quick_order(const Project *part, const Switches *switches)
{
    Mutant *const *all = (Mutant *const *)part->mutants->pdata;
    guint count = part->mutants->len;
    GPtrArray *order = g_ptr_array_sized_new(count);
    for (guint i = 0; i < count; i++) {
        for (guint ahead = HEAD_START * i; switches && ahead < MIN(HEAD_START * (i + 1), count);
             ahead++) {
            if (!switches_number_of(switches, all[ahead]))
                g_ptr_array_add(order, all[ahead]);
        }
        if (!switches || switches_number_of(switches, all[i]))
            g_ptr_array_add(order, all[i]);
    }
    return order;
}

static guint count_pending(const Project *project)
{
    return tally_mutants(project->mutants).of[STATUS_PENDING];
}

/* `share` is the part's of the time that is left. */
static bool run_part(Run *run, Project *part, double share, GError **error)
{
    double now = seconds_now();
    double deadline = run->deadline > 0 ? now + share * (run->deadline - now) : 0;
    const RunnerType *runner = runner_named(config_text(part->config, OPTION_RUNNER));
    part_describe(part);
    g_autoptr(Engine) engine = engine_start(part, runner, count_pending(part), NULL, error);
    if (!engine || !history_join(run->history, engine, error))
        return false;
    engine->bench.finds_all_killers = config_flag(part->config, OPTION_FULL_MATRIX);
    run->has_begun = true;
    g_autoptr(GPtrArray) order =
        deadline > 0 ? in_fair_order(part) : in_quick_order(part, engine->switches);
    bool finished = engine_judge(engine, order, deadline, error);
    add_tests(run->manifest, part, engine->bench.suite);
    return finished;
}

static bool was_tested(const Mutant *mutant, [[maybe_unused]] void *data)
{
    return mutant->verdict.status != STATUS_PENDING && mutant->verdict.status != STATUS_IGNORED;
}

static bool run_parts(Run *run, Events *events, GError **error)
{
    Project *project = run->project;
    run->has_begun = !count_pending(project) || history_repeat(run->history, run->manifest, events);
    guint left = count_pending(project);
    FOR_EACH (Project, part, project->parts) {
        guint count = count_pending(part);
        part->events = events;
        bool finished = !count || run_part(run, part, (double)count / left, error);
        part->events = project->events;
        if (!finished)
            return false;
        left -= count;
    }
    if (run->deadline > 0 && count_pending(project)) {
        mutants_keep(project->mutants, was_tested, NULL);
        project_distribute(project);
    }
    run->manifest->estimate = estimate_score(project);
    return true;
}

static bool prepare(Project *project, GError **error)
{
    if (!count_pending(project) && !project->may_be_empty)
        return fail(
            error, FAULT_USAGE, "the chosen files and lines hold nothing that sabot can mutate%s",
            project->mutants->len ? ", but for what `sabot show mutations` lists as ignored" : "");
    FOR_EACH (Project, part, project->parts) {
        if (count_pending(part) && !part_detect(part, error))
            return false;
    }
    g_autofree char *current = path_resolve(".");
    if (!same(current, project->config->root))
        events_say(project->events, EVENT_NOTE, "Project: %s", project->config->root);
    if (path_has(project->config->root, ".bough/state") && !database_exists(project->config->root))
        events_say(
            project->events, EVENT_NOTE,
            "The verdicts in .bough/state do not say what they rest on, so they are not used");
    return true;
}

static Manifest *new_manifest(const Project *project)
{
    const Config *config = project->config;
    g_autoptr(GitRepository) repository = git_find(config->root);
    Manifest *manifest = manifest_new(project->sources, project->mutants);
    manifest->seed = config_integer(config, OPTION_SEED);
    manifest->settings = config_to_json(config);
    manifest->folder = g_strdup(repository ? path_below(repository->top, config->root) : NULL);
    manifest->plan = g_strdup(project->plan);
    shard_parse(config_text(config, OPTION_SHARD), &manifest->shard);
    return manifest;
}

/* Returns whether all has gone well. */
static bool save(const Run *run, bool has_finished, GError **error)
{
    const Project *project = run->project;
    const char *root = project->config->root;
    if (project->amends_last_run)
        return manifest_amend(run->manifest, root, has_finished ? error : NULL) && has_finished;
    return (!has_finished || history_is_repeat(run->history) ||
            scores_add(root, run->manifest, !project_is_whole(project), error)) &&
           manifest_save(run->manifest, root, has_finished ? error : NULL) && has_finished;
}

bool run_project(Project *project, Manifest **manifest, GError **error)
{
    const Config *config = project->config;
    const char *budget = config_text(config, OPTION_TIME_BUDGET);
    double start = seconds_now();
    g_autoptr(Database) database =
        prepare(project, error) ? database_open(config->root, error) : NULL;
    if (!database)
        return false;
    g_autoptr(Manifest) made = new_manifest(project);
    g_autoptr(History) history = history_open(project, database);
    Run run = {project,
               made,
               budget ? start + text_seconds(budget) : 0,
               .database = database,
               .history = history,
               .listeners = listeners_start(config, project->events),
               .caller = project->events};
    Events events = {.handle = record, .data = &run};
    g_mutex_init(&events.lock);
    bool finished = run_parts(&run, &events, error) && history_close(history, made, error);
    g_mutex_clear(&events.lock);
    made->seconds = seconds_now() - start;
    if (run.has_begun) {
        finished = save(&run, finished, error);
        *manifest = g_steal_pointer(&made);
    }
    listeners_finish(run.listeners, *manifest);
    if (run.error)
        g_propagate_error(finished ? error : NULL, run.error);
    return finished && !run.error;
}
