#include "base/text.h"
#include "cli/lookup.h"
#include "report/mutants.h"
#include "report/ratings.h"
#include "source/tree.h"

typedef struct {
    Invocation *invocation;
    const Output *out;
    char **arguments; /* those after the topic */
    char *statuses;
} Request;

/* Terse, the first cell of each row; in JSON, `items`, which is taken. */
static bool show_rows(const Output *out, const char *const *titles, const GPtrArray *rows,
                      json_t *items)
{
    if (out->format == FORMAT_JSON) {
        output_json(out, items);
        return true;
    }
    json_decref(items);
    if (out->format != FORMAT_TERSE)
        output_table(out, titles, rows);
    FOR_EACH (char *, row, rows) {
        if (out->format == FORMAT_TERSE)
            output_print(out, COLOR_NONE, "%s\n", row[0]);
    }
    return true;
}

static bool show_config(const Request *request, GError **error)
{
    Invocation *invocation = request->invocation;
    g_autoptr(Project) project = project_open(invocation->config, &invocation->events, error);
    g_autoptr(GError) cause = NULL;
    if (!project)
        return false;
    if (!project_divide(project, &cause) || !project_detect(project, &cause))
        events_say(&invocation->events, EVENT_WARNING, "%s", cause->message);
    const Config *config = project_settings(project);
    g_autoptr(GPtrArray) rows = table_new();
    json_t *values = json_object();
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        g_autofree char *line = config_to_toml(config, id);
        table_add(rows, line, config->origins[id], options[id].help, NULL);
        json_object_set(values, options[id].key, config->values[id]);
    }
    return show_rows(request->out, (const char *[]){"setting", "from", "meaning", NULL}, rows,
                     values);
}

static void add_file(GPtrArray *rows, json_t *paths, const char *path, const char *detail)
{
    g_autofree char *valid = g_utf8_make_valid(path, -1);
    table_add(rows, valid, detail, NULL);
    json_array_append_new(paths, json_string(valid));
}

static bool show_files(const Request *request, GError **error)
{
    Invocation *invocation = request->invocation;
    const char *name = request->arguments[0];
    const Language *language = name ? language_named(name, error) : NULL;
    g_autoptr(Project) project =
        !name || language ? project_open(invocation->config, &invocation->events, error) : NULL;
    if (!project || (language && !project_mutate(project, NULL, language, error)))
        return false;
    g_autoptr(GPtrArray) rows = table_new();
    json_t *paths = json_array();
    g_autofree guint *counts = g_new0(guint, project->sources->len + 1);
    FOR_EACH (const Mutant, mutant, project->mutants)
        counts[mutant->edits->source->index]++;
    FOR_EACH (const Source, source, project->sources) {
        g_autofree char *count = g_strdup_printf("%u", counts[source->index]);
        add_file(rows, paths, source->path, count);
    }
    FOR_EACH (const Entry, entry, project->entries) {
        if (!language && entry->kind != ENTRY_FOLDER)
            add_file(rows, paths, entry->path, entry->kind == ENTRY_FILE ? "copied" : "linked");
    }
    return show_rows(request->out, (const char *[]){"file", language ? "mutants" : "how", NULL},
                     rows, paths);
}

static bool parse_statuses(const char *text, bool *is_wanted, GError **error)
{
    const char *names[STATUS_COUNT + 3] = {[STATUS_COUNT] = "detected", "undetected"};
    memcpy((void *)names, (const void *)status_names, STATUS_COUNT * sizeof *names);
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    FOR_EACH_STRING (word, words) {
        int chosen = text_choose("status", word, names, error);
        if (chosen < 0)
            return false;
        for (Status status = 0; status < STATUS_COUNT; status++)
            is_wanted[status] |= chosen == (int)status ||
                                 (chosen == STATUS_COUNT && status_is_detected(status)) ||
                                 (chosen > STATUS_COUNT && status_is_undetected(status));
    }
    return true;
}

static bool show_last_run(const Request *request, const Project *scope, GError **error)
{
    bool is_wanted[STATUS_COUNT] = {0};
    g_autoptr(Manifest) manifest = parse_statuses(request->statuses, is_wanted, error)
                                       ? manifest_load(request->invocation->config->root, error)
                                       : NULL;
    if (!manifest)
        return false;
    g_autoptr(GHashTable) in_scope = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; scope && i < scope->mutants->len; i++)
        g_hash_table_add(in_scope, ((Mutant *)scope->mutants->pdata[i])->id);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    FOR_EACH (Mutant, mutant, manifest->mutants) {
        if (is_wanted[mutant->verdict.status] &&
            (!scope || g_hash_table_contains(in_scope, mutant->id)))
            g_ptr_array_add(chosen, mutant);
    }
    report_mutants(request->out, chosen, NULL);
    return true;
}

static bool show_mutations(const Request *request, GError **error)
{
    const char *name = request->arguments[0];
    if (request->statuses && !name)
        return show_last_run(request, NULL, error);
    g_autoptr(Project) project = lookup_language(request->invocation, request->arguments, error);
    if (!project || request->statuses)
        return project && show_last_run(request, project, error);
    report_mutants(request->out, project->mutants, NULL);
    return true;
}

static bool show_mutation(const Request *request, GError **error)
{
    g_auto(Lookup) lookup = {0};
    if (!lookup_mutant(request->invocation->config, &request->invocation->events,
                       request->arguments[0], &lookup, error))
        return false;
    if (request->out->format == FORMAT_JSON)
        output_json(request->out, mutant_to_json(lookup.mutant));
    else
        report_mutant(request->out, lookup.mutant, DIFF_FULL);
    if (request->out->format == FORMAT_MARKDOWN)
        report_surroundings(request->out, lookup.mutant);
    return true;
}

static bool show_tests(const Request *request, GError **error)
{
    g_autoptr(Manifest) manifest = manifest_load(request->invocation->config->root, error);
    if (manifest)
        report_ratings(request->out, manifest);
    return manifest != NULL;
}

static bool show_operators(const Request *request, GError **error)
{
    g_autoptr(Project) project = lookup_language(request->invocation, request->arguments, error);
    if (!project)
        return false;
    g_autoptr(GPtrArray) rows = table_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    json_t *items = json_array();
    FOR_EACH (const Operator, op, project->operators) {
        const char *summary = op->summary ? op->summary : "";
        if (!g_hash_table_add(seen, (gpointer)op->name))
            continue;
        table_add(rows, op->name, op->category, severity_names[op->severity], summary, NULL);
        json_array_append_new(items, json_pack("{ss ss ss ss}", "name", op->name, "category",
                                               op->category, "severity",
                                               severity_names[op->severity], "summary", summary));
    }
    return show_rows(request->out,
                     (const char *[]){"operator", "category", "severity", "what it does", NULL},
                     rows, items);
}

static bool show(Invocation *invocation, GError **error)
{
    const char *names[] = {"config", "files", "mutations", "mutation", "tests", "operators", NULL};
    const struct {
        bool (*show)(const Request *, GError **);
        guint least, most; /* arguments */
    } topics[] = {{show_config, 0, 0},   {show_files, 0, 1}, {show_mutations, 0, 2},
                  {show_mutation, 1, 1}, {show_tests, 0, 0}, {show_operators, 0, 1}};
    g_autofree char *statuses = NULL;
    const GOptionEntry own[] = {
        {"status", 0, 0, G_OPTION_ARG_FILENAME, &statuses,
         "Only the last run's mutations of these statuses, or detected or undetected", "A,B"},
        {0},
    };
    if (!invocation_parse(invocation, own, error) || !invocation_expect(invocation, 1, 3, error))
        return false;
    int topic = text_choose("topic", invocation->arguments[0], names, error);
    Request request = {invocation, &invocation->out, invocation->arguments + 1, statuses};
    return topic >= 0 &&
           invocation_expect(invocation, 1 + topics[topic].least, 1 + topics[topic].most, error) &&
           topics[topic].show(&request, error);
}

const Command show_command = {
    "show",
    "config | files [LANG] | mutations [LANG [FILE]] | mutation ID | tests | operators [LANG]",
    "Show settings, files, mutants, tests or operators, and run nothing", show};
