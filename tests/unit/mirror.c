#include "unit.h"

#include "sandbox/copy.h"
#include "sandbox/mirror.h"
#include "sandbox/system.h"

#include <linux/capability.h>
#include <sys/syscall.h>

#define RIGHT "file=right in/ in/a.py=a link>file"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mirror, mirror_free)

static guint restore(Mirror *mirror, const char *new_layer)
{
    guint changes = 1;
    g_assert_true(mirror_restore(mirror, new_layer, &changes, NULL));
    return changes;
}

static Mirror *new_mirror(void)
{
    shell("mkdir -p origin/in; echo right >origin/file; echo a >origin/in/a.py;"
          "ln -s file origin/link; touch -d @2000 origin/file");
    Mirror *mirror = mirror_new("origin", "copy");
    restore(mirror, NULL);
    return mirror;
}

static guint changes_of(Mirror *mirror, const char *script)
{
    shell(script);
    return restore(mirror, NULL);
}

TEST(mirror, each_kind_of_change_is_mended_and_told_from_the_others)
{
    const char *scripts[] = {
        "echo wrong >copy/file; touch -d @2000 copy/file",
        "echo other >copy/file",
        "chmod 600 copy/file",
        "chmod 700 copy/in",
        "rm copy/file",
        "rm copy/in/a.py",
        "rm -r copy/in; mkdir copy/in; echo b >copy/in/a.py",
        "touch copy/in/new",
        "touch copy/in/other",
        "mkdir -p copy/new/deep",
        "mv copy/file copy/in",
        "ln -sf in copy/link",
        "rm -r copy",
        NULL,
    };
    g_autoptr(Mirror) mirror = new_mirror();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_hash_table_add(seen, NULL);
    FOR_EACH_STRING (script, scripts) {
        g_test_message("%s", script);
        guint changes = changes_of(mirror, script);
        g_assert_true(g_hash_table_add(seen, GUINT_TO_POINTER(changes)));
        g_assert_cmpstr(listing("copy"), ==, RIGHT);
        g_assert_cmpuint(status_of("copy/file").st_mode, ==, status_of("origin/file").st_mode);
        g_assert_cmpuint(restore(mirror, NULL), ==, 0);
    }
    g_assert_cmpuint(changes_of(mirror, "mv copy moved"), !=, 0);
    g_assert_cmpuint(changes_of(mirror, scripts[1]), ==, changes_of(mirror, scripts[1]));
}

TEST(mirror, only_what_has_changed_is_copied)
{
    g_autoptr(Mirror) mirror = new_mirror();
    g_assert_cmpstr(mirror_origin(mirror), ==, "origin");
    g_assert_cmpuint(mirror_mendings(mirror), ==, 5);
    changes_of(mirror, "echo wrong >copy/file; touch copy/in/new");
    g_assert_cmpuint(mirror_mendings(mirror), ==, 6);
    g_assert_cmpuint(changes_of(mirror, "touch origin/late; cat copy/file >/dev/null"), ==, 0);
    g_assert_cmpstr(listing("copy"), ==, RIGHT);
}

TEST(mirror, a_link_in_place_of_a_folder_is_not_followed)
{
    g_autoptr(Mirror) mirror = new_mirror();
    changes_of(mirror, "mkdir far; touch far/precious; rm -r copy/in; ln -s ../far copy/in");
    g_assert_cmpstr(listing("far"), ==, "precious=");
    g_assert_cmpstr(listing("copy"), ==, RIGHT);
}

TEST(mirror, bytecode_stays_unless_its_source_has_changed)
{
    g_autoptr(Mirror) mirror = new_mirror();
    shell("mkdir origin/__pycache__; touch origin/late");
    g_assert_cmpuint(changes_of(mirror, "mkdir copy/in/__pycache__"), ==, 0);
    shell("rm origin/late");
    changes_of(mirror, "touch copy/in/new.txt");
    g_assert_cmpstr(listing("copy"), ==, "file=right in/ in/__pycache__/ in/a.py=a link>file");
    changes_of(mirror, "echo b >copy/in/a.py");
    g_assert_cmpstr(listing("copy"), ==, RIGHT);
}

TEST(mirror, gits_index_and_the_bytes_of_a_large_file_do_not_count)
{
    shell("mkdir -p origin/in/.git; touch origin/in/.git/index");
    g_autoptr(Mirror) mirror = new_mirror();
    g_assert_cmpuint(changes_of(mirror, "echo new >copy/in/.git/index"), ==, 0);
    g_assert_cmpuint(changes_of(mirror, "truncate -s 1M copy/new"), ==,
                     changes_of(mirror, "truncate -s 2M copy/new"));
}

TEST(mirror, a_layer_comes_and_goes)
{
    g_autoptr(Mirror) mirror = new_mirror();
    shell("echo 1 >copy/in/new; mkdir copy/made; echo 2 >copy/made/deep");
    g_assert_cmpuint(restore(mirror, "layer"), ==, 0);
    g_assert_cmpstr(listing("layer"), ==, "in/ in/new=1 made/ made/deep=2");
    g_assert_cmpstr(listing("copy"), ==, RIGHT);

    const char *both = "file=right in/ in/a.py=a in/new=1 link>file made/ made/deep=2";
    mirror_use_layer(mirror, "layer");
    mirror_use_layer(mirror, "layer");
    restore(mirror, NULL);
    g_assert_cmpstr(listing("copy"), ==, both);
    g_assert_cmpuint(changes_of(mirror, "touch copy/x; rm copy/x"), ==, 0);
    changes_of(mirror, "echo 3 >copy/made/deep; touch copy/made/more");
    g_assert_cmpstr(listing("copy"), ==, both);
    g_assert_cmpuint(mirror_mendings(mirror), ==, 5);

    restore(mirror, "next");
    g_assert_cmpstr(listing("next"), ==, "in/ in/new=1 made/ made/deep=2");
    g_assert_cmpstr(listing("copy"), ==, RIGHT);
}

TEST(mirror, what_is_adopted_becomes_right)
{
    g_autoptr(Mirror) mirror = new_mirror();
    shell("rm copy/file; mkdir copy/__pycache__; echo b >copy/in/built; ln -s .. copy/in/up");
    g_assert_true(copy_tree("copy", "kept", NULL));
    mirror_adopt(mirror, "kept");
    g_assert_cmpuint(restore(mirror, NULL), ==, 0);
    changes_of(mirror, "rm copy/in/built; echo right >copy/file");
    g_assert_cmpstr(listing("copy"), ==,
                    "__pycache__/ in/ in/a.py=a in/built=b in/up>.. link>file");
}

static bool write_text(Mirror *mirror, const char *path, const char *text, gint64 time,
                       GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    return mirror_write(mirror, path, bytes, time, error);
}

TEST(mirror, a_write_is_left_alone_and_hides_no_other_change)
{
    shell("mkdir origin; echo long >origin/locked; chmod 444 origin/locked");
    g_autoptr(Mirror) mirror = new_mirror();
    g_assert_true(write_text(mirror, "locked", "a", 5000, NULL));
    g_assert_cmpint(status_of("copy/locked").st_mtime, ==, 5000);
    g_assert_cmpint(status_of("copy/locked").st_mode & ALLPERMS, ==, 0444);
    shell("touch copy/stray");
    g_assert_true(write_text(mirror, "file", "b", MIRROR_ORIGINAL_TIME, NULL));
    g_assert_cmpint(status_of("copy/file").st_mtime, ==, 2000);
    restore(mirror, NULL);
    g_assert_cmpstr(listing("copy"), ==, "file=b in/ in/a.py=a link>file locked=a");
}

TEST(mirror, a_protected_file_is_written_by_its_owner)
{
    shell("mkdir origin; echo long >origin/locked; chmod 444 origin/locked");
    g_autoptr(Mirror) mirror = new_mirror();
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct usual[2];
    g_assert_no_errno((int)syscall(SYS_capget, &header, usual));
    struct __user_cap_data_struct none[] = {usual[0], usual[1]};
    none[0].effective = 0;
    g_assert_no_errno((int)syscall(SYS_capset, &header, none));
    g_assert_true(write_text(mirror, "locked", "a", 5000, NULL));
    g_assert_no_errno((int)syscall(SYS_capset, &header, usual));
    g_assert_true(file_matches("copy", "locked", "\\Aa\\z"));
}

TEST(mirror, what_cannot_be_done_is_said)
{
    g_autoptr(Mirror) mirror = new_mirror();
    guint changes;
    ASSERT_FAILS(write_text(mirror, "none", "", 1, &error), "cannot read origin/none: *");
    ASSERT_FAILS(write_text(mirror, "link", "", 1, &error), "cannot write copy/link: *");
    shell("touch copy/in/new in-the-way");
    ASSERT_FAILS(mirror_restore(mirror, "in-the-way", &changes, &error), "cannot make in-the-way*");
    shell("mkfifo origin/in/pipe");
    ASSERT_FAILS(mirror_restore(mirror, NULL, &changes, &error), "cannot restore copy/in/pipe: *");
    shell("rm -r origin copy");
    ASSERT_FAILS(mirror_restore(mirror, NULL, &changes, &error), "cannot read origin: *");
}

static const char *tags_of(Watch *watch)
{
    g_autoptr(GArray) tags = array_of(guint);
    GString *text = g_string_new(watch_take(watch, tags) ? "yes" : "no");
    g_array_sort(tags, compare_indexes);
    for (guint i = 0; i < tags->len; i++)
        g_string_append_printf(text, " %u", g_array_index(tags, guint, i));
    return taken(g_string_free(text, FALSE));
}

TEST(mirror, a_watch_of_reads_says_where_and_takes_the_unknown_for_read)
{
    shell("touch a b c");
    g_autoptr(Watch) watch = watch_new(WATCH_READS);
    watch_add(watch, "a", 1);
    watch_add(watch, "b", 2);
    watch_add(watch, "c", 3);
    g_assert_cmpstr(tags_of(watch), ==, "no");
    shell("cat c a; chmod 600 b");
    g_assert_cmpstr(tags_of(watch), ==, "yes 1 3");
    watch_add(watch, "none", 4);
    watch_add(watch, "neither", 5);
    g_assert_cmpstr(tags_of(watch), ==, "yes 4 5");
}

TEST(mirror, a_watch_that_overflows_names_all)
{
    shell("touch a b c");
    g_autoptr(Watch) watch = watch_new(WATCH_READS);
    watch_add(watch, "a", 1);
    watch_add(watch, "b", 2);
    watch_add(watch, "c", 3);
    shell("most=$(cat /proc/sys/fs/inotify/max_queued_events);"
          "yes 'a b' | head -n $((most / 2 + 1)) | xargs cat");
    assert_like(tags_of(watch), "yes 1 * 2 3");
}

TEST(mirror, a_watch_of_changes_that_cannot_know_says_yes)
{
    g_autoptr(Watch) watch = watch_new(WATCH_CHANGES);
    watch_add(watch, "none", 1);
    watch_add(watch, "neither", 2);
    g_assert_cmpstr(tags_of(watch), ==, "yes 1");
}
