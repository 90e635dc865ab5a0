#include "mutate/rules.h"

#include "base/text.h"

#define RULES_PER_OPERATOR 1024

typedef struct {
    Rulebook *book;
    GStrv disabled_filters, without;
    GHashTable *shapes;   /* by name */
    GPtrArray *operators; /* in the order of their first mention, which ranks them */
    bool is_built_in;
} Builder;

static void condition_clear(gpointer condition)
{
    finder_free(((Condition *)condition)->finder);
}

static void rule_free(gpointer data)
{
    Rule *rule = data;
    g_array_unref(rule->conditions);
    g_clear_pointer(&rule->find, finder_free);
    g_clear_pointer(&rule->edit, g_regex_unref);
    g_strfreev(rule->operators);
    g_free(rule);
}

static void shape_free(gpointer shape)
{
    g_ptr_array_unref(((Shape *)shape)->rules);
    g_free(shape);
}

static Shape *add_shape(Rulebook *book, const char *patterns)
{
    Shape *shape = g_new(Shape, 1);
    *shape = (Shape){g_ptr_array_new(), false};
    g_ptr_array_add(book->shapes, shape);
    if (patterns && book->query)
        query_add(book->query, patterns, shape);
    return shape;
}

/* NULL if the language has no such construct. */
static Shape *shape_named(Builder *builder, const char *name)
{
    const char *patterns =
        json_text_at(json_object_get(builder->book->language->data, "shapes"), name);
    if (patterns && !g_hash_table_contains(builder->shapes, name))
        g_hash_table_insert(builder->shapes, (gpointer)name, add_shape(builder->book, patterns));
    return g_hash_table_lookup(builder->shapes, name);
}

static bool check_keys(json_t *data, GError **error)
{
    const char *keys[] = {"name",      "category", "severity",    "summary",   "language", "rules",
                          "query",     "shape",    "if",          "unless",    "at",       "find",
                          "swap",      "key",      "replacement", "separator", "together", "edit",
                          "operators", "prompt",   NULL};
    const char *key;
    const json_t *value;
    if (!json_is_object(data))
        return fail(error, FAULT_USAGE, "a rule is a table of keys, such as `query`");
    json_object_foreach (data, key, value) {
        if (text_choose("key", key, keys, error) < 0)
            return false;
    }
    return true;
}

static bool read_conditions(Rule *rule, json_t *table, bool is_negated, GError **error)
{
    const char *capture;
    const json_t *pattern;
    if (table && !json_is_object(table))
        return fail(error, FAULT_USAGE, "`if` and `unless` take patterns by capture: {site: '^a'}");
    json_object_foreach (table, capture, pattern) {
        if (!json_is_string(pattern))
            return fail(error, FAULT_USAGE, "the pattern for '%s' must be text", capture);
        Condition condition = {capture, finder_new(json_string_value(pattern), error), is_negated};
        if (!condition.finder)
            return false;
        g_array_append_val(rule->conditions, condition);
    }
    return true;
}

static bool read_rule(Rule *rule, json_t *data, GError **error)
{
    const char *kinds[] = {"never", "definition", "file", "project", "calls", NULL};
    const char *together = json_text_at(data, "together");
    const char *find = json_text_at(data, "find");
    const char *edit = json_text_at(data, "edit");
    int kind = together ? text_choose("value", together, kinds, error) : TOGETHER_NEVER;
    rule->together = MAX(kind, 0);
    rule->key = json_text_at(data, "key");
    rule->at = json_text_at(data, "at");
    rule->separator = json_text_at(data, "separator");
    rule->asks = json_object_get(data, "prompt");
    rule->replacements = json_object_get(data, rule->asks ? "prompt" : "replacement");
    rule->swaps = json_object_get(data, "swap");
    rule->operators = json_to_strings(json_object_get(data, "operators"));
    if (kind < 0 || !read_conditions(rule, json_object_get(data, "if"), false, error) ||
        !read_conditions(rule, json_object_get(data, "unless"), true, error))
        return false;
    rule->find = find ? finder_new(find, error) : NULL;
    if (find && !rule->find)
        return false;
    rule->edit =
        edit ? g_regex_new(edit, G_REGEX_RAW | G_REGEX_OPTIMIZE | G_REGEX_MULTILINE, 0, error)
             : NULL;
    return (!edit || rule->edit) &&
           (rule->is_filter || rule->replacements || rule->swaps ||
            fail(error, FAULT_USAGE, "the rule has no `replacement`, `swap` or `prompt`"));
}

static bool add_rule(Builder *builder, Rule like, json_t *data, GError **error)
{
    Rulebook *book = builder->book;
    const char *shape_name = json_text_at(data, "shape");
    const char *patterns = json_text_at(data, "query");
    if (!check_keys(data, error))
        return false;
    Shape *shape = shape_name ? shape_named(builder, shape_name)
                   : patterns ? add_shape(book, patterns)
                              : book->whole_file;
    if (!shape)
        return true;
    Rule *rule = g_memdup2(&like, sizeof like);
    rule->conditions = array_of(Condition);
    g_array_set_clear_func(rule->conditions, condition_clear);
    g_ptr_array_add(book->rules, rule);
    if (!read_rule(rule, data, error))
        return false;
    if (shape == book->whole_file && !rule->find && !rule->edit)
        return fail(error, FAULT_USAGE, "the rule has no `query`, `shape` or `find`");
    if (patterns && !strstr(patterns, "@site") && !strstr(patterns, "@skip") && !rule->at)
        return fail(error, FAULT_USAGE, "the query must capture what it changes as @site");
    g_ptr_array_add(rule->edit ? book->edit_filters : shape->rules, rule);
    return true;
}

/* A later mention of a name adds rules to the operator of the first. */
static const Operator *operator_of(Builder *builder, const json_t *data, bool is_filter,
                                   guint *place, GError **error)
{
    const char *name = json_text_at(data, "name");
    if (!name) {
        fail(error, FAULT_USAGE, "it has no `name`");
        return NULL;
    }
    for (*place = 0; *place < builder->operators->len; ++*place) {
        const Operator *known = builder->operators->pdata[*place];
        if (same(known->name, name))
            return known;
    }
    const Operator *op =
        is_filter ? operator_intern(name, NULL, NULL, NULL) : operator_read(data, error);
    if (op)
        g_ptr_array_add(builder->operators, (gpointer)op);
    return op;
}

static bool is_wanted(const Builder *builder, const json_t *data, bool is_filter)
{
    const char *name = json_text_at(data, "name");
    const json_t *language = json_object_get(data, "language");
    g_autoptr(json_t) names =
        json_is_string(language) ? json_pack("[O]", language) : json_incref((json_t *)language);
    bool is_ours = !names;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *text = json_string_value(json_array_get(names, i));
        const Language *named = text ? language_named(text, NULL) : NULL;
        is_ours |= named && named->name == builder->book->language->name;
    }
    return is_ours && !(is_filter && name &&
                        g_strv_contains((const char *const *)builder->disabled_filters, name));
}

static bool add_entry(Builder *builder, json_t *data, bool is_filter, GError **error)
{
    guint place;
    if (!check_keys(data, error))
        return false;
    if (!is_wanted(builder, data, is_filter))
        return true;
    guint known = builder->operators->len;
    const Operator *op = operator_of(builder, data, is_filter, &place, error);
    if (!op)
        return false;
    if (place == known && g_strv_contains((const char *const *)builder->without, op->name))
        return true;
    const json_t *rules = json_object_get(data, "rules");
    bool is_bare = !rules && builder->is_built_in && !json_object_get(data, "shape") &&
                   !json_object_get(data, "query") && !json_object_get(data, "find");
    for (size_t i = 0; i < (rules ? json_array_size(rules) : !is_bare); i++) {
        /* The user's operators come before all that are built in. */
        guint rank = (builder->is_built_in ? place + RULES_PER_OPERATOR : 0) * RULES_PER_OPERATOR +
                     builder->book->rules->len;
        Rule like = {.op = op, .is_filter = is_filter, .rank = rank};
        if (!add_rule(builder, like, rules ? json_array_get(rules, i) : data, error))
            return false;
    }
    return true;
}

static bool add_file(Builder *builder, const json_t *data, GError **error)
{
    size_t i;
    json_t *item;
    json_array_foreach (json_object_get(data, "skip"), i, item) {
        g_autoptr(json_t) rule = json_pack("{sO}", "query", item);
        if (!add_rule(builder, (Rule){.is_filter = true}, rule, error))
            return false;
    }
    const char *kinds[] = {"operators", "filters", NULL};
    FOR_EACH_STRING (kind, kinds) {
        json_array_foreach (json_object_get(data, kind), i, item) {
            if (add_entry(builder, item, same(kind, "filters"), error))
                continue;
            const char *name = json_text_at(item, "name");
            g_prefix_error(error, "%s: ", name ? name : kind);
            return false;
        }
    }
    return true;
}

static Rulebook *rulebook_empty(const Language *language)
{
    Rulebook *book = g_new0(Rulebook, 1);
    book->language = language;
    book->rules = g_ptr_array_new_with_free_func(rule_free);
    book->shapes = g_ptr_array_new_with_free_func(shape_free);
    book->edit_filters = g_ptr_array_new();
    book->type_patterns = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);
    book->query = language->grammar ? query_new(language->grammar) : NULL;
    book->whole_file = add_shape(book, NULL);
    const char *pattern;
    const json_t *value;
    json_object_foreach (json_object_get(language->data, "defaults"), pattern, value)
        g_ptr_array_add(book->type_patterns,
                        g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL));
    return book;
}

Rulebook *rulebook_new(const Language *language, const GPtrArray *own, GStrv disabled_filters,
                       GError **error)
{
    g_autoptr(Rulebook) book = rulebook_empty(language);
    g_autoptr(GHashTable) shapes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) operators = g_ptr_array_new();
    g_auto(GStrv) without = json_to_strings(json_object_get(language->data, "without"));
    Builder builder = {book, disabled_filters, without, shapes, operators, true};
    Shape *definition = shape_named(&builder, "definition");
    if (definition)
        definition->defines = true;
    if (!add_file(&builder, language->data, error))
        return NULL;
    builder.is_built_in = false;
    FOR_EACH (const RuleFile, file, own) {
        if (book->query)
            query_name_origin(book->query, file->origin);
        if (!add_file(&builder, file->data, error)) {
            g_prefix_error(error, "%s: ", file->origin);
            return NULL;
        }
    }
    return !book->query || query_compile(book->query, language->name, error)
               ? g_steal_pointer(&book)
               : NULL;
}

void rulebook_free(Rulebook *rulebook)
{
    g_ptr_array_unref(rulebook->rules);
    g_ptr_array_unref(rulebook->shapes);
    g_ptr_array_unref(rulebook->edit_filters);
    g_ptr_array_unref(rulebook->type_patterns);
    g_clear_pointer(&rulebook->query, query_free);
    g_free(rulebook);
}

char *rulebook_default(const Rulebook *rulebook, const char *type)
{
    const json_t *defaults = json_object_get(rulebook->language->data, "defaults");
    FOR_EACH (const GRegex, pattern, rulebook->type_patterns) {
        if (!g_regex_match(pattern, type, 0, NULL))
            continue;
        const char *value = language_text_at(defaults, g_regex_get_pattern(pattern));
        if (!value)
            return NULL;
        GString *text = g_string_new(value);
        g_string_replace(text, "${type}", type, 0);
        return g_string_free(text, FALSE);
    }
    return NULL;
}
