#include "report/replayed.h"

#include "report/mutants.h"

typedef enum {
    FATE_FIXED,
    FATE_REGRESSED,
    FATE_GONE,
    FATE_OTHER,
} Fate;

static Fate fate_of(Status before, const Mutant *now)
{
    if (!now)
        return before == STATUS_IGNORED ? FATE_OTHER : FATE_GONE;
    if (status_is_undetected(before) && status_is_detected(now->verdict.status))
        return FATE_FIXED;
    return status_is_detected(before) && status_is_undetected(now->verdict.status) ? FATE_REGRESSED
                                                                                   : FATE_OTHER;
}

void report_replay(const Output *out, const Manifest *earlier, const Manifest *now)
{
    const char *keys[] = {"fixed", "regressed", "gone"};
    const char *headings[] = {"Fixed: a test now notices these",
                              "Regressed: no test notices these any more",
                              "Gone: the code has changed"};
    g_autoptr(GHashTable) by_id = mutants_by_id(now->mutants);
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    while (lists->len <= FATE_OTHER)
        g_ptr_array_add(lists, g_ptr_array_new());
    FOR_EACH (Mutant, mutant, earlier->mutants) {
        Mutant *again = g_hash_table_lookup(by_id, mutant->id);
        g_ptr_array_add(lists->pdata[fate_of(mutant->verdict.status, again)],
                        again ? again : mutant);
    }
    g_autoptr(json_t) document = json_pack("{so}", "summary", manifest_summary(now));
    for (Fate fate = 0; fate < FATE_OTHER; fate++) {
        const GPtrArray *list = lists->pdata[fate];
        if (out->format != FORMAT_JSON) {
            output_print(out, COLOR_BOLD, "%u %s%s", list->len, keys[fate],
                         fate == FATE_GONE ? "\n" : ", ");
            continue;
        }
        json_t *items = json_array();
        FOR_EACH (const Mutant, mutant, list)
            json_array_append_new(items, mutant_to_json(mutant));
        json_object_set_new(document, keys[fate], items);
    }
    if (out->format == FORMAT_JSON)
        output_json(out, json_incref(document));
    for (Fate fate = 0; fate < FATE_OTHER && out->format != FORMAT_JSON; fate++) {
        if (!((const GPtrArray *)lists->pdata[fate])->len)
            continue;
        output_heading(out, headings[fate]);
        report_mutants(out, lists->pdata[fate], NULL);
    }
}
