#include "native/programs.h"

#include "base/files.h"
#include "sandbox/system.h"

/* Go binds a socket without the C library. */
static bool may_listen(GBytes *binary)
{
    const char in_go[] = "net.Listen";
    gsize size;
    const char *bytes = g_bytes_get_data(binary, &size);
    return system_has_symbol(binary, "bind") || (size && memmem(bytes, size, in_go, sizeof in_go));
}

static bool is_taken(const json_t *programs, const char *name)
{
    for (size_t i = 0; i < json_array_size(programs); i++) {
        if (same(json_text_at(json_array_get(programs, i), "name"), name))
            return true;
    }
    return false;
}

json_t *programs_add(Build *build, const char *name, char *const *words, json_t *env)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *unique = g_strdup(valid);
    for (guint count = 2; is_taken(build->programs, unique); count++) {
        g_free(unique);
        unique = g_strdup_printf("%s (%u)", valid, count);
    }
    json_t *program = json_pack("{ss so so}", "name", unique, "words", json_from_strings(words),
                                "env", env ? env : json_object());
    const char *folder = json_text_at(env, "PWD");
    g_autofree char *path =
        g_canonicalize_filename(words[0], folder ? folder : build->workspace->current);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    g_autoptr(GBytes) binary = file ? g_mapped_file_get_bytes(file) : g_bytes_new(NULL, 0);
    const Harness *harness = harness_of(binary, words + 1);
    if (harness)
        json_object_set_new(program, "harness", json_integer(harness - harnesses));
    json_object_set_new(program, "listens", json_boolean(may_listen(binary)));
    json_array_append_new(build->programs, program);
    return program;
}

json_t *programs_add_script(Build *build, const char *name, const char *script)
{
    return programs_add(build, name, (char *[]){"/bin/sh", "-c", (char *)script, NULL}, NULL);
}

GStrv programs_read_words(const char *path)
{
    g_autofree char *text = NULL;
    gsize length = 0;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_file_get_contents(path, &text, &length, NULL);
    for (gsize at = 0; at < length; at += strlen(text + at) + 1)
        g_strv_builder_add(words, text + at);
    return g_strv_builder_end(words);
}

/* What the test command has added to the build's. */
static json_t *read_env(const Build *build, const char *note)
{
    g_autofree char *path = path_join(note, "env");
    g_auto(GStrv) variables = programs_read_words(path);
    json_t *env = json_object();
    FOR_EACH_STRING (variable, variables) {
        g_auto(GStrv) parts = g_strsplit(variable, "=", 2);
        if (parts[0] && !g_strv_contains((const char *const *)build->env, variable))
            json_object_set_new(env, parts[0], json_string(parts[1]));
    }
    return env;
}

typedef struct {
    char *name, *note;
    GStrv words; /* after the folder */
} Note;

static void note_clear(gpointer data)
{
    Note *call = data;
    g_free(call->name);
    g_free(call->note);
    g_strfreev(call->words);
}

static int compare_notes(gconstpointer a, gconstpointer b)
{
    return strcmp(((const Note *)a)->name, ((const Note *)b)->name);
}

bool programs_spy(Build *build, const char *script,
                  char *(*name_of)(const Build *build, const char *folder, char *const *words),
                  GError **error)
{
    g_autofree char *notes = path_join(build->folder, "programs");
    tree_remove(notes);
    build_setenv(build, "SABOT_NOTES", notes);
    if (!folder_make(notes, error) || !build_run(build, script, error))
        return false;
    build->spared = build->latest;
    g_autoptr(GArray) calls = array_of(Note);
    g_array_set_clear_func(calls, note_clear);
    g_auto(GStrv) names = folder_list(notes);
    FOR_EACH_STRING (name, names) {
        g_autofree char *path = path_join(notes, name, "words");
        Note call = {NULL, path_join(notes, name), programs_read_words(path)};
        build->has_failed |= g_strv_length(call.words) < 2;
        call.name = g_strv_length(call.words) < 2 ? g_strdup("")
                                                  : name_of(build, call.words[0], call.words + 1);
        g_array_append_val(calls, call);
    }
    g_array_sort(calls, compare_notes);
    for (guint i = 0; i < calls->len; i++) {
        const Note *call = &g_array_index(calls, Note, i);
        if (*call->name)
            programs_add(build, call->name, call->words + 1, read_env(build, call->note));
    }
    return true;
}

bool program_run(Workspace *workspace, const json_t *program, char *const *more, Meter *meter,
                 bool *has_passed, GError **error)
{
    g_auto(GStrv) own = json_to_strings(json_object_get(program, "words"));
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)own);
    if (more)
        g_strv_builder_addv(builder, (const char **)more);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_auto(GStrv) env = g_strdupv(workspace->env);
    const char *name;
    const json_t *value;
    json_object_foreach (json_object_get(program, "env"), name, value)
        env = g_environ_setenv(env, name, json_string_value(value), TRUE);
    int status;
    if (!workspace_run(workspace, words, env, meter, &status, error))
        return false;
    *has_passed = json_flag_at(program, "fails")
                      ? status != 0
                      : status == 0 || status == json_integer_at(program, "passes");
    return true;
}

char *programs_leave_out(const Builder *builder, const Workspace *workspace, const GPtrArray *tests)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (const ListedTest, test, tests) {
        const char *separator = strstr(test->key, KEY_SEPARATOR);
        g_ptr_array_add(names,
                        (gpointer)(separator ? separator + strlen(KEY_SEPARATOR) : test->key));
    }
    g_autofree char *command = workspace_translate(
        workspace, config_text(workspace->sandbox->config, OPTION_TEST_COMMAND));
    return builder->leave_out(command, names);
}

const Harness *program_harness(const json_t *program)
{
    const json_t *row = json_object_get(program, "harness");
    return row ? &harnesses[json_integer_value(row)] : NULL;
}

const char *program_test_name(const json_t *program, const char *key)
{
    const char *name = json_text_at(program, "name");
    return g_str_has_prefix(key, name) && g_str_has_prefix(key + strlen(name), KEY_SEPARATOR)
               ? key + strlen(name) + strlen(KEY_SEPARATOR)
               : NULL;
}

bool program_has(const json_t *program, const char *key)
{
    return same(json_text_at(program, "name"), key) || program_test_name(program, key);
}
