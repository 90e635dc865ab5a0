#include "report/checks.h"

#include "base/text.h"
#include "report/mutants.h"

static const char *const kind_names[CHECK_KINDS] = {"agreement", "disagreement", "cut_short",
                                                    "unsteady"};

static json_t *check_to_json(const Check *check)
{
    const Verdict *reference = &check->reference;
    return json_pack("{ss so s{ss ss? s[s*]}}", "kind", kind_names[check->kind], "mutant",
                     mutant_to_json(check->mutant), "reference", "status",
                     status_names[reference->status], "reason", reference->reason, "killed_by",
                     reference->killed_by);
}

static void print_check(const Output *out, const Check *check)
{
    const char *remarks[CHECK_KINDS] = {"", "", ", given all the time it takes",
                                        ", but not always"};
    const char *killer = check->reference.killed_by;
    g_autofree char *verdict = verdict_describe(&check->reference);
    g_autofree char *name =
        killer && out->format == FORMAT_MARKDOWN ? markdown_code(killer) : g_strdup(killer);
    report_mutant(out, check->mutant, DIFF_SMALL);
    output_print(out, check->kind == CHECK_DISAGREES ? COLOR_RED : COLOR_NONE,
                 "  The reference says: %s%s%s%s\n\n", verdict, name ? " by " : "",
                 name ? name : "", remarks[check->kind]);
}

guint report_checks(const Output *out, const GArray *checks)
{
    guint counts[CHECK_KINDS] = {0};
    g_autoptr(json_t) findings = json_array();
    for (guint i = 0; i < checks->len; i++) {
        const Check *check = &g_array_index(checks, Check, i);
        counts[check->kind]++;
        if (out->format == FORMAT_JSON && check->kind != CHECK_AGREES)
            json_array_append_new(findings, check_to_json(check));
        else if (out->format == FORMAT_VERBOSE || check->kind != CHECK_AGREES)
            print_check(out, check);
    }
    guint disagreements = counts[CHECK_DISAGREES];
    if (out->format == FORMAT_JSON) {
        output_json(out, json_pack("{si si si si sO}", "checked", checks->len, "disagreements",
                                   disagreements, "cut_short", counts[CHECK_CUT_SHORT], "unsteady",
                                   counts[CHECK_UNSTEADY], "findings", findings));
        return disagreements;
    }
    output_print(out, COLOR_BOLD, "Checked %u mutant%s against the reference: %u disagreement%s",
                 checks->len, plural(checks->len), disagreements, plural(disagreements));
    if (counts[CHECK_CUT_SHORT])
        output_print(out, COLOR_NONE, ", %u cut short by a budget", counts[CHECK_CUT_SHORT]);
    if (counts[CHECK_UNSTEADY])
        output_print(out, COLOR_NONE, ", %u on which it is unsteady", counts[CHECK_UNSTEADY]);
    fputc('\n', out->file);
    return disagreements;
}
