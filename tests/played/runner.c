/* Linked into `sabot-model` in place of all runners. It passes each call on to tests/model.py,
 * which plays a test suite, and says there what the engine has asked for. */
#include "runner/runner.h"

#include "base/files.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

typedef struct {
    Runner base;
    FILE *line;
} Model;

static Runner *model_new(const RunnerType *type, const Setting *setting)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    gsize length = g_strlcpy(address.sun_path + 1, g_getenv("MODEL_SOCKET"), 100);
    int line = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    g_assert_true(line >= 0);
    g_assert_no_errno(connect(line, (struct sockaddr *)&address,
                              offsetof(struct sockaddr_un, sun_path) + 1 + length));
    Model *model = g_new(Model, 1);
    *model = (Model){{.type = type, .setting = setting}, fdopen(line, "r")};
    return &model->base;
}

static void model_free(Runner *runner)
{
    fclose(((Model *)runner)->line);
    g_free(runner);
}

/* Takes `question`. NULL if the model answers with an error. */
static json_t *ask(Runner *runner, const char *op, json_t *question, GError **error)
{
    g_autoptr(json_t) whole = question;
    const Setting *setting = runner->setting;
    json_object_update_new(
        whole, json_pack("{ss ss ss sI sI}", "op", op, "runner", runner->type->name, "root",
                         setting->workspace->root, "first_body",
                         (json_int_t)setting->bodies->first_site, "reading",
                         (json_int_t)SITE_OF_READING((const Source *)setting->sources->pdata[0])));
    FILE *line = ((Model *)runner)->line;
    g_autofree char *text = json_dumps(whole, 0);
    dprintf(fileno(line), "%s\n", text);
    g_autoptr(json_t) answer = json_loadf(line, JSON_DISABLE_EOF_CHECK, NULL);
    g_assert_nonnull(answer);
    if (!json_text_at(answer, "error"))
        return g_steal_pointer(&answer);
    fail(error, FAULT_INTERNAL, "%s", json_text_at(answer, "error"));
    return NULL;
}

static json_t *line_of(const Mutant *mutant)
{
    return json_integer(mutant ? source_line_of(mutant->edits->source, mutant->edits->start) : 0);
}

static bool model_ready(Runner *runner, GError **error)
{
    g_autoptr(json_t) answer = ask(runner, "ready", json_object(), error);
    runner->handicap = g_intern_string(json_text_at(answer, "handicap"));
    runner->spared.seconds = json_number_at(answer, "spared");
    return answer != NULL;
}

static bool model_place(Runner *runner, const Trial *trial, Placement *placement, GError **error)
{
    json_t *question = json_pack("{so sb sb}", "line", line_of(trial->mutant), "exact_lines",
                                 trial->exact_lines, "valid", trial->is_valid);
    g_autoptr(json_t) answer = ask(runner, "place", question, error);
    placement->method = json_integer_at(answer, "method");
    if (placement->method >= METHOD_SWITCH)
        *placement = (Placement){placement->method, json_to_sizes(json_object_get(answer, "sites")),
                                 json_to_sizes(json_object_get(answer, "own_sites")),
                                 json_to_sizes(json_object_get(answer, "near_sites")),
                                 json_flag_at(answer, "minds_speed")};
    return answer != NULL;
}

static json_t *list_planned(const Plan *plan, const GArray *tests)
{
    json_t *planned = tests ? json_array() : NULL;
    for (guint i = 0; tests && i < tests->len; i++) {
        const PlannedTest *test =
            &g_array_index(plan->tests, PlannedTest, g_array_index(tests, guint, i));
        json_array_append_new(planned, json_pack("[s[If]b]", test->key, test->budget.steps,
                                                 test->budget.cpu, test->is_plain));
    }
    return planned;
}

static json_t *describe(const Setting *setting, const Trial *trial)
{
    const Plan *plan = setting->plan;
    g_autofree char *switched =
        setting->switches ? switches_write(setting->switches, setting->sources->pdata[0], false)
                          : NULL;
    return json_pack(
        "{so so? so s{sb sb sb sb sb sb sb sb} si s[If] s[fII] ss? sb sb so?}", "line",
        line_of(trial->mutant), "planned", list_planned(plan, trial->tests), "left_out",
        json_from_strings(trial->left_out), "flags", "survey", trial->is_survey, "reversed",
        trial->is_reversed, "fresh", trial->is_fresh, "state", trial->wants_state, "company",
        trial->with_company, "itemized", trial->is_itemized, "on", trial->goes_on, "exact",
        trial->exact_lines, "reuse", trial->reuse, "budget", trial->budget.steps, trial->budget.cpu,
        "limits", trial->limits.seconds, trial->limits.memory, trial->limits.written, "switched",
        switched, "traces", plan && plan->traces, "has_order", plan && plan->has_order, "load",
        plan ? json_pack("[If]", plan->load_budget.steps, plan->load_budget.cpu) : NULL);
}

static GPtrArray *names_at(const json_t *answer, const char *key)
{
    return json_object_get(answer, key) ? json_to_interned(json_object_get(answer, key)) : NULL;
}

static bool model_run(Runner *runner, const Trial *trial, Outcome *outcome, GError **error)
{
    g_autoptr(json_t) answer = ask(runner, "run", describe(runner->setting, trial), error);
    const json_t *ran = json_object_get(answer, "ran");
    *outcome = (Outcome){
        .result = json_integer_at(answer, "result"),
        .reason = g_intern_string(json_text_at(answer, "reason")),
        .key = g_intern_string(json_text_at(answer, "key")),
        .has_state = json_is_integer(json_object_get(answer, "state")),
        .state = json_integer_at(answer, "state"),
        .used = {json_number_at(answer, "seconds"), .memory = json_integer_at(answer, "memory"),
                 .written = json_integer_at(answer, "written"),
                 .queued = json_number_at(answer, "queued")},
        .exit_status = (int)json_integer_at(answer, "exit_status"),
        .ran = json_is_array(ran) ? json_to_sizes(ran) : NULL,
        .items = json_incref(json_object_get(answer, "items")),
        .failures = names_at(answer, "failures"),
        .titles = names_at(answer, "titles"),
        .killers = names_at(answer, "killers"),
        .bypassed = g_intern_string(json_text_at(answer, "bypassed")),
        .bypassed_by = g_intern_string(json_text_at(answer, "bypassed_by")),
    };
    size_t i;
    const json_t *facts;
    json_array_foreach (json_object_get(answer, "records"), i, facts)
        outcome_add_record(outcome, facts);
    return answer != NULL;
}

static bool ask_of(Runner *runner, const char *op, const Mutant *mutant, bool *is_so,
                   GError **error)
{
    g_autoptr(json_t) answer = ask(runner, op, json_pack("{so}", "line", line_of(mutant)), error);
    *is_so = json_flag_at(answer, "yes");
    return answer != NULL;
}

static bool model_doubt(Runner *runner, const Mutant *mutant, bool *may_differ, GError **error)
{
    return ask_of(runner, "doubt", mutant, may_differ, error);
}

static bool model_compare(Runner *runner, const Mutant *mutant, bool *is_twin, GError **error)
{
    return ask_of(runner, "compare", mutant, is_twin, error);
}

static bool model_foresee(Runner *runner, const GPtrArray *mutants, GError **error)
{
    json_t *lines = json_array();
    FOR_EACH (const Mutant, mutant, mutants)
        json_array_append_new(lines, line_of(mutant));
    g_autoptr(json_t) answer = ask(runner, "foresee", json_pack("{so}", "lines", lines), error);
    return answer != NULL;
}

static bool model_build(Runner *runner, const Runner *first, GError **error)
{
    g_autoptr(json_t) answer =
        ask(runner, "build", json_pack("{sb}", "is_first", runner == first), error);
    return answer != NULL;
}

static bool has_trait(const char *name)
{
    return strstr(g_getenv("MODEL_TRAITS"), name) != NULL;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,misc-use-internal-linkage): for the linker's --wrap. */
const RunnerType __wrap_command_runner = {"command", model_new, model_ready, .run = model_run,
                                          .free = model_free};

const RunnerType *__wrap_runner_named([[maybe_unused]] const char *name)
/* NOLINTEND(bugprone-reserved-identifier,misc-use-internal-linkage) */
{
    static RunnerType fast;
    fast = (RunnerType){"model",
                        model_new,
                        model_ready,
                        model_place,
                        model_run,
                        model_free,
                        has_trait("builds") ? model_build : NULL,
                        has_trait("foresees") ? model_foresee : NULL,
                        has_trait("doubts") ? model_doubt : NULL,
                        has_trait("compares") ? model_compare : NULL,
                        has_trait("uses_switches"),
                        has_trait("keeps_order")};
    return has_trait("slow") ? &__wrap_command_runner : &fast;
}
