#include "native/cc_unset.h"

#include "native/cc_excerpt.h"
#include "native/cc_units.h"

#define WARNING "uninitialized\\]"

static int count_matches(const char *pattern, const char *text)
{
    g_auto(GStrv) parts = g_regex_split_simple(pattern, text, G_REGEX_RAW, 0);
    return MAX((int)g_strv_length(parts) - 1, 0);
}

/* What sets a local that is declared before the edit, without a value; NULL if there is none. */
static char *pattern_of_writes(const Excerpt *excerpt, const Edit *edit)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < excerpt->unset->len; i++) {
        Span name = g_array_index(excerpt->unset, Span, i);
        if (name.start < excerpt->body.start || name.end > edit->start)
            continue;
        g_string_append(names, names->len ? "|\\Q" : "\\Q");
        g_string_append_len(names, excerpt->source->text + name.start, name.end - name.start);
        g_string_append(names, "\\E");
    }
    return names->len ? g_strdup_printf("&(?:%s)\\b|\\b(?:%s)\\s*=(?!=)", names->str, names->str)
                      : NULL;
}

static bool drops_match(const char *pattern, const Edit *edit)
{
    g_autofree char *old = g_strndup(edit->source->text + edit->start, edit->end - edit->start);
    return count_matches(pattern, old) > count_matches(pattern, edit->replacement);
}

/* Sets `count` to -1 if the function does not compile by itself. */
static bool count_reads(Build *build, Edit edit, int *count, GError **error)
{
    const char *call = json_string_value(json_array_get(cc_units_of(build, edit.source), 0));
    g_auto(GStrv) rest = g_regex_split_simple(" -w(?= |$)", call ? call : "", G_REGEX_RAW, 0);
    g_autofree char *loud = g_strjoinv("", rest);
    g_autofree char *script =
        g_strconcat(loud, " -O1 -g0 -fno-lto -Wno-error -Wuninitialized", NULL);
    g_autofree char *output = NULL;
    if (call && !excerpt_compile(build, &edit, script, "/dev/null", &output, error))
        return false;
    *count = output ? count_matches(WARNING, output) : -1;
    return true;
}

bool cc_unset_check(Build *build, const Mutant *mutant, bool *may_read, GError **error)
{
    const Edit *edit = mutant->edits;
    Excerpt *excerpt = excerpt_around(build, edit);
    g_autofree char *writes = excerpt ? pattern_of_writes(excerpt, edit) : NULL;
    if (!writes)
        return true;
    int count = -1;
    if ((excerpt->unset_reads < 0 &&
         !count_reads(build, excerpt_edit_at_start(excerpt, ""), &excerpt->unset_reads, error)) ||
        (excerpt->unset_reads >= 0 && !count_reads(build, *edit, &count, error)))
        return false;
    *may_read = count < 0 ? drops_match(writes, edit) : count > excerpt->unset_reads;
    return true;
}
