#include "unit.h"

#include "sandbox/process.h"

#include <stdlib.h>

#define CLOSING_SECONDS 2

static GHashTable *tests;

void unit_add(const char *path, void (*test)(void))
{
    tests = tests ? tests : g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(tests, (gpointer)path, (gpointer)test);
}

void assert_like(const char *text, const char *pattern)
{
    if (!g_pattern_match_simple(pattern, text))
        g_assert_cmpstr(text, ==, pattern);
}

void shell(const char *script)
{
    int status;
    char *argv[] = {"/bin/sh", "-ec", (char *)script, NULL};
    g_assert_true(g_spawn_sync(NULL, argv, NULL, 0, NULL, NULL, NULL, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
}

const char *taken(char *text)
{
    g_autofree char *own = text;
    return g_intern_string(own);
}

const char *absolute(const char *path)
{
    return taken(g_canonicalize_filename(path, NULL));
}

struct stat status_of(const char *path)
{
    struct stat status;
    g_assert_no_errno(lstat(path, &status));
    return status;
}

static void list_into(GString *out, const char *top, const char *folder)
{
    g_auto(GStrv) names = folder_list(taken(path_join(top, folder)));
    FOR_EACH_STRING (name, names) {
        g_autofree char *inner = path_join(folder, name);
        g_autofree char *path = path_join(top, inner);
        g_autofree char *text = g_file_read_link(path, NULL);
        mode_t mode = status_of(path).st_mode;
        if (S_ISREG(mode))
            g_file_get_contents(path, &text, NULL, NULL);
        g_string_append_printf(out, "%s%s%s%s", out->len ? " " : "", inner,
                               S_ISDIR(mode)   ? "/"
                               : S_ISLNK(mode) ? ">"
                                               : "=",
                               text ? g_strchomp(text) : "");
        if (S_ISDIR(mode))
            list_into(out, top, inner);
    }
}

const char *listing(const char *folder)
{
    GString *out = g_string_new(NULL);
    list_into(out, folder, "");
    return taken(g_string_free(out, FALSE));
}

static guint count_descriptors(void)
{
    g_auto(GStrv) names = folder_list("/proc/self/fd");
    return g_strv_length(names);
}

static void run_in_own_folder(gconstpointer test)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_assert_no_errno(chdir(folder));
    guint descriptors = count_descriptors();
    ((void (*)(void))test)();
    finish_idle_keepers();
    /* A watch is closed by a thread of its own. */
    double deadline = seconds_now() + CLOSING_SECONDS;
    while (count_descriptors() > descriptors && seconds_now() < deadline)
        g_usleep(1000);
    g_assert_cmpuint(count_descriptors(), ==, descriptors);
    g_assert_true(chdir("/") == 0 && tree_remove(folder));
}

static void add_test(gpointer path, gpointer test, [[maybe_unused]] gpointer data)
{
    g_test_add_data_func(path, test, run_in_own_folder);
}

int main(int argc, char **argv)
{
    if (same(argv[0], KEEPER_NAME))
        _Exit(keeper_main());
    if (same(argv[0], JANITOR_NAME))
        _Exit(janitor_main(argv[1]));
    umask(022);
    /* GLib reads these once. Each test so gets a home of its own, in its folder. */
    g_autofree char *home = g_strdup(g_getenv("HOME"));
    g_setenv("HOME", "/proc/self/cwd/home", TRUE);
    g_unsetenv("XDG_CACHE_HOME");
    g_get_home_dir();
    g_get_user_cache_dir();
    g_setenv("HOME", home, TRUE);
    g_setenv("TMPDIR", g_get_tmp_dir(), TRUE);
    g_test_init(&argc, &argv, NULL);
    g_hash_table_foreach(tests, add_test, NULL);
    return g_test_run();
}
