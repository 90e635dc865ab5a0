/* What every module uses: errors, loops over GLib's containers, and JSON. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <string.h>

/* The codes of SABOT_ERROR, which are also the program's exit statuses. */
typedef enum {
    FAULT_GATE = 1,
    FAULT_USAGE = 2,
    FAULT_BASELINE = 3,
    FAULT_INTERNAL = 4,
    FAULT_INTERRUPTED = 130,
} Fault;

#define SABOT_ERROR (g_quark_from_static_string("sabot"))

/* Both set `error` and return false. fail_errno appends the text of errno. */
bool fail(GError **error, Fault fault, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool fail_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declared names. */
#define FOR_EACH(Type, item, array)                                                                \
    for (__typeof__(Type) *item = NULL, **item##_at = (void *)(array)->pdata;                      \
         item##_at && (void *)item##_at < (void *)((array)->pdata + (array)->len) &&               \
         (item = *item##_at, true);                                                                \
         item##_at++)

/* `strings` ends with NULL, or is NULL. */
#define FOR_EACH_STRING(item, strings)                                                             \
    for (const char *item = NULL, *const *item##_at = (const char *const *)(strings);              \
         item##_at && (item = *item##_at); item##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Locks a mutex until the end of the scope. */
#define HOLD(mutex) [[maybe_unused]] g_autoptr(GMutexLocker) held = g_mutex_locker_new(mutex)

#define array_of(Type) g_array_new(FALSE, FALSE, sizeof(Type))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define MEBIBYTE ((gint64)1 << 20)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

static inline bool same(const char *a, const char *b)
{
    return g_strcmp0(a, b) == 0;
}

/* For arrays of guint. */
static inline int compare_indexes(gconstpointer a, gconstpointer b)
{
    return COMPARE(*(const guint *)a, *(const guint *)b);
}

static inline double seconds_now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

/* For a table of counts: adds `step` to that of `key`, and returns the sum. */
guint count_up(GHashTable *counts, const void *key, guint step);

/* Members of a JSON object; NULL, 0 or false where one is absent or of another type. */
const char *json_text_at(const json_t *object, const char *key);
gint64 json_integer_at(const json_t *object, const char *key);
double json_number_at(const json_t *object, const char *key);
bool json_flag_at(const json_t *object, const char *key);

json_t *json_from_strings(char *const *strings);
GStrv json_to_strings(const json_t *array); /* up to the first item that is none */
GPtrArray *json_to_interned(const json_t *array);
json_t *json_from_numbers(const GArray *numbers); /* of guint */
GArray *json_to_sizes(const json_t *array);       /* of gsize */
