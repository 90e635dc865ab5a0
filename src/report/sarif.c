/* SARIF 2.1.0, within what GitHub's code scanning takes. */
#include "report/reporter.h"

#define MOST_RESULTS 25000
#define FINGERPRINT_LENGTH 16

/* In a message, braces would stand for an argument, and brackets for a link. */
static json_t *message_of(const char *text)
{
    g_autoptr(GString) escaped = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        if (strchr("{}[]\\", *at))
            g_string_append_c(escaped, strchr("{}", *at) ? *at : '\\');
        g_string_append_c(escaped, *at);
    }
    return json_pack("{ss}", "text", escaped->str);
}

static json_t *location_of(const Review *review, const Edit *edit)
{
    g_autofree char *path = review_path(review, edit->source);
    g_autofree char *uri = g_uri_escape_string(path, "/", FALSE);
    Position start = source_utf16_position(edit->source, edit->start);
    Position end = source_utf16_position(edit->source, edit->end);
    return json_pack("{s{s{ss ss} s{si si si si}}}", "physicalLocation", "artifactLocation", "uri",
                     uri, "uriBaseId", "%SRCROOT%", "region", "startLine", start.line,
                     "startColumn", start.column, "endLine", end.line, "endColumn", end.column);
}

static json_t *result_of(const Review *review, const Mutant *mutant)
{
    g_autofree char *sentence = review_sentence(mutant);
    g_autofree char *text = mutant_is_variant(mutant)
                                ? g_strdup(sentence)
                                : g_strdup_printf("%s. To try it: sabot apply %.*s", sentence,
                                                  SHORT_ID_LENGTH, mutant->id);
    json_t *others = json_array();
    for (guint i = 1; i < mutant->edit_count; i++)
        json_array_append_new(others, location_of(review, &mutant->edits[i]));
    return json_pack("{ss ss so s[o] so s{so}}", "ruleId", mutant->op->name, "level",
                     mutant->op->severity == SEVERITY_LOW ? "note" : "warning", "message",
                     message_of(text), "locations", location_of(review, mutant->edits),
                     "relatedLocations", others, "partialFingerprints", "primaryLocationLineHash",
                     json_sprintf("%.*s:1", FINGERPRINT_LENGTH, mutant->id));
}

static json_t *list_rules(const Review *review)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    json_t *rules = json_array();
    FOR_EACH (const Mutant, mutant, review->ranked) {
        const Operator *op = mutant->op;
        const Wording *wording = review_wording(mutant);
        if (!g_hash_table_add(seen, (gpointer)op->name))
            continue;
        g_autofree char *title = g_strdup_printf("%s: %s", wording->title, op->name);
        json_array_append_new(rules, json_pack("{ss so so so s{s[s]}}", "id", op->name,
                                               "shortDescription", message_of(title),
                                               "fullDescription", message_of(wording->meaning),
                                               "help", message_of(wording->advice), "properties",
                                               "tags", op->category));
    }
    return rules;
}

static void print(const Review *review, FILE *out)
{
    print_json_part(out,
                    "{\"version\":\"2.1.0\",\"runs\":[{\"columnKind\":\"utf16CodeUnits\",\"tool\":",
                    json_pack("{s{ss ss so}}", "driver", "name", "sabot", "version", SABOT_VERSION,
                              "rules", list_rules(review)));
    fputs(",\"results\":[", out);
    for (guint i = 0; i < MIN(review->ranked->len, MOST_RESULTS); i++)
        print_json_part(out, i ? ",\n" : "\n", result_of(review, review->ranked->pdata[i]));
    fputs("]}]}\n", out);
}

const Reporter sarif_reporter = {"sarif", "report.sarif", print};
