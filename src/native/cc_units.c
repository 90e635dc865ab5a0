#include "native/cc_units.h"

#include "base/digest.h"
#include "base/files.h"
#include "base/text.h"
#include "native/programs.h"
#include "native/sieve.h"

#define SOURCE_NAME "\\.(c|cc|cpp|cxx|C)\\z"
#define LINKED_NAME "\\A[^-].*\\.(o|a|so)\\z"
/* What says where the output goes, or makes one. */
#define OUTPUT_OPTION "\\A-(c|S|E|M[MDPG]*|fdiagnostics-color.*|Wfatal-errors|fmax-errors.*)\\z"
#define OUTPUT_OPTION_WITH_VALUE "\\A-(o|MF|MT|MQ)\\z"

/* The `files` that a call compiles, and the `script` that does so without them. */
static json_t *read_unit(const char *path)
{
    g_auto(GStrv) words = programs_read_words(path);
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    g_autoptr(json_t) files = json_array();
    for (guint i = 1; words[0] && words[i]; i++) {
        g_autofree char *file = g_canonicalize_filename(words[i], words[0]);
        if (text_matches(SOURCE_NAME, words[i]))
            json_array_append_new(files, json_string(file));
        else if (!text_matches(OUTPUT_OPTION, words[i]) &&
                 !text_matches(OUTPUT_OPTION_WITH_VALUE, words[i]) &&
                 !text_matches(OUTPUT_OPTION_WITH_VALUE, words[i - 1]) &&
                 !text_matches(LINKED_NAME, words[i]))
            g_strv_builder_add(kept, words[i]);
    }
    g_auto(GStrv) call = g_strv_builder_end(kept);
    g_autofree char *folder = g_shell_quote(words[0] ? words[0] : "");
    g_autofree char *command = text_command(call);
    g_autofree char *script = g_strdup_printf("cd %s && %s", folder, command);
    return json_pack("{ss sO}", "script", script, "files", files);
}

void cc_units_read(Build *build, const char *folder)
{
    g_auto(GStrv) names = folder_list(folder);
    json_t *by_file = json_object();
    FOR_EACH_STRING (name, names) {
        g_autofree char *path = path_join(folder, name);
        g_autoptr(json_t) unit = read_unit(path);
        g_auto(GStrv) own = json_to_strings(json_object_get(unit, "files"));
        FOR_EACH_STRING (file, own) {
            if (!json_object_get(by_file, file))
                json_object_set_new(by_file, file, json_array());
            json_array_append(json_object_get(by_file, file), json_object_get(unit, "script"));
        }
    }
    build->units = json_pack("{so}", "by_file", by_file);
}

const json_t *cc_units_of(const Build *build, const Source *source)
{
    g_autofree char *path = path_join(build->workspace->root, source->path);
    return json_object_get(json_object_get(build->units, "by_file"), path);
}

char *cc_unit_with_file(const char *unit, const char *file)
{
    g_autofree char *quoted = g_shell_quote(file);
    return g_strjoin(" ", unit, quoted, NULL);
}

static void add_calls(GPtrArray *calls, const char *file, const json_t *units)
{
    for (size_t i = 0; i < json_array_size(units); i++)
        g_ptr_array_add(calls,
                        cc_unit_with_file(json_string_value(json_array_get(units, i)), file));
}

/* Those of the sources come first: a test that includes one takes longer. */
static GPtrArray *list_calls(const Build *build)
{
    GPtrArray *calls = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(json_t) by_file = json_copy(json_object_get(build->units, "by_file"));
    FOR_EACH (const Source, source, build->setting->sources) {
        g_autofree char *path = path_join(build->workspace->root, source->path);
        add_calls(calls, path, json_object_get(by_file, path));
        json_object_del(by_file, path);
    }
    const char *file;
    const json_t *units;
    json_object_foreach (by_file, file, units)
        add_calls(calls, file, units);
    return calls;
}

static bool choose_units(Build *build, GError **error)
{
    guint count = switches_count(build->setting->switches);
    g_autofree bool *is_seen = g_new0(bool, count + 1);
    g_autoptr(GString) compiled = g_string_new(NULL);
    g_autoptr(GPtrArray) calls = list_calls(build);
    g_autoptr(json_t) chosen = json_object();
    FOR_EACH (const char, call, calls) {
        g_autofree char *script = g_strconcat(call, " -E -P | grep -o 'sabot_on([0-9]*)'; :", NULL);
        if (!build_run(build, script, error))
            return false;
        if (sieve_read_markers(build->log->str, is_seen, count)) {
            json_object_set_new(chosen, call, json_string(""));
            g_string_append(compiled, build->log->str);
        }
        g_string_truncate(build->log, 0);
    }
    json_object_set(build->units, "chosen", chosen);
    json_object_set_new(build->units, "compiled", json_string(compiled->str));
    return true;
}

static void add_text(Digest *digest, const char *path)
{
    g_autofree char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    digest_add(digest, text);
}

/* Of the sources that are not compiled by themselves, which any unit may include. */
static char *digest_headers(const Build *build)
{
    g_autoptr(Digest) digest = digest_new();
    FOR_EACH (const Source, source, build->setting->sources) {
        g_autofree char *path = path_join(build->workspace->root, source->path);
        if (!cc_units_of(build, source))
            add_text(digest, path);
    }
    return digest_text(digest, DIGEST_LENGTH);
}

/* `passed` is a digest of what the unit was when it last passed; NULL if it was not chosen.
   With no digest for `now`, it is always checked. */
static bool check_unit(Build *build, const char *call, json_t *passed, const char *now,
                       GError **error)
{
    if (!passed || (now && same(json_string_value(passed), now)))
        return true;
    /* gcc reads each line of an error again to show it, and clang stops at twenty errors. */
    g_autofree char *script =
        g_strconcat(call, " -fsyntax-only ",
                    strstr(call, "clang") ? "-ferror-limit=0 -fbracket-depth=4096"
                                          : "-fno-diagnostics-show-caret",
                    NULL);
    bool had_failed = build->has_failed;
    build->has_failed = false;
    if (!build_run(build, script, error))
        return false;
    json_string_set(passed, build->has_failed || !now ? "" : now);
    build->has_failed |= had_failed;
    return true;
}

bool cc_units_check(Build *build, GError **error)
{
    if (!json_object_get(build->units, "chosen") && !choose_units(build, error))
        return false;
    g_autofree char *headers = digest_headers(build);
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Source, source, build->setting->sources)
        g_hash_table_add(own, (gpointer)cc_units_of(build, source));
    const char *file;
    const json_t *units;
    json_object_foreach (json_object_get(build->units, "by_file"), file, units) {
        g_autoptr(Digest) digest = digest_new();
        digest_add(digest, headers);
        add_text(digest, file);
        /* Any other file was chosen for a source that it includes. */
        g_autofree char *now =
            g_hash_table_contains(own, units) ? digest_text(digest, DIGEST_LENGTH) : NULL;
        g_autoptr(GPtrArray) calls = g_ptr_array_new_with_free_func(g_free);
        add_calls(calls, file, units);
        FOR_EACH (const char, call, calls) {
            json_t *passed = json_object_get(json_object_get(build->units, "chosen"), call);
            if (!check_unit(build, call, passed, now, error))
                return false;
        }
    }
    return true;
}

bool cc_units_read_compiled(Build *build, GString *text, [[maybe_unused]] GError **error)
{
    const char *compiled = json_text_at(build->units, "compiled");
    g_string_append(text, compiled ? compiled : "");
    return true;
}
