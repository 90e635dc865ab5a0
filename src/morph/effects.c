/* Builds each variant, runs the user's tool on it, and then the tests. */
#include "morph/morph.h"

#include "base/interrupt.h"
#include "engine/engine.h"
#include "engine/parts.h"
#include "sandbox/builds.h"

#define ERROR_LINES 20
#define FAILURE_REPEATS 2

/* The work on one part of the project. */
typedef struct {
    Morph *morph;
    const Project *part;
    Checks checks;
    GPtrArray *variants;
    GPtrArray *originals; /* by worker: a table of the Printouts of the unchanged project */
    GMutex lock;          /* for the morph's baseline */
    atomic_uint next;
} Course;

typedef enum {
    STAGE_BUILD,
    STAGE_TOOL,
    STAGE_TOOL_AGAIN,
} Stage;

/* NULL if there is none. */
static const char *command_for(const Course *course, Stage stage, const Source *source)
{
    const Config *config = course->part->config;
    if (stage != STAGE_BUILD)
        return course->checks.tool;
    if (config_text(config, OPTION_BUILD_COMMAND))
        return config_text(config, OPTION_BUILD_COMMAND);
    g_autofree char *folder =
        g_build_filename(config->root, config_text(config, OPTION_FOLDER), NULL);
    return guide_usual_build(g_hash_table_lookup(course->morph->guides, source->language), folder);
}

static bool note_baseline(Course *course, Printout *build, GError **error)
{
    HOLD(&course->lock);
    Printout **baseline = &course->morph->baseline;
    if (!*baseline || printout_succeeded(*baseline)) {
        g_clear_pointer(baseline, printout_unref);
        *baseline = g_atomic_rc_box_acquire(build);
    }
    g_autofree char *errors = printout_first_errors(build, ERROR_LINES);
    return printout_succeeded(build) ||
           fail(error, FAULT_BASELINE, "the build `%s` fails without any edit (exit status %d)%s%s",
                build->command, build->status, *errors ? "\n\n" : "", errors);
}

/* Each worker has its own, so that no difference between two workspaces counts. What a build of
 * the whole project leaves is kept. */
static const Printout *run_original(Course *course, const Worker *worker, Stage stage,
                                    const Source *source, GError **error)
{
    Workspace *workspace = worker->setting.workspace;
    GHashTable *known = course->originals->pdata[worker->number - 1];
    const char *command = command_for(course, stage, source);
    bool is_of_file = strstr(command, FILE_VARIABLE);
    g_autofree char *key =
        g_strdup_printf("%d %s\n%s", stage, is_of_file ? source->path : "", command);
    Printout *printout = g_hash_table_lookup(known, key);
    if (printout)
        return printout;
    /* It sets the limits, so it must not find all up to date. */
    if (!is_of_file && !workspace_touch(workspace, worker->setting.sources, error))
        return NULL;
    printout = printout_take(workspace, command, source, (Usage){0}, error);
    if (!printout)
        return NULL;
    g_hash_table_insert(known, g_steal_pointer(&key), printout);
    bool is_sound = stage != STAGE_BUILD || (note_baseline(course, printout, error) &&
                                             (is_of_file || workspace_keep(workspace, error)));
    return is_sound && workspace_restore(workspace, NULL, error) ? printout : NULL;
}

/* Sets those of `originals` whose stages have a command. */
static bool run_originals(Course *course, const Worker *worker, const Source *source,
                          const Printout *originals[], GError **error)
{
    for (Stage stage = STAGE_BUILD; stage <= STAGE_TOOL; stage++) {
        if (!command_for(course, stage, source))
            continue;
        originals[stage] = run_original(course, worker, stage, source, error);
        if (!originals[stage])
            return false;
    }
    return true;
}

static Printout *run_like(const Course *course, const Worker *worker, const Printout *original,
                          const Source *source, GError **error)
{
    return printout_take(worker->setting.workspace, original->command, source,
                         runner_limits(course->part->config, original->used), error);
}

/* A tool may print times, or answer at random. */
static bool blame_difference(Course *course, const Worker *worker, const Printout *original,
                             Variant *variant, GError **error)
{
    const Printout *again =
        run_original(course, worker, STAGE_TOOL_AGAIN, variant->mutant->edits->source, error);
    g_autofree char *own = NULL;
    if (!again || !printouts_compare(original, again, &own, error))
        return false;
    variant->effect = own ? EFFECT_UNSTEADY : EFFECT_OUTPUT;
    return true;
}

static bool try_variant(Course *course, const Worker *worker, Variant *variant, GError **error)
{
    Workspace *workspace = worker->setting.workspace;
    const Source *source = variant->mutant->edits->source;
    const Printout *originals[STAGE_TOOL + 1] = {0};
    g_autoptr(GBytes) bytes = mutant_apply(variant->mutant, source);
    if (!run_originals(course, worker, source, originals, error) ||
        !workspace_edit(workspace, source, bytes, error))
        return false;
    if (originals[STAGE_BUILD]) {
        variant->build = run_like(course, worker, originals[STAGE_BUILD], source, error);
        if (!variant->build)
            return false;
    }
    bool is_built = !variant->build || printout_succeeded(variant->build);
    if (is_built && originals[STAGE_TOOL]) {
        g_autoptr(Printout) own = run_like(course, worker, originals[STAGE_TOOL], source, error);
        if (!own || !printouts_compare(originals[STAGE_TOOL], own, &variant->difference, error))
            return false;
    }
    variant->effect = is_built ? EFFECT_NONE : EFFECT_BUILD;
    return workspace_restore(workspace, NULL, error) &&
           (!variant->difference ||
            blame_difference(course, worker, originals[STAGE_TOOL], variant, error));
}

typedef struct {
    Course *course;
    const Sandbox *sandbox;
} Start;

/* A first build downloads into caches that all workers share. */
static bool begin(Worker *worker, void *data, GError **error)
{
    const Start *start = data;
    const Project *part = start->course->part;
    const Printout *originals[STAGE_TOOL + 1] = {0};
    return worker_open(worker, part, start->sandbox, error) &&
           run_originals(start->course, worker, part->sources->pdata[0], originals, error);
}

static bool try_variants(Worker *worker, void *data, GError **error)
{
    const Start *start = data;
    Course *course = start->course;
    bool is_well =
        worker->setting.workspace || worker_open(worker, course->part, start->sandbox, error);
    for (guint index; is_well && (index = course->next++) < course->variants->len;) {
        Variant *variant = course->variants->pdata[index];
        is_well = interrupt_check(error) && try_variant(course, worker, variant, error);
        if (is_well)
            events_send(course->part->events,
                        (Event){.kind = EVENT_VERDICT, .mutant = variant->mutant});
    }
    if (!is_well)
        course->next = course->variants->len;
    return is_well;
}

static bool build_all(Course *course, GError **error)
{
    const Project *part = course->part;
    g_autoptr(Sandbox) sandbox = engine_open_sandbox(part, error);
    g_autoptr(GPtrArray) workers = workers_new(part->config, MAX(course->variants->len, 1));
    g_autoptr(GPtrArray) first = g_ptr_array_new();
    g_autoptr(GPtrArray) originals =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    while (originals->len < workers->len)
        g_ptr_array_add(originals, g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                         (GDestroyNotify)printout_unref));
    g_ptr_array_add(first, workers->pdata[0]);
    course->originals = originals;
    Start start = {course, sandbox};
    if (!sandbox || !workers_do(first, begin, &start, part->events, error))
        return false;
    events_send(part->events, (Event){.kind = EVENT_PLAN, .total = course->variants->len});
    bool finished = workers_do(workers, try_variants, &start, part->events, error);
    events_send(part->events, (Event){.kind = EVENT_DONE});
    return finished;
}

static Effect effect_of(Status status, Effect so_far)
{
    return status_is_detected(status)     ? EFFECT_TESTS
           : status == STATUS_INVALID     ? EFFECT_BUILD
           : so_far == EFFECT_OUTPUT      ? EFFECT_OUTPUT
           : status_is_undetected(status) ? so_far
           : status == STATUS_FLAKY       ? EFFECT_UNSTEADY
                                          : EFFECT_PENDING;
}

/* Few variants fail, so a test that seldom does would be behind most of them. */
static bool repeat_failures(Engine *engine, const GPtrArray *mutants, GError **error)
{
    g_autoptr(GPtrArray) failed = g_ptr_array_new();
    FOR_EACH (Mutant, mutant, mutants) {
        if (status_is_detected(mutant->verdict.status)) {
            mutant_clear_verdict(mutant);
            g_ptr_array_add(failed, mutant);
        }
    }
    bool finished = !failed->len || engine_judge(engine, failed, 0, error);
    FOR_EACH (Mutant, mutant, failed) {
        if (status_is_undetected(mutant->verdict.status))
            mutant->verdict.status = STATUS_FLAKY;
    }
    return finished;
}

/* By the reference: no coverage tells which tests read the source, or look at names. */
static bool test_all(const Course *course, GError **error)
{
    g_autoptr(GPtrArray) built = g_ptr_array_new();
    FOR_EACH (const Variant, variant, course->variants) {
        if (variant->effect != EFFECT_BUILD)
            g_ptr_array_add(built, variant->mutant);
    }
    if (!built->len)
        return true;
    events_say(course->part->events, EVENT_NOTE, "Tests: %s",
               config_text(course->part->config, OPTION_TEST_COMMAND));
    g_autoptr(Engine) engine = engine_start(course->part, &command_runner, built->len, NULL, error);
    if (engine)
        engine->bench.survivor_reruns = 0;
    bool finished = engine && engine_judge(engine, built, 0, error);
    for (int repeat = 0; finished && repeat < FAILURE_REPEATS; repeat++)
        finished = repeat_failures(engine, built, error);
    FOR_EACH (Variant, variant, course->variants) {
        if (variant->effect != EFFECT_BUILD)
            variant->effect = effect_of(variant->mutant->verdict.status, variant->effect);
    }
    return finished;
}

static bool detect(Project *part, Checks checks, GError **error)
{
    part->keeps_brittle_tests = true;
    if (checks.runs_tests)
        return part_detect(part, error);
    if (part_has_language(part, "python"))
        return (part->python = python_find(part->config, part->config->root, part->entries, error));
    return !config_text(part->config, OPTION_TEST_COMMAND) || part_detect(part, error);
}

static bool try_part(Morph *morph, Project *part, Checks checks, GError **error)
{
    g_autoptr(GPtrArray) variants = g_ptr_array_new();
    FOR_EACH (Variant, variant, morph->variants) {
        if (morph->project->parts->pdata[variant->mutant->edits->source->part] == part)
            g_ptr_array_add(variants, variant);
    }
    Course course = {morph, part, checks, .variants = variants};
    if (!detect(part, checks, error))
        return false;
    FOR_EACH (const Source, source, part->sources) {
        if (!command_for(&course, STAGE_BUILD, source) && !checks.runs_tests && !checks.tool)
            return fail(error, FAULT_USAGE, "found no build for %s. Give one with --build-command",
                        source->path);
    }
    const char *build = command_for(&course, STAGE_BUILD, part->sources->pdata[0]);
    if (build)
        events_say(part->events, EVENT_NOTE, "Build: %s", build);
    g_mutex_init(&course.lock);
    bool finished = build_all(&course, error) && (!checks.runs_tests || test_all(&course, error));
    g_mutex_clear(&course.lock);
    return finished;
}

bool morph_try(Morph *morph, Checks checks, GError **error)
{
    FOR_EACH (Project, part, morph->project->parts) {
        if (part->sources->len && !try_part(morph, part, checks, error))
            return false;
    }
    guint open = variants_count(morph->variants, EFFECT_PENDING);
    return !open || fail(error, FAULT_INTERNAL, "the tests gave no verdict on %u variants", open);
}
