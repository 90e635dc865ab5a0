/* Stryker's mutation-testing-report-schema, which its viewer and its dashboard read. */
#include "mutate/language.h"
#include "report/ratings.h"
#include "report/reporter.h"

/* The format repeats the list for each mutant, so a longer one is left out. */
#define MOST_COVERING 500

static const char *const statuses[STATUS_COUNT] = {
    [STATUS_PENDING] = "Pending",      [STATUS_KILLED] = "Killed",
    [STATUS_TIMEOUT] = "Timeout",      [STATUS_SURVIVED] = "Survived",
    [STATUS_UNCOVERED] = "NoCoverage", [STATUS_INVALID] = "CompileError",
    [STATUS_IGNORED] = "Ignored",      [STATUS_FLAKY] = "Ignored",
    [STATUS_ERROR] = "RuntimeError"};

static json_t *position_of(const Source *source, guint offset)
{
    Position at = source_utf16_position(source, offset);
    return json_pack("{si si}", "line", at.line, "column", at.column);
}

static json_t *list_killers(const Mutant *mutant, GHashTable *places)
{
    g_autoptr(GPtrArray) killers = mutant_killers(mutant);
    json_t *ids = json_array();
    FOR_EACH (const char, name, killers) {
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, name));
        if (place)
            json_array_append_new(ids, json_sprintf("%u", place - 1));
    }
    return ids;
}

static json_t *list_covering(const GArray *reach)
{
    json_t *ids = reach && reach->len <= MOST_COVERING ? json_array() : NULL;
    for (guint i = 0; ids && i < reach->len; i++)
        json_array_append_new(ids, json_sprintf("%u", g_array_index(reach, guint, i)));
    return ids;
}

static json_t *describe(const Mutant *mutant, GHashTable *places)
{
    const Edit *edit = mutant->edits;
    const Verdict *verdict = &mutant->verdict;
    return json_pack(
        "{ss ss ss s{so so} ss ss* so* so so*}", "id", mutant->id, "mutatorName", mutant->op->name,
        "replacement", edit->replacement, "location", "start",
        position_of(edit->source, edit->start), "end", position_of(edit->source, edit->end),
        "status", statuses[verdict->status], "statusReason",
        verdict->status == STATUS_FLAKY ? "flaky" : verdict->reason, "description",
        mutant->edit_count > 1 ? json_sprintf("The first of %u edits", mutant->edit_count) : NULL,
        "killedBy", list_killers(mutant, places), "coveredBy", list_covering(mutant->reach));
}

static void print_files(const Manifest *manifest, FILE *out)
{
    g_autoptr(GHashTable) places = ratings_index_names(manifest);
    const GPtrArray *mutants = manifest->mutants;
    for (guint next = 0; next < mutants->len;) {
        const Source *source = ((const Mutant *)mutants->pdata[next])->edits->source;
        print_json_part(out, next ? ",\n" : "\n", json_string(source->path));
        print_json_part(out, ":{\"language\":", json_string(source->language->name));
        print_json_part(out, ",\"source\":", json_string(source->text));
        for (guint first = next;
             next < mutants->len && ((const Mutant *)mutants->pdata[next])->edits->source == source;
             next++)
            print_json_part(out, next == first ? ",\"mutants\":[\n" : ",\n",
                            describe(mutants->pdata[next], places));
        fputs("]}", out);
    }
}

static void print(const Review *review, FILE *out)
{
    const Manifest *manifest = review->manifest;
    fputs(
        "{\"schemaVersion\":\"2\",\"thresholds\":{\"high\":80,\"low\":60},\"framework\":{\"name\":\"sabot\",\"version\":\"" SABOT_VERSION
        "\"},\"files\":{",
        out);
    print_files(manifest, out);
    /* The format has this name for tests whose file it does not know. */
    fputs("},\"testFiles\":{\"\":{\"tests\":[", out);
    for (guint i = 0; i < manifest->tests->len; i++)
        print_json_part(out, i ? ",\n" : "\n",
                        json_pack("{so ss}", "id", json_sprintf("%u", i), "name",
                                  g_array_index(manifest->tests, ListedTest, i).name));
    fputs("]}}}\n", out);
}

const Reporter stryker_reporter = {"stryker", "stryker.json", print};
