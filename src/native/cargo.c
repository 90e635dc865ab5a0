#include "base/files.h"
#include "config/native.h"
#include "native/programs.h"
#include "sandbox/copy.h"

/* What rustdoc calls the program of a doc test, and how it names its function. */
#define DOC_PROGRAM "rust_out"
#define DOC_FUNCTION "_doctest_main_"

/* The dependencies are the same with switches and without. */
static bool cargo_equip_reference(Workspace *workspace, GError **error)
{
    g_autofree char *built = path_join(workspace->scratch, "switched/target");
    g_autofree char *own = path_join(workspace->scratch, "target");
    return !g_file_test(built, G_FILE_TEST_EXISTS) || g_file_test(own, G_FILE_TEST_EXISTS) ||
           copy_tree(built, own, error);
}

static char *cargo_leave_out(const char *command, const GPtrArray *names)
{
    g_autoptr(GString) text = g_string_new(command);
    g_string_append(text, strstr(command, " -- ") ? " --exact" : " -- --exact");
    FOR_EACH (const char, name, names) {
        /* rustdoc splits its arguments at spaces. */
        if (strchr(name, ' '))
            return NULL;
        g_autofree char *quoted = g_shell_quote(name);
        g_string_append_printf(text, " --skip %s", quoted);
    }
    return native_is_call(command, "cargo test") ? g_strdup(text->str) : NULL;
}

static void cargo_set_env(Build *build)
{
    g_autofree char *target = path_join(build->folder, "target");
    g_autofree char *rustc = build_agent_path(build->workspace, "rust/rustc.sh");
    g_autofree char *rustdoc = build_agent_path(build->workspace, "rust/rustdoc.sh");
    const char *own = g_environ_getenv(build->workspace->env, "RUSTDOC");
    build_setenv(build, "SABOT_RUSTDOC", own ? own : "");
    build_setenv(build, "SABOT_SCRATCH", build->folder);
    build_setenv(build, "CARGO_TARGET_DIR", target);
    build_setenv(build, "CARGO_TERM_COLOR", "never");
    build_setenv(build, "RUSTC_WORKSPACE_WRAPPER", rustc);
    build_setenv(build, "RUSTDOC", rustdoc);
}

static char *rephrase(const Build *build, const char *subcommand)
{
    g_autofree char *command = build_test_command(build, "");
    return native_rephrase(command, subcommand);
}

static bool cargo_prepare(Build *build, GError **error)
{
    g_autofree char *text = build_agent_text(build, "agents/rust/agent.rs");
    g_autofree char *path = path_join(build->folder, "sabot_agent.rs");
    g_autofree char *command = build_test_command(build, "");
    const char *chosen = strstr(command, "cargo +");
    const char *version = chosen ? chosen + strlen("cargo ") : "";
    g_autofree char *script = g_strdup_printf(
        "\"${RUSTC:-rustc}\" %.*s --edition 2018 --crate-type rlib -C opt-level=1 -A warnings "
        "--out-dir \"$SABOT_SCRATCH\" \"$SABOT_SCRATCH/sabot_agent.rs\"",
        (int)strcspn(version, " "), version);
    return file_write(path, text, error) && build_run(build, script, error);
}

static bool cargo_check(Build *build, GError **error)
{
    g_autofree char *script = rephrase(build, "check -q --keep-going --message-format=short");
    return build_run(build, script, error);
}

static bool cargo_read_compiled(Build *build, GString *text, [[maybe_unused]] GError **error)
{
    build_read_files(build->folder, ".d", text);
    return true;
}

static char *name_doc_test(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    g_autoptr(GRegex) regex =
        g_regex_new(DOC_FUNCTION "(\\w+?)_rs_(\\d+)_\\d", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!file || !g_regex_match_full(regex, g_mapped_file_get_contents(file),
                                     (gssize)g_mapped_file_get_length(file), 0, 0, &match, NULL))
        return g_strdup("doc tests");
    return g_match_info_expand_references(match, "doc test in \\1, line \\2", NULL);
}

static bool is_doc_test(const char *path)
{
    return g_str_has_suffix(path, "/" DOC_PROGRAM);
}

static char *name_target(const Build *build, const char *folder, char *const *words)
{
    g_autofree char *name =
        is_doc_test(words[0]) ? name_doc_test(words[0]) : g_path_get_basename(words[0]);
    char *hash = is_doc_test(words[0]) ? NULL : strrchr(name, '-');
    if (hash)
        *hash = '\0';
    const char *below = path_below(build->workspace->root, folder);
    return path_join(below ? below : "", name);
}

static guint count_failures(const char *log)
{
    guint count = 0;
    const char *sign = " passed; ";
    for (const char *at = log; (at = strstr(at, sign));)
        count += g_ascii_strtoull(at += strlen(sign), NULL, 10);
    return count;
}

static guint count_texts(const char *log, const char *text)
{
    guint count = 0;
    for (const char *at = log; (at = strstr(at, text)); at++)
        count++;
    return count;
}

/* Those that should panic have failed with the spy, and only they fail when they really run. */
static bool try_doc_tests(Build *build, GError **error)
{
    guint expected = count_failures(build->log->str);
    guint found = 0;
    *build->board = (Board){0, G_MAXINT64};
    size_t i;
    json_t *program;
    json_array_foreach (build->programs, i, program) {
        json_t *path = json_array_get(json_object_get(program, "words"), 0);
        if (!is_doc_test(json_string_value(path)))
            continue;
        /* Merged doc tests start themselves by this path, and take no arguments. */
        json_object_set(json_object_get(program, "env"), "RUSTDOC_DOCTEST_BIN_PATH", path);
        json_object_del(program, "harness");
        g_auto(Meter) meter = meter_start((Usage){0});
        bool has_passed = true;
        if (expected && !program_run(build->workspace, program, NULL, &meter, &has_passed, error))
            return false;
        json_object_set_new(program, "fails", json_boolean(!has_passed));
        found += !has_passed;
    }
    const char *log = build->log->str;
    if (expected)
        build->has_failed = found != expected || count_texts(log, "error: doctest failed") !=
                                                     count_texts(log, "test result: FAILED");
    return true;
}

/* A backtrace takes thirty times as long as the failure that it is of. */
static void turn_backtraces_off(json_t *programs)
{
    for (size_t i = 0; i < json_array_size(programs); i++)
        json_object_set_new(json_object_get(json_array_get(programs, i), "env"), "RUST_BACKTRACE",
                            json_string("0"));
}

static bool cargo_build(Build *build, GError **error)
{
    g_autofree char *spy = build_agent_path(build->workspace, "spy.sh");
    g_autofree char *runner =
        g_strdup_printf("--no-fail-fast --config \"target.'cfg(all())'.runner=['%s']\"", spy);
    g_autofree char *first = build_test_command(build, "--no-run --message-format=short");
    g_autofree char *script = build_test_command(build, runner);
    if (!strstr(first, "--doc") && !build_run(build, first, error))
        return false;
    if (build->has_failed)
        return true;
    if (!programs_spy(build, script, name_target, error))
        return false;
    turn_backtraces_off(build->programs);
    return try_doc_tests(build, error);
}

const Builder cargo_builder = {
    "cargo",
    "^(?<file>\\S.*\\.rs):(?<line>\\d+):\\d+: error",
    .awaits_children = true,
    .equip_reference = cargo_equip_reference,
    .leave_out = cargo_leave_out,
    .set_env = cargo_set_env,
    .prepare = cargo_prepare,
    .check = cargo_check,
    .read_compiled = cargo_read_compiled,
    .build = cargo_build,
};
