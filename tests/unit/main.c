/* Tests of the parts whose edge cases are out of a command's easy reach. */
#include "base/files.h"
#include "base/text.h"
#include "config/python.h"
#include "sandbox/mirror.h"
#include "source/glob.h"
#include "source/source.h"

#include <unistd.h>

static void test_globs(void)
{
    const struct {
        const char *glob, *path;
        bool matches;
    } cases[] = {
        {"*.py", "a.py", true},
        {"*.py", "src/a.py", false},
        {"**/*.py", "a.py", true},
        {"**/*.py", "a/b/c.py", true},
        {"src", "src/a.py", true},
        {"src/", "src/a.py", true},
        {"src", "src2/a.py", false},
        {"{a,b}/[!x]?.c", "b/yz.c", true},
        {"{a,b}/[!x]?.c", "b/xz.c", false},
        {"a+(b).c", "a+(b).c", true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GRegex) glob = glob_compile((const char *[]){cases[i].glob, NULL}, NULL);
        g_assert_cmpint(glob_matches(glob, cases[i].path), ==, cases[i].matches);
    }
    g_assert_null(glob_compile((const char *[]){"{a", NULL}, NULL));
}

static void test_pytest_commands(void)
{
    g_autoptr(PytestCommand) parsed =
        pytest_command_parse("A=1 uv run python3.12 -m pytest -k 'a b'");
    g_assert_cmpstrv(parsed->assignments, ((const char *[]){"A=1", NULL}));
    g_assert_cmpstrv(parsed->arguments, ((const char *[]){"-k", "a b", NULL}));
    g_assert_cmpstr(parsed->interpreter, ==, "python3.12");
    g_assert_true(parsed->as_module);
    const char *others[] = {"pytest && ruff", "pytest $ARGS", "pytest t*",
                            "make test",      "A=1",          NULL};
    FOR_EACH_STRING (other, others)
        g_assert_null(pytest_command_parse(other));
}

static void test_offsets_on_disk(void)
{
    g_autoptr(Source) source = source_from_text("a", "é\r\nx", "latin1", false, NULL);
    guint offset;
    g_assert_cmpuint(source_to_disk_offset(source, 4), ==, 3);
    g_assert_true(source_from_disk_offset(source, 3, &offset));
    g_assert_cmpuint(offset, ==, 4);
    g_assert_cmpuint(source_position(source, 4).line, ==, 2);

    g_autoptr(Source) marked = source_from_text("a", "éx", NULL, true, NULL);
    g_assert_cmpuint(source_to_disk_offset(marked, 2), ==, 5);
    g_assert_false(source_from_disk_offset(marked, 4, &offset));
}

static void test_commands_survive_a_shell(void)
{
    const char *words[] = {"plain", "two words", "it's", "$HOME", "", NULL};
    g_autofree char *line = text_command((char **)words);
    g_auto(GStrv) again = NULL;
    g_assert_true(g_shell_parse_argv(line, NULL, &again, NULL));
    g_assert_cmpstrv(again, words);
}

static void test_a_mirror_does_not_follow_links(void)
{
    g_autofree char *top = g_dir_make_tmp(NULL, NULL);
    g_autofree char *origin = path_join(top, "origin");
    g_autofree char *copy = path_join(top, "copy");
    g_autofree char *original = path_join(origin, "folder/file");
    g_autofree char *elsewhere = path_join(top, "elsewhere/precious");
    g_autofree char *folder = path_join(copy, "folder");
    g_assert_true(file_write(original, "right", NULL) && file_write(elsewhere, "", NULL));
    Mirror *mirror = mirror_new(origin, copy);
    guint changes = 0;
    g_assert_true(mirror_restore(mirror, NULL, &changes, NULL));

    g_assert_true(tree_remove(folder));
    g_assert_no_errno(symlink("../elsewhere", folder));
    changes = 0;
    g_assert_true(mirror_restore(mirror, NULL, &changes, NULL));
    g_assert_cmpuint(changes, !=, 0);
    g_assert_true(path_has(copy, "folder/file") && path_has(top, "elsewhere/precious"));
    g_assert_false(path_has(top, "elsewhere/file"));
    mirror_free(mirror);
    g_assert_true(tree_remove(top));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/glob", test_globs);
    g_test_add_func("/pytest-command", test_pytest_commands);
    g_test_add_func("/source/offsets", test_offsets_on_disk);
    g_test_add_func("/text/command", test_commands_survive_a_shell);
    g_test_add_func("/mirror/links", test_a_mirror_does_not_follow_links);
    return g_test_run();
}
