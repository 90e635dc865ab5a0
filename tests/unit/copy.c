#include "unit.h"

#include "base/interrupt.h"
#include "sandbox/copy.h"
#include "sandbox/system.h"

#include <fcntl.h>

#define OLD_TIMES "touch -m -d @2000 from/tool; touch -a -d @1000 from/tool;"

TEST(copy, a_tree_is_copied_as_it_is)
{
    shell("mkdir -p from/in/empty; echo a >from/tool; chmod 4751 from/tool; mkfifo from/pipe;"
          "ln -s in from/link; ln -s nowhere from/in/broken; chmod 510 from/in;" OLD_TIMES);
    g_assert_true(copy_tree("from", "to", NULL));
    g_assert_cmpint(status_of("to/tool").st_atime, ==, 1000);
    g_assert_cmpint(status_of("to/tool").st_mtime, ==, 2000);
    g_assert_cmpint(status_of("to/tool").st_mode & ALLPERMS, ==, 0751);
    g_assert_cmpint(status_of("to/in").st_mode & ALLPERMS, ==, 0710);
    g_assert_cmpstr(listing("to"), ==, "in/ in/broken>nowhere in/empty/ link>in tool=a");
}

TEST(copy, nothing_is_copied_over)
{
    shell("mkdir from to; echo new >from/file; echo old >to/file; ln -s file from/link");
    ASSERT_FAILS(copy_entry("from/file", "to/file", &error),
                 "cannot copy from/file to to/file: File exists");
    ASSERT_FAILS(copy_entry("from/link", "to/file", &error), "cannot make the link to/file: *");
    ASSERT_FAILS(copy_tree("from", "to", &error), "cannot make to: File exists");
    ASSERT_FAILS(copy_tree("none", "new", &error), "cannot read none: No such file*");
    g_assert_cmpstr(listing("to"), ==, "file=old");
}

TEST(copy, a_file_that_cannot_be_read_fails_the_whole_copy)
{
    ASSERT_FAILS(copy_entry("/proc/sys/vm/drop_caches", "to", &error), "cannot read /proc/*");
    ASSERT_FAILS(copy_entry("/proc/self/mem", "to", &error), "cannot copy /proc/self/mem*");
    ASSERT_FAILS(copy_tree("/proc/sys/vm", "all", &error), "cannot * /proc/sys/vm/*");
}

TEST(copy, an_interrupt_ends_a_copy)
{
    shell("touch from");
    g_assert_true(interrupt_arm(NULL));
    interrupt_raise();
    ASSERT_FAILS(copy_tree("from", "to", &error), "interrupted");
    interrupt_disarm();
    g_assert_cmpstr(listing("."), ==, "from=");
}

TEST(copy, a_text_is_replaced_in_files_and_links)
{
    shell(
        "mkdir -p from/in; printf 'aaaa-aa\\0aa' >from/tool; chmod 751 from/tool; touch from/empty;"
        "echo a >from/in/other; ln from/tool twin; ln -s x/aa from/in/link; ln -s ../.. from/in/up;"
        "printf aa >from/in/whole;" OLD_TIMES);
    ino_t untouched[] = {status_of("from/in/other").st_ino, status_of("from/in/up").st_ino};
    shell("ln from/in/other kept; ln -P from/in/up kept-link");
    g_assert_true(tree_replace("from", "aa", "ba", NULL));
    g_assert_cmpint(status_of("from/tool").st_atime, ==, 1000);
    g_assert_cmpint(status_of("from/tool").st_mtime, ==, 2000);
    g_assert_cmpint(status_of("from/tool").st_mode & ALLPERMS, ==, 0751);
    g_assert_cmpstr(listing("from"), ==,
                    "empty= in/ in/link>x/ba in/other=a in/up>../.. in/whole=ba tool=baba-ba");
    shell("printf 'baba-ba\\0ba' | cmp - from/tool; grep -q aaaa twin");
    g_assert_cmpuint(status_of("from/in/other").st_ino, ==, untouched[0]);
    g_assert_cmpuint(status_of("from/in/up").st_ino, ==, untouched[1]);
    ASSERT_FAILS(tree_replace("none", "a", "b", &error), "cannot read none: *");
    ASSERT_FAILS(tree_replace("/proc/sys/vm", "zz", "yy", &error), "*/proc/sys/vm/*");
}

static bool has_symbol(const char *path, gsize length, const char *name)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    g_autoptr(GBytes) bytes =
        g_bytes_new(g_mapped_file_get_contents(file), MIN(length, g_mapped_file_get_length(file)));
    return system_has_symbol(bytes, name);
}

TEST(copy, the_symbols_of_a_program)
{
    shell("echo 'int listen(); static int own() { return 0; } int main() { own(); listen(); }' |"
          "cc -w -xc -o whole -; strip -o bare whole; cp whole other; printf X |"
          "dd of=other conv=notrunc status=none");
    g_assert_true(has_symbol("whole", G_MAXSIZE, "own") && has_symbol("bare", G_MAXSIZE, "listen"));
    g_assert_false(has_symbol("bare", G_MAXSIZE, "own") || has_symbol("bare", G_MAXSIZE, "liste"));
    g_assert_false(has_symbol("other", G_MAXSIZE, "own"));
    g_assert_false(has_symbol("whole", 10, "own") || has_symbol("whole", 1000, "own"));
}
