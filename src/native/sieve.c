#include "native/sieve.h"

#include "base/files.h"
#include "sandbox/builds.h"

#define UNLINKED_NAME "undefined (?:reference to .|symbol: )(?:\\w+::)*(\\w+)"
#define MARKER "sabot_(?:\\d+_)?on\\((\\d+)\\)"

static void begin_step(Build *build)
{
    g_string_truncate(build->log, 0);
    build->has_failed = false;
}

static bool write_text(Build *build, const Source *source, const char *text, GError **error)
{
    g_autoptr(GBytes) bytes = source_encode(source, text);
    return workspace_edit(build->workspace, source, bytes, error);
}

/* Plain ones too, since build tools go by the time of a change. */
static bool write_switches(Build *build, bool is_spread, GError **error)
{
    begin_step(build);
    FOR_EACH (const Source, source, build->setting->sources) {
        g_autofree char *own = switches_write(build->setting->switches, source, is_spread);
        g_autofree char *text =
            g_strconcat(build->moves_lines ? "\n" : "", own ? own : source->text, NULL);
        g_autofree char *whole =
            own && build->builder->attach ? build->builder->attach(build, source, text) : NULL;
        if (!write_text(build, source, whole ? whole : text, error))
            return false;
    }
    return true;
}

/* Compilers give paths from all kinds of folders. */
static const Source *source_named(const Build *build, const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, build->workspace->current);
    g_autofree char *ending = g_canonicalize_filename(path, "/");
    const Source *found = NULL;
    FOR_EACH (const Source, source, build->setting->sources) {
        g_autofree char *own = path_join(build->workspace->root, source->path);
        if (same(own, whole))
            return source;
        if (!found && g_str_has_suffix(own, ending))
            found = source;
    }
    return found;
}

/* `own_error` may be NULL. */
static bool is_own_error(const GRegex *own_error, const GMatchInfo *match)
{
    int end;
    g_match_info_fetch_pos(match, 0, NULL, &end);
    const char *rest = g_match_info_get_string(match) + end;
    return own_error &&
           g_regex_match_full(own_error, rest, (gssize)strcspn(rest, "\n"), 0, 0, NULL, NULL);
}

/* By source: an array of the log's Complaints. */
static GHashTable *read_errors(const Build *build)
{
    GHashTable *errors = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GRegex) regex =
        g_regex_new(build->builder->error_line, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    const char *pattern = build->builder->own_error;
    g_autoptr(GRegex) own_error = pattern ? g_regex_new(pattern, G_REGEX_RAW, 0, NULL) : NULL;
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, build->log->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *path = g_match_info_fetch_named(match, "file");
        g_autofree char *digits = g_match_info_fetch_named(match, "line");
        const Source *source = source_named(build, path);
        Complaint complaint = {g_ascii_strtoull(digits, NULL, 10), is_own_error(own_error, match)};
        if (source && !g_hash_table_contains(errors, source))
            g_hash_table_insert(errors, (gpointer)source, array_of(Complaint));
        if (source)
            g_array_append_val(g_hash_table_lookup(errors, source), complaint);
    }
    return errors;
}

/* A linker names no line, but the function that a mutant has brought in. */
static bool blame_unlinked(Build *build)
{
    Switches *switches = build->setting->switches;
    g_autoptr(GRegex) regex = g_regex_new(UNLINKED_NAME, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool has_found = false;
    for (g_regex_match(regex, build->log->str, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_expand_references(match, "\\\\b\\1\\\\b", NULL);
        g_autoptr(GRegex) name = g_regex_new(word, G_REGEX_RAW, 0, NULL);
        for (guint number = 1; number <= switches_count(switches); number++) {
            if (switches_fate(switches, number) > FATE_WIDE ||
                !g_regex_match(name, switches_mutant(switches, number)->edits->replacement, 0,
                               NULL))
                continue;
            switches_set_fate(switches, number, FATE_APART);
            has_found = true;
        }
    }
    return has_found;
}

/* False if no switch is to blame. */
static bool blame(Build *build, bool is_spread)
{
    g_autoptr(GHashTable) errors = read_errors(build);
    bool has_found = false;
    FOR_EACH (const Source, source, build->setting->sources) {
        const GArray *own = g_hash_table_lookup(errors, source);
        has_found |= own && switches_blame(build->setting->switches, source, own, is_spread);
    }
    return has_found || blame_unlinked(build);
}

/* A file none of whose switches is compiled in takes its other mutants with it. */
static bool find_absent(Build *build, GError **error)
{
    Switches *switches = build->setting->switches;
    g_autoptr(GString) text = g_string_new(NULL);
    begin_step(build);
    if (!build->builder->read_compiled(build, text, error))
        return false;
    guint count = switches_count(switches);
    g_autofree bool *is_compiled = g_new0(bool, count + 1);
    g_autofree bool *has_absent = g_new0(bool, build->setting->sources->len);
    g_autofree bool *has_compiled = g_new0(bool, build->setting->sources->len);
    bool has_any = sieve_read_markers(text->str, is_compiled, count);
    for (guint number = 1; number <= count; number++) {
        guint source = switches_mutant(switches, number)->edits->source->number;
        Fate fate = switches_fate(switches, number);
        has_compiled[source] |=
            is_compiled[number] || fate == FATE_REJECTED || fate == FATE_INVALID;
        has_absent[source] |= fate <= FATE_WIDE && !is_compiled[number];
    }
    for (guint number = 1; has_any && number <= count; number++) {
        guint source = switches_mutant(switches, number)->edits->source->number;
        if (switches_fate(switches, number) <= FATE_WIDE
                ? !is_compiled[number]
                : has_absent[source] && !has_compiled[source])
            switches_set_fate(switches, number, FATE_ABSENT);
    }
    return true;
}

guint sieve_read_markers(const char *text, bool *is_marked, guint count)
{
    g_autoptr(GRegex) regex = g_regex_new(MARKER, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    guint added = 0;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int start;
        g_match_info_fetch_pos(match, 1, &start, NULL);
        guint64 number = g_ascii_strtoull(text + start, NULL, 10);
        if (number && number <= count && !is_marked[number]) {
            is_marked[number] = true;
            added++;
        }
    }
    return added;
}

/* A rejected mutant, as a plain edit among others. */
typedef struct {
    guint number;
    const Edit *edit;
    Span unit;
    Span lines; /* of the unit in the edited text; the end is the last */
} Suspect;

static int count_lines(const char *text, gsize length)
{
    int count = 0;
    for (gsize i = 0; i < length; i++)
        count += text[i] == '\n';
    return count;
}

/* Moves one for each unit from `waiting` to `batch`: units do not make errors in each other. */
static void take_batch(GArray *waiting, GArray *batch)
{
    guint left = 0;
    for (guint i = 0; i < waiting->len; i++) {
        Suspect each = g_array_index(waiting, Suspect, i);
        const Suspect *last = batch->len ? &g_array_index(batch, Suspect, batch->len - 1) : NULL;
        const Source *source = each.edit->source;
        if (last && last->edit->source == source &&
            source_line_of(source, each.unit.start) <= source_line_of(source, last->unit.end))
            g_array_index(waiting, Suspect, left++) = each;
        else
            g_array_append_val(batch, each);
    }
    g_array_set_size(waiting, left);
}

static bool write_batch(Build *build, const Source *source, GArray *batch, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    guint copied = 0;
    int shift = 0;
    for (guint i = 0; i < batch->len; i++) {
        Suspect *each = &g_array_index(batch, Suspect, i);
        const Edit *edit = each->edit;
        if (edit->source != source)
            continue;
        g_string_append_len(text, source->text + copied, edit->start - copied);
        g_string_append(text, edit->replacement);
        copied = edit->end;
        each->lines.start = source_line_of(source, each->unit.start) + shift;
        shift += count_lines(edit->replacement, strlen(edit->replacement)) -
                 count_lines(source->text + edit->start, edit->end - edit->start);
        each->lines.end = source_line_of(source, each->unit.end) + shift;
    }
    return write_text(build, source, g_string_append(text, source->text + copied)->str, error);
}

static bool check_batch(Build *build, GArray *batch, GError **error)
{
    begin_step(build);
    FOR_EACH (const Source, source, build->setting->sources) {
        if (!write_batch(build, source, batch, error))
            return false;
    }
    if (!build->builder->check(build, error))
        return false;
    g_autoptr(GHashTable) errors = read_errors(build);
    for (guint i = 0; build->has_failed && i < batch->len; i++) {
        const Suspect *each = &g_array_index(batch, Suspect, i);
        const GArray *own = g_hash_table_lookup(errors, each->edit->source);
        for (guint j = 0; own && j < own->len; j++) {
            guint line = g_array_index(own, Complaint, j).line;
            if (each->lines.start <= line && line <= each->lines.end)
                switches_set_fate(build->setting->switches, each->number, FATE_INVALID);
        }
    }
    return true;
}

/* Most that the compiler has rejected are invalid. Only their plain edits can show that, but many
 * at once. The others are left to the reference. */
static bool find_invalid(Build *build, GError **error)
{
    const Switches *switches = build->setting->switches;
    g_autoptr(GArray) waiting = array_of(Suspect);
    for (guint number = 1; number <= switches_count(switches); number++) {
        if (switches_fate(switches, number) != FATE_REJECTED)
            continue;
        Suspect suspect = {number, switches_mutant(switches, number)->edits,
                           .unit = switches_unit_of(switches, number)};
        g_array_append_val(waiting, suspect);
    }
    while (waiting->len) {
        g_autoptr(GArray) batch = array_of(Suspect);
        take_batch(waiting, batch);
        if (!check_batch(build, batch, error))
            return false;
    }
    return true;
}

/* What a code generator or a macro has run is in the build for good, without its mutant. */
static void take_out_built_in(Build *build)
{
    Switches *switches = build->setting->switches;
    g_autoptr(GArray) sites = array_of(gsize);
    board_take_hits(build->board, switches_count(switches), sites);
    for (guint i = 0; i < sites->len; i++)
        switches_set_fate(switches, g_array_index(sites, gsize, i), FATE_APART);
}

static bool build_once(Build *build, bool finds_absent, GError **error)
{
    Workspace *workspace = build->workspace;
    *build->board = (Board){BOARD_SURVEY, G_MAXINT64};
    board_take_hits(build->board, switches_count(build->setting->switches), NULL);
    json_array_clear(build->programs);
    if (!write_switches(build, false, error) || !build->builder->build(build, error))
        return false;
    take_out_built_in(build);
    /* Not after the check: the tests may turn on more features. */
    if (!build->has_failed && finds_absent && !find_absent(build, error))
        return false;
    if (!build->has_failed && !workspace_keep(workspace, error))
        return false;
    if (!build->has_failed && build->rehearses &&
        !(write_switches(build, false, error) && build->builder->rehearse(build, error)))
        return false;
    return workspace_restore(workspace, NULL, error);
}

bool sieve_build(Build *build, GError **error)
{
    return build_once(build, false, error);
}

bool sieve_run(Build *build, GError **error)
{
    *build->board = (Board){BOARD_SURVEY, G_MAXINT64};
    do {
        if (!write_switches(build, true, error) || !build->builder->check(build, error))
            return false;
    } while (build->has_failed && blame(build, true));
    /* Without a check that passes, an error may be nobody's fault. */
    if (!build->has_failed && !find_invalid(build, error))
        return false;
    do {
        if (!build_once(build, true, error))
            return false;
    } while (build->has_failed && blame(build, false));
    return true;
}
