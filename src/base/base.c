#include "base/base.h"

#include <errno.h>

bool fail(GError **error, Fault fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(SABOT_ERROR, fault, format, arguments));
    va_end(arguments);
    return false;
}

bool fail_errno(GError **error, const char *format, ...)
{
    const char *cause = g_strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *action = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return fail(error, FAULT_INTERNAL, "%s: %s", action, cause);
}

guint count_up(GHashTable *counts, const void *key, guint step)
{
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) + step;
    g_hash_table_insert(counts, (gpointer)key, GUINT_TO_POINTER(count));
    return count;
}

const char *json_text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

gint64 json_integer_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

double json_number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

bool json_flag_at(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

json_t *json_from_strings(char *const *strings)
{
    json_t *array = json_array();
    FOR_EACH_STRING (string, strings)
        json_array_append_new(array, json_string(string));
    return array;
}

GStrv json_to_strings(const json_t *array)
{
    GStrv strings = g_new0(char *, json_array_size(array) + 1);
    for (size_t i = 0; json_is_string(json_array_get(array, i)); i++)
        strings[i] = g_strdup(json_string_value(json_array_get(array, i)));
    return strings;
}

json_t *json_from_numbers(const GArray *numbers)
{
    json_t *array = json_array();
    for (guint i = 0; i < numbers->len; i++)
        json_array_append_new(array, json_integer(g_array_index(numbers, guint, i)));
    return array;
}

GArray *json_to_sizes(const json_t *array)
{
    GArray *sizes = g_array_sized_new(FALSE, FALSE, sizeof(gsize), json_array_size(array));
    for (size_t i = 0; i < json_array_size(array); i++) {
        gsize size = json_integer_value(json_array_get(array, i));
        g_array_append_val(sizes, size);
    }
    return sizes;
}

GPtrArray *json_to_interned(const json_t *array)
{
    GPtrArray *texts = g_ptr_array_new();
    size_t i;
    const json_t *item;
    json_array_foreach (array, i, item) {
        if (json_is_string(item))
            g_ptr_array_add(texts, (gpointer)g_intern_string(json_string_value(item)));
    }
    return texts;
}
