#include "runner/runner.h"

#include "config/node.h"

#define NEAR_BODIES 8

#define MEMORY_FACTOR 4
#define LEAST_WRITTEN_LIMIT (256 * MEBIBYTE)

const RunnerType *runner_named(const char *name)
{
    const RunnerType *types[] = {&pytest_runner, &vitest_runner, &jest_runner, &mocha_runner,
                                 &node_runner,   &junit_runner,  &go_runner,   &cargo_runner,
                                 &cc_runner,     &command_runner};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (same(types[i]->name, name))
            return types[i];
    }
    return NULL;
}

GPtrArray *runner_node_steps(const Workspace *workspace)
{
    g_autofree char *command = workspace_translate(
        workspace, config_text(workspace->sandbox->config, OPTION_TEST_COMMAND));
    return node_steps(workspace->current, command);
}

Usage runner_limits(const Config *config, Usage used)
{
    double fixed = config_number(config, OPTION_TIMEOUT_SECONDS);
    return (Usage){
        .seconds = fixed > 0 ? fixed
                             : MAX(config_number(config, OPTION_TIMEOUT_MIN_SECONDS),
                                   config_number(config, OPTION_TIMEOUT_FACTOR) * used.seconds),
        .memory = MAX(config_integer(config, OPTION_MEMORY_MIN_MIB) * MEBIBYTE,
                      MEMORY_FACTOR * used.memory),
        .written = MAX(LEAST_WRITTEN_LIMIT, MEMORY_FACTOR * used.written),
    };
}

GPtrArray *trial_left_out_tests(const Trial *trial, const GArray *roster)
{
    GPtrArray *tests = g_ptr_array_new();
    for (guint i = 0; roster && i < roster->len; i++) {
        if (trial_leaves_out(trial, &g_array_index(roster, ListedTest, i)))
            g_ptr_array_add(tests, &g_array_index(roster, ListedTest, i));
    }
    return tests;
}

static void record_free(gpointer record)
{
    g_array_unref(((Record *)record)->sites);
    g_free(record);
}

Record *outcome_add_record(Outcome *outcome, const json_t *facts)
{
    Record *record = g_new(Record, 1);
    *record = (Record){
        .key = g_intern_string(json_text_at(facts, "key")),
        .name = g_intern_string(json_text_at(facts, "name")),
        .group = g_intern_string(json_text_at(facts, "group")),
        .home = g_intern_string(json_text_at(facts, "home")),
        .seconds = json_number_at(facts, "seconds"),
        .failed = json_flag_at(facts, "failed"),
        .shares = json_flag_at(facts, "shares"),
        .spawns = json_flag_at(facts, "spawns"),
        .is_random = json_flag_at(facts, "random"),
        .is_plain = json_flag_at(facts, "plain"),
        .is_tidy = json_flag_at(facts, "tidy"),
        .effort = {json_integer_at(facts, "steps"), json_number_at(facts, "cpu")},
        .sites = json_to_sizes(json_object_get(facts, "sites")),
    };
    if (!outcome->records)
        outcome->records = g_ptr_array_new_with_free_func(record_free);
    g_ptr_array_add(outcome->records, record);
    return record;
}

void outcome_clear(Outcome *outcome)
{
    g_clear_pointer(&outcome->records, g_ptr_array_unref);
    g_clear_pointer(&outcome->ran, g_array_unref);
    g_clear_pointer(&outcome->failures, g_ptr_array_unref);
    g_clear_pointer(&outcome->titles, g_ptr_array_unref);
    g_clear_pointer(&outcome->killers, g_ptr_array_unref);
    json_decref(outcome->preload);
    json_decref(outcome->items);
    *outcome = (Outcome){0};
}

void placement_by_switch(Placement *placement, const Setting *setting, const Mutant *mutant)
{
    const Edit *edit = mutant->edits;
    /* A child process may run the file as it is on disk. */
    gsize sites[] = {switches_number_of(setting->switches, mutant), SITE_OF_READING(edit->source)};
    if (!sites[0])
        return;
    GArray *all = g_array_append_vals(array_of(gsize), sites, 2);
    GArray *near = g_array_copy(all);
    /* What runs at load mostly sets up the functions that follow it. */
    Span next = bodies_after(setting->bodies, edit->source, edit->start);
    for (guint number = next.start; number < MIN(next.end, next.start + NEAR_BODIES); number++)
        g_array_append_vals(near, &(gsize){setting->bodies->first_site + number}, 1);
    *placement = (Placement){METHOD_SWITCH, all, g_array_ref(all), near, false};
}

void placement_clear(Placement *placement)
{
    g_clear_pointer(&placement->sites, g_array_unref);
    g_clear_pointer(&placement->own_sites, g_array_unref);
    g_clear_pointer(&placement->near_sites, g_array_unref);
}
