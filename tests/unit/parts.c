#include "unit.h"

#include "base/text.h"
#include "config/python.h"
#include "native/board.h"
#include "source/glob.h"
#include "source/source.h"

TEST(parts, globs)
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

TEST(parts, a_shorter_text_leaves_nothing_of_the_file_before)
{
    g_assert_true(file_write("in/file", "longer", NULL) && file_write("in/file", "short", NULL));
    g_assert_cmpstr(listing("."), ==, "in/ in/file=short");
}

TEST(parts, pytest_commands)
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

TEST(parts, offsets_on_disk)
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

TEST(parts, commands_survive_a_shell)
{
    const char *words[] = {"plain", "two words", "it's", "$HOME", "", NULL};
    g_autofree char *line = text_command((char **)words);
    g_auto(GStrv) again = NULL;
    g_assert_true(g_shell_parse_argv(line, NULL, &again, NULL));
    g_assert_cmpstrv(again, words);
}

TEST(parts, a_survey_counts_the_steps_of_loops_and_of_the_busiest_switch_alone)
{
    Board *board = board_open("board", 3, NULL);
    memcpy(board->hits, (gint64[]){1000, 20, 0, 300}, 4 * sizeof(gint64));
    g_autoptr(GArray) sites = array_of(gsize);
    g_assert_cmpint(board_take_hits(board, 3, sites), ==, 1300);
    g_assert_cmpint(board_take_hits(board, 3, sites), ==, 0);
    g_assert_cmpmem(sites->data, sites->len * sizeof(gsize), ((gsize[]){1, 3}), 2 * sizeof(gsize));
    board_close(board, 3);
}
