#include "server/mcp_tools.h"

#include "base/files.h"
#include "base/text.h"
#include "engine/lookup.h"
#include "mutate/definitions.h"
#include "report/diff.h"
#include "report/mutants.h"
#include "report/review.h"
#include "report/summary.h"
#include "report/worth.h"

#define PAGE_LENGTH 10
#define FIRST_SURVIVORS 5
#define MOST_TESTS 10
#define MOST_LINES 60
#define PATHS                                                                                      \
    "\"paths\": {\"type\": \"array\", \"items\": {\"type\": \"string\"}, \"description\": "        \
    "\"Files or folders from the project's root, each perhaps with :FROM-TO for lines\"}"
#define ID "\"id\": {\"type\": \"string\", \"description\": \"The mutant's id, or its beginning\"}"

static GStrv paths_of(const Config *config, const json_t *arguments)
{
    GStrv paths = json_to_strings(json_object_get(arguments, "paths"));
    for (char **path = paths; *path; path++) {
        g_autofree char *given = *path;
        *path = g_canonicalize_filename(given, config->root);
    }
    return paths;
}

static void add_line(GString *text, const Mutant *mutant)
{
    g_autofree char *place = mutant_location(mutant);
    g_autofree char *sentence = review_sentence(mutant);
    g_string_append_printf(text, "%.*s %s%s%s: %s%s\n", SHORT_ID_LENGTH, mutant->id, place,
                           *mutant->definition ? " in " : "", mutant->definition, sentence,
                           mutant->opinion.is_equivalent ? " (equivalent, in a model's opinion)"
                                                         : "");
}

static void add_page(GString *text, const GArray *ranked, guint first, guint length)
{
    guint end = MIN(ranked->len, first + length);
    for (guint i = first; i < end; i++)
        add_line(text, g_array_index(ranked, Worth, i).mutant);
    if (end < ranked->len)
        g_string_append_printf(text, "%u more.", ranked->len - end);
}

static bool list_survivors(Config *config, const json_t *arguments, GString *text, GError **error)
{
    g_auto(GStrv) paths = paths_of(config, arguments);
    g_autoptr(Project) project = lookup_project(config, &events_unheard, paths, NULL, error);
    if (!project)
        return false;
    g_autoptr(GArray) ranked = worth_rank(project->mutants, config);
    Tally tally = tally_mutants(project->mutants);
    guint first = CLAMP(json_integer_at(arguments, "offset"), 0, ranked->len);
    g_string_append_printf(text,
                           "%u undetected, %u detected, %u not tested since their file changed.\n",
                           ranked->len, tally_detected(&tally), tally.of[STATUS_PENDING]);
    add_page(text, ranked, first, PAGE_LENGTH);
    if (first + PAGE_LENGTH < ranked->len)
        g_string_append_printf(text, " Next offset: %u", first + PAGE_LENGTH);
    return true;
}

static void add_code(GString *text, const Edit *edit)
{
    const Source *source = edit->source;
    g_autoptr(GArray) definitions = definitions_find(source);
    Span home = definitions_around(definitions, edit);
    guint own = source_line_of(source, edit->start);
    guint first =
        MAX(source_line_of(source, home.start), MAX(own, MOST_LINES / 2) - MOST_LINES / 2);
    guint last = MIN(source_line_of(source, home.end), first + MOST_LINES);
    for (guint line = first; line <= last; line++) {
        guint start = source_line_start(source, line);
        g_string_append_printf(text, "%4u  %.*s\n", line,
                               (int)(source_line_end(source, line) - start), source->text + start);
    }
}

static void add_tests(GString *text, const Manifest *manifest, const GArray *reach)
{
    g_string_append_printf(text, "\n%u test%s ran this code:\n", reach->len, plural(reach->len));
    for (guint i = 0; i < MIN(reach->len, MOST_TESTS); i++)
        g_string_append_printf(
            text, "%s\n",
            g_array_index(manifest->tests, ListedTest, g_array_index(reach, guint, i)).name);
}

static void add_verdict(GString *text, const Mutant *mutant)
{
    g_autofree char *place = mutant_location(mutant);
    g_autofree char *verdict = verdict_describe(&mutant->verdict);
    const char *killer = mutant->verdict.killed_by;
    g_string_append_printf(text, "%.*s %s: %s%s%s\n", SHORT_ID_LENGTH, mutant->id, place, verdict,
                           killer ? " by " : "", killer ? killer : "");
}

static bool show_mutant(Config *config, const json_t *arguments, GString *text, GError **error)
{
    g_auto(Lookup) lookup = {0};
    if (!lookup_mutant(config, &events_unheard, json_text_at(arguments, "id"), &lookup, error))
        return false;
    const Mutant *mutant = lookup.mutant;
    g_autofree char *diff = diff_text(mutant, DIFF_SMALL);
    g_autofree char *opinion = opinion_describe(mutant->opinion);
    add_verdict(text, mutant);
    g_string_append_printf(text, "%s%s\nThe original:\n", diff, opinion ? opinion : "");
    add_code(text, mutant->edits);
    if (mutant->reach)
        add_tests(text, lookup.manifest, mutant->reach);
    return true;
}

static bool aim_run(Config *config, const json_t *arguments, Order *order, GError **error)
{
    json_t *since = json_object_get(arguments, "since");
    json_t *most = json_object_get(arguments, "max_mutants");
    if ((since && !config_set(config, "since", since, "since", error)) ||
        (most && !config_set(config, "max_mutants", most, "max_mutants", error)))
        return false;
    order->paths = paths_of(config, arguments);
    return true;
}

static void tell_run(const Manifest *manifest, const Config *config, GString *text)
{
    Tally tally = tally_mutants(manifest->mutants);
    g_autofree char *counts = tally_describe(&tally);
    g_autoptr(GArray) ranked = worth_rank(manifest->mutants, config);
    g_string_append_printf(text, "The tests noticed %u of %u mutants (%s).\n",
                           tally_detected(&tally),
                           tally_detected(&tally) + tally_undetected(&tally), counts);
    add_page(text, ranked, 0, FIRST_SURVIVORS);
}

static bool aim_check(Config *config, const json_t *arguments, Order *order, GError **error)
{
    return order_mutant(order, config, json_text_at(arguments, "id"), error);
}

static void tell_check(const Manifest *manifest, [[maybe_unused]] const Config *config,
                       GString *text)
{
    FOR_EACH (const Mutant, mutant, manifest->mutants)
        add_verdict(text, mutant);
    if (!manifest->mutants->len)
        g_string_append(text, "The code no longer has this mutant.");
}

static const Tool tools[] = {
    {"run",
     "Plants small bugs (mutants) in a copy of the project and runs its tests on each. Returns the "
     "counts, and the best of those that no test noticed. A whole project can take minutes.",
     PATHS
     ", \"since\": {\"type\": \"string\", \"description\": \"Only the lines changed since this "
     "git ref\"}, \"max_mutants\": {\"type\": \"integer\", \"description\": \"Only a sample\"}",
     .aim = aim_run, .tell = tell_run},
    {"list_survivors",
     "Lists the mutants that no test has noticed, the most worth a test first, ten at a time.",
     PATHS ", \"offset\": {\"type\": \"integer\", \"description\": \"How many to pass over\"}",
     .answer = list_survivors},
    {"show_mutant", "Shows a mutant's diff, the function around it, and the tests that run it.", ID,
     "id", .answer = show_mutant},
    {"check_mutant",
     "Runs today's tests on one mutant, and says whether they kill it. Call it after saving a test.",
     ID, "id", .aim = aim_check, .tell = tell_check},
};

const Tool *tool_named(const char *name)
{
    for (const Tool *tool = tools; tool < tools + G_N_ELEMENTS(tools); tool++) {
        if (same(tool->name, name))
            return tool;
    }
    return NULL;
}

static json_t *properties_of(const Tool *tool)
{
    g_autofree char *text = g_strconcat("{", tool->parameters, "}", NULL);
    return json_loads(text, 0, NULL);
}

json_t *tools_to_json(void)
{
    json_t *all = json_array();
    for (const Tool *tool = tools; tool < tools + G_N_ELEMENTS(tools); tool++)
        json_array_append_new(all, json_pack("{ss ss s{ss so s[s*] sb} s{sb sb}}", "name",
                                             tool->name, "description", tool->description,
                                             "inputSchema", "type", "object", "properties",
                                             properties_of(tool), "required", tool->required,
                                             "additionalProperties", false, "annotations",
                                             "readOnlyHint", !tool->aim, "destructiveHint", false));
    return all;
}

static const char *type_of(const json_t *value)
{
    g_auto(GStrv) texts = json_to_strings(value);
    return json_is_string(value)                                                    ? "string"
           : json_is_integer(value)                                                 ? "integer"
           : json_is_array(value) && g_strv_length(texts) == json_array_size(value) ? "array"
                                                                                    : "other";
}

bool tool_check(const Tool *tool, json_t *arguments, GError **error)
{
    g_autoptr(json_t) properties = properties_of(tool);
    const char *name;
    const json_t *value;
    json_object_foreach (arguments, name, value) {
        const char *type = json_text_at(json_object_get(properties, name), "type");
        if (!same(type, type_of(value)))
            return type ? fail(error, FAULT_USAGE, "`%s` must be of the type %s", name, type)
                        : fail(error, FAULT_USAGE, "%s takes no `%s`", tool->name, name);
    }
    return !tool->required || json_object_get(arguments, tool->required) ||
           fail(error, FAULT_USAGE, "%s needs `%s`", tool->name, tool->required);
}
