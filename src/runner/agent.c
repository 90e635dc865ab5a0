#include "runner/agent.h"

#include "base/files.h"

#include <signal.h>

/* How long a zygote may take to report the end of a child that was killed. */
#define REPORT_SECONDS 10

void zygote_close(Zygote *zygote)
{
    channel_close(&zygote->channel);
    readings_clear(&zygote->readings);
}

static json_t *pack_bodies(const Bodies *bodies)
{
    json_t *spans = json_array();
    for (guint number = 0; number < bodies->all->len; number++) {
        const Body *body = bodies_at(bodies, number);
        json_array_append_new(
            spans, json_pack("[iii]", body->source->number, body->span.start, body->span.end));
    }
    return spans;
}

json_t *agent_setup(const Setting *setting)
{
    const Workspace *workspace = setting->workspace;
    const Sandbox *sandbox = workspace->sandbox;
    json_t *files = json_array();
    FOR_EACH (const Source, source, setting->sources)
        json_array_append_new(files, json_string(source->path));
    g_autofree char *originals = path_join(sandbox->master, sandbox->project_path);
    return json_pack("{ss ss ss ss ss so so sI}", "folder", workspace->folder, "root",
                     workspace->root, "scratch", workspace->scratch, "originals", originals,
                     "project", sandbox->config->root, "files", files, "bodies",
                     pack_bodies(setting->bodies), "first_body",
                     (json_int_t)setting->bodies->first_site);
}

static json_t *pack_effort(Effort effort)
{
    return json_pack("[If]", (json_int_t)effort.steps, effort.cpu);
}

json_t *agent_plan(const Plan *plan)
{
    json_t *tests = json_array();
    for (guint i = 0; i < plan->tests->len; i++) {
        const PlannedTest *test = &g_array_index(plan->tests, PlannedTest, i);
        json_array_append_new(tests, json_pack("{ss so sb}", "key", test->key, "budget",
                                               pack_effort(test->budget), "plain", test->is_plain));
    }
    return json_pack("{ss so so sO? sb}", "op", "plan", "tests", tests, "load",
                     pack_effort(plan->load_budget), "preload", plan->preload, "traces",
                     plan->traces);
}

json_t *agent_mutant(const Trial *trial)
{
    json_t *edits = json_array();
    for (guint i = 0; i < trial->mutant->edit_count; i++) {
        const Edit *edit = &trial->mutant->edits[i];
        json_array_append_new(edits, json_pack("[iiis]", edit->source->number, edit->start,
                                               edit->end, edit->replacement));
    }
    return json_pack("{so sb}", "edits", edits, "exact_lines", trial->exact_lines);
}

bool agent_place(Zygote *zygote, const Trial *trial, Placement *placement, GError **error)
{
    g_autoptr(json_t) answer = NULL;
    json_t *question = json_pack("{ss so}", "op", "place", "mutant", agent_mutant(trial));
    if (!channel_ask(&zygote->channel, zygote->process, question, &answer, error))
        return false;
    zygote->is_lost = !answer;
    if (answer && json_flag_at(answer, "invalid"))
        placement->method = METHOD_INVALID;
    else if (json_flag_at(answer, "absent"))
        placement->method = METHOD_ABSENT;
    else if (answer && !json_flag_at(answer, "declined"))
        *placement = (Placement){json_flag_at(answer, "needs_load") ? METHOD_LOAD : METHOD_SWITCH,
                                 json_to_sizes(json_object_get(answer, "sites")),
                                 json_to_sizes(json_object_get(answer, "own_sites")),
                                 json_to_sizes(json_object_get(answer, "near_sites")), false};
    return true;
}

static json_t *pack_trial(const Setting *setting, const Trial *trial)
{
    const char *reuses[] = {
        [REUSE_LATER] = "later", [REUSE_IF_CLEAN] = "if_clean", [REUSE_AS_IT_IS] = "as_it_is"};
    json_t *request =
        json_pack("{ss sb sb sb ss*}", "op", "run", "survey", trial->is_survey, "reversed",
                  trial->is_reversed, "state", trial->wants_state, "reuse", reuses[trial->reuse]);
    if (trial->budget.steps)
        json_object_set_new(request, "budget", pack_effort(trial->budget));
    if (trial->mutant && setting->switches)
        json_object_set_new(request, "switch",
                            json_integer(switches_number_of(setting->switches, trial->mutant)));
    else if (trial->mutant)
        json_object_set_new(request, "mutant", agent_mutant(trial));
    if (trial->goes_on)
        json_object_set_new(request, "go_on", json_true());
    if (trial->is_itemized)
        json_object_set_new(request, "itemize", json_true());
    if (trial->with_company)
        json_object_set_new(request, "with_company", json_true());
    if (trial->tests)
        json_object_set_new(request, "tests", json_from_numbers(trial->tests));
    if (!trial->tests || trial->with_company)
        json_object_set_new(request, "left_out", json_from_strings(trial->left_out));
    return request;
}

/* One trial, from the request to the end of the process that carries it out. */
typedef struct {
    Zygote *zygote;
    Outcome *outcome;
    bool is_survey;
    double last_record, testing;
    pid_t child;
    bool has_result, was_cut, has_ended, lingers;
} Course;

static void take_readings(Zygote *zygote, GArray *sites)
{
    readings_take(&zygote->readings, zygote->setting, sites);
}

/* `message` is NULL for work that belongs to no test. */
static void on_record(Course *course, const json_t *message)
{
    Record *record = message ? outcome_add_record(course->outcome, message) : NULL;
    take_readings(course->zygote, record ? record->sites : NULL);
    if (record) {
        if (!json_object_get(message, "seconds"))
            record->seconds = seconds_now() - course->last_record;
    } else if (!course->outcome->records) {
        course->outcome->aside_seconds += seconds_now() - course->last_record;
    }
    course->last_record = seconds_now();
    channel_send(&course->zygote->channel, json_object());
}

static void take_trace(Outcome *outcome, const json_t *message)
{
    const json_t *ran = json_object_get(message, "ran");
    outcome->ran = json_is_array(ran) ? json_to_sizes(ran) : NULL;
}

static void on_result(Course *course, const json_t *message)
{
    const char *names[] = {
        [RESULT_PASSED] = "passed", [RESULT_FAILED] = "failed", [RESULT_CUT] = "cut"};
    Outcome *outcome = course->outcome;
    outcome->result = RESULT_LOST;
    for (Result result = 0; result < G_N_ELEMENTS(names); result++) {
        if (same(names[result], json_text_at(message, "result")))
            outcome->result = result;
    }
    outcome->reason = g_intern_string(json_text_at(message, "reason"));
    outcome->key = g_intern_string(json_text_at(message, "key"));
    outcome->name = g_intern_string(json_text_at(message, "name"));
    outcome->has_state = json_is_integer(json_object_get(message, "state"));
    outcome->state = json_integer_at(message, "state");
    outcome->preload = json_incref(json_object_get(message, "preload"));
    outcome->items = json_incref(json_object_get(message, "items"));
    outcome->bypassed = g_intern_string(json_text_at(message, "bypassed"));
    outcome->bypassed_by = g_intern_string(json_text_at(message, "bypassed_by"));
    take_trace(outcome, message);
    if (json_object_get(message, "failures"))
        outcome->failures = json_to_interned(json_object_get(message, "failures"));
    course->testing = json_number_value(json_object_get(message, "testing"));
    course->has_result = true;
    course->lingers = json_flag_at(message, "lingers");
}

static void on_end(Course *course, const json_t *message)
{
    Outcome *outcome = course->outcome;
    gint64 status = json_integer_at(message, "status");
    const char *running = json_text_at(message, "running");
    course->has_ended = true;
    if (!outcome->key && running && *running)
        outcome->key = g_intern_string(running);
    if (!course->has_result || course->was_cut)
        take_trace(outcome, message);
    if (course->has_result)
        return;
    outcome->reason = status == -SIGPROF ? "cpu" : "crash";
    /* A process that leaves early with status 0 passes, whatever its other tests would do. */
    outcome->result = status == 0 ? RESULT_LOST : status == -SIGPROF ? RESULT_CUT : RESULT_FAILED;
}

static void on_message(Course *course, const json_t *message)
{
    const char *event = json_text_at(message, "event");
    if (same(event, "started"))
        course->child = (pid_t)json_integer_at(message, "pid");
    else if (same(event, "result") && !course->has_result)
        on_result(course, message);
    else if (same(event, "ended"))
        on_end(course, message);
    else if (course->is_survey && (same(event, "record") || same(event, "aside")))
        on_record(course, same(event, "record") ? message : NULL);
}

static void cut(Course *course, Meter *meter)
{
    if (!course->has_result) {
        course->outcome->result = RESULT_CUT;
        course->outcome->reason = meter->exceeded;
        course->has_result = course->was_cut = true;
    }
    process_kill_branch(course->zygote->process, course->child);
    meter->limits = (Usage){.seconds = meter->used.seconds + REPORT_SECONDS};
    meter->exceeded = NULL;
    course->child = 0;
}

/* Takes `request`. */
static bool follow(Zygote *zygote, json_t *request, const Trial *trial, Outcome *outcome,
                   GError **error)
{
    readings_begin(&zygote->readings, zygote->setting);
    Course course = {zygote, outcome, trial->is_survey, .last_record = seconds_now(),
                     .child = zygote->lingering};
    g_auto(Meter) meter = meter_start(trial->limits);
    meter.unweighed = zygote->compiler;
    channel_send(&zygote->channel, request);
    while (!course.has_ended && !(course.lingers && course.child) && !zygote->is_lost) {
        g_autoptr(json_t) message = NULL;
        meter.lone = course.child;
        if (!channel_receive(&zygote->channel, zygote->process, &meter, &message, error))
            return false;
        if (message)
            on_message(&course, message);
        else if (meter.exceeded && course.child > 0)
            cut(&course, &meter);
        else
            zygote->is_lost = true;
    }
    zygote->lingering = course.has_ended ? 0 : course.child;
    outcome->used = meter.used;
    outcome->testing_seconds = course.testing;
    take_readings(zygote, outcome->ran);
    if (zygote->is_lost)
        outcome->result = RESULT_LOST;
    process_kill_strays(zygote->process);
    return true;
}

bool agent_run(Zygote *zygote, const Trial *trial, Outcome *outcome, GError **error)
{
    if (!workspace_use_layer(zygote->setting->workspace, zygote->layer, error))
        return false;
    if (zygote->lingering) {
        bool is_dismissed = !trial_takes_used_process(trial);
        if (!follow(zygote,
                    is_dismissed ? json_pack("{ss}", "op", "leave")
                                 : pack_trial(zygote->setting, trial),
                    trial, outcome, error))
            return false;
        /* A child that is no longer clean leaves without a result. */
        if (!is_dismissed && (outcome->result != RESULT_LOST || zygote->lingering))
            return true;
        outcome_clear(outcome);
    }
    outcome->result = RESULT_LOST;
    return zygote->is_lost || trial->reuse == REUSE_AS_IT_IS ||
           follow(zygote, pack_trial(zygote->setting, trial), trial, outcome, error);
}
