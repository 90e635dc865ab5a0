#include "mutate/operator.h"

#include "base/text.h"

const char *const severity_names[] = {"low", "medium", "high", NULL};

const Operator *operator_intern(const char *name, const char *category, const char *severity,
                                const char *summary)
{
    static GMutex lock;
    static GHashTable *known;
    HOLD(&lock);
    if (!known)
        known = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *key = g_strjoin("\n", name, category, severity, summary, NULL);
    Operator *op = g_hash_table_lookup(known, key);
    if (op)
        return op;
    int level = severity ? text_choose("severity", severity, severity_names, NULL) : -1;
    op = g_new(Operator, 1);
    *op = (Operator){g_intern_string(name), g_intern_string(category), g_intern_string(summary),
                     level < 0 ? SEVERITY_MEDIUM : level};
    g_hash_table_insert(known, g_steal_pointer(&key), op);
    return op;
}

const Operator *operator_read(const json_t *data, GError **error)
{
    g_auto(GStrv) categories = g_strsplit(CATEGORIES, " ", -1);
    const char *name = json_text_at(data, "name");
    const char *category = json_text_at(data, "category");
    const char *severity = json_text_at(data, "severity");
    bool is_sound =
        (text_matches("^[\\w.-]+\\z", name) ||
         fail(error, FAULT_USAGE, "an operator needs a `name` of letters, digits and dashes")) &&
        (category || fail(error, FAULT_USAGE, "it needs a `category`: one of " CATEGORIES)) &&
        text_choose("category", category, (const char *const *)categories, error) >= 0 &&
        (!severity || text_choose("severity", severity, severity_names, error) >= 0);
    return is_sound ? operator_intern(name, category, severity ? severity : "medium",
                                      json_text_at(data, "summary"))
                    : NULL;
}

const Operator *operator_of_model(const char *category)
{
    g_autofree char *name = g_strconcat("creative-", category, NULL);
    return operator_intern(name, CATEGORY_CREATIVE, "high", "A bug that a model has proposed");
}
