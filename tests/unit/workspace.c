#include "unit.h"

#include "base/text.h"
#include "sandbox/builds.h"
#include "sandbox/master.h"
#include "source/glob.h"
#include "source/tree.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)

#define GIT "git -c user.name=test -c user.email=test@test "

/* A project in ./project, with the lines of its sabot.toml. */
typedef struct {
    Config *config;
    GPtrArray *entries;
    Sandbox *sandbox;
} Site;

static void site_clear(Site *site)
{
    g_clear_pointer(&site->sandbox, sandbox_free);
    g_ptr_array_unref(site->entries);
    config_free(site->config);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Site, site_clear)

static Site read_site(const char *folder, const char *settings)
{
    const char *home = absolute(".");
    g_assert_true(file_write("settings.toml", settings, NULL) && folder_make(folder, NULL));
    const char *file = absolute("settings.toml");
    g_assert_no_errno(chdir(folder));
    g_autoptr(GError) error = NULL;
    Site site = {.config = config_load(file, NULL, &error)};
    g_assert_no_errno(chdir(home));
    g_assert_no_error(error);
    g_free(site.config->root);
    site.config->root = path_resolve(folder);
    g_autoptr(GRegex) nothing = glob_compile(NULL, NULL);
    site.entries = tree_list(site.config->root, nothing);
    return site;
}

static Site open_site(const char *settings)
{
    shell("mkdir -p project; echo one >project/a.txt; touch -d @2000 project/a.txt");
    Site site =
        read_site("project", taken(g_strconcat("workspace_dir = '../spaces'\n", settings, NULL)));
    site.sandbox = sandbox_new(site.config, site.entries, NULL);
    g_assert_nonnull(site.sandbox);
    return site;
}

static int run_in(Workspace *workspace, const char *script)
{
    g_auto(Meter) meter = meter_start((Usage){0});
    int status;
    g_assert_true(workspace_run(workspace, (char *[]){"sh", "-ec", (char *)script, NULL},
                                workspace->env, &meter, &status, NULL));
    return status;
}

static const char *output_of(Workspace *workspace, const char *script)
{
    g_assert_cmpint(run_in(workspace, script), ==, 0);
    return taken(workspace_last_output(workspace));
}

static guint restore(Workspace *workspace)
{
    guint changes = 1;
    g_assert_true(workspace_restore(workspace, &changes, NULL));
    return changes;
}

static const char *make_master(const char *folder, const char *settings)
{
    g_auto(Site) site = read_site(folder, settings);
    return taken(master_make(site.config, site.entries, "master", NULL));
}

TEST(master, links_lead_into_the_copy_and_packages_are_linked)
{
    shell("mkdir -p far p/in/deep p/env p/node_modules; cd p; touch env/pyvenv.cfg in/a;"
          "ln -s $PWD/in/a in/deep/own; ln -s ../far out; ln -s none broken; ln -s . top;"
          "cd node_modules; mkdir -p .cache .vite-temp @s/b c; ln -s ../../in @s/own");
    g_assert_cmpstr(make_master("p", ""), ==, "p");
    assert_like(listing("master/p"),
                "broken>none env>/*/p/env in/ in/a= in/deep/ in/deep/own>../../in/a node_modules/ "
                "node_modules/@s/ node_modules/@s/b>/*/p/node_modules/@s/b "
                "node_modules/@s/own>../../in node_modules/c>/*/p/node_modules/c out>/*/far top>.");
    g_assert_null(strstr(listing("master"), "cache"));
    g_assert_null(strstr(listing("master"), "vite"));
    shell("rm -r master");
    make_master("p", "setup_command = 'true'");
    g_assert_false(path_has("master/p", "env") || path_has("master/p", "node_modules"));
}

TEST(master, a_file_that_has_gone_is_no_obstacle_and_one_in_the_way_is)
{
    shell("mkdir -p p/node_modules/a p/node_modules/b; touch p/a p/gone");
    g_auto(Site) site = read_site("p", "");
    shell("rm p/gone");
    g_assert_nonnull(taken(master_make(site.config, site.entries, "master", NULL)));
    ASSERT_FAILS(master_make(site.config, site.entries, "master", &error), "cannot copy */p/a *");
    shell("rm master/p/a master/p/node_modules/b");
    ASSERT_FAILS(master_make(site.config, site.entries, "master", &error), "*node_modules/a: *");
    ASSERT_FAILS(master_make(site.config, site.entries, "p/a", &error), "cannot make p/a/p: *");
}

TEST(master, a_part_of_a_repository_has_its_history_and_its_neighbours)
{
    shell("mkdir -p r/a/p r/a/beside; cd r; touch top a/p/x; git init -q; git add .;" GIT
          "commit -qm first; git tag packed; git pack-refs --all;" GIT
          "commit -qm next --allow-empty;"
          "git rev-parse HEAD~ >.git/shallow; echo own >.git/info/exclude");
    g_assert_cmpstr(make_master("r/a/p", ""), ==, "r/a/p");
    assert_like(listing("master/r/a"), "beside>/*/r/a/beside p/ p/x=");
    shell(
        "cd master/r; test -L top; test ! -L .git; git ls-files | grep -q a/p/x;"
        "git rev-parse -q --verify packed >/dev/null; git check-ignore -q own;"
        "test -f .git/shallow;" GIT "commit -qm third --allow-empty;"
        "test $(git rev-list --count HEAD) = 3; test $(git -C ../../r rev-list --count HEAD) = 2");
    g_auto(Site) site = read_site("r/a/p", "");
    ASSERT_FAILS(master_make(site.config, site.entries, "master", &error), "cannot copy */HEAD *");
    shell("rm -rf master/r/.git");
    ASSERT_FAILS(master_make(site.config, site.entries, "master", &error), "*/beside: File exists");
}

TEST(master, a_work_tree_of_a_bare_repository)
{
    shell("git init -q r;" GIT "-C r commit -qm first --allow-empty; git clone -q --bare r bare;"
          "git -C bare worktree add -q ../p");
    make_master("p", "");
    shell("cd master/p; test $(git branch --show-current) = p; git status -s");
}

TEST(sandbox, its_folder_holds_the_agents_and_goes_at_the_end)
{
    g_auto(Site) site = open_site("");
    const char *folder = g_intern_string(site.sandbox->folder);
    assert_like(folder, taken(path_join(absolute("spaces"), "sabot-??????")));
    g_auto(GStrv) names = folder_list(folder);
    g_assert_cmpstrv(names, ((const char *[]){"agents", "master", NULL}));
    g_assert_true(status_of(taken(path_join(folder, "agents/spy.sh"))).st_mode & S_IXUSR);
    g_assert_false(status_of(taken(path_join(folder, "agents/c/agent.h"))).st_mode & S_IXUSR);
    g_clear_pointer(&site.sandbox, sandbox_free);
    g_assert_cmpstr(listing("spaces"), ==, "");
    config_set_text(site.config, "workspace_dir", "a.txt", "", NULL);
    ASSERT_FAILS(sandbox_new(site.config, site.entries, &error), "cannot make */a.txt: *");
    config_set_text(site.config, "workspace_dir", "/proc", "", NULL);
    ASSERT_FAILS(sandbox_new(site.config, site.entries, &error), "*for workspaces in /proc: *");
}

TEST(sandbox, without_a_setting_it_lies_among_the_temporary_files)
{
    g_auto(Site) site = read_site("project", "");
    site.sandbox = sandbox_new(site.config, site.entries, NULL);
    g_assert_cmpstr(taken(g_path_get_dirname(site.sandbox->folder)), ==,
                    taken(path_resolve(g_get_tmp_dir())));
}

/* Where it is made, or where that has failed. */
static const char *place_for(const char *root)
{
    g_auto(Site) site = read_site("project", "");
    g_free(site.config->root);
    site.config->root = path_resolve(root);
    g_autoptr(GError) error = NULL;
    site.sandbox = sandbox_new(site.config, site.entries, &error);
    return g_intern_string(error ? error->message : site.sandbox->folder);
}

TEST(sandbox, it_never_lies_within_the_project_unasked)
{
    assert_like(place_for(g_get_tmp_dir()), "*/var/tmp*");
    g_assert_true(text_matches("(\\A| )/tmp[/:]", place_for("/")));
}

TEST(sandbox, the_cache_of_each_build_tool_is_made)
{
    const char *cases[][2] = {{"mvn test", ".m2/ .m2/repository/"},
                              {"./gradlew", ".gradle/"},
                              {"cargo test", ".cargo/ .cargo/registry/"},
                              {"go build", "go/ go/pkg/"},
                              {"make cargo", ""}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        shell("rm -rf home");
        g_auto(Site) site = open_site(taken(g_strdup_printf("build_command = '%s'", cases[i][0])));
        g_assert_cmpstr(listing("home"), ==, cases[i][1]);
    }
}

static const char *writable_paths(const char *root)
{
    g_auto(Site) site = read_site(".", "writable = ['~/own']");
    g_free(site.config->root);
    site.config->root = g_strdup(root);
    g_auto(GStrv) paths = sandbox_writable_paths(&(Sandbox){.config = site.config});
    g_autoptr(GString) text = g_string_new(taken(g_strjoinv(" ", paths)));
    g_string_replace(text, absolute("home"), "~", 0);
    return g_intern_string(text->str);
}

TEST(sandbox, the_usual_places_are_writable_unless_they_hold_the_project_or_the_home)
{
    const char *devices = "/dev/null /dev/zero /dev/tty /dev/ptmx /dev/pts /proc/self/cwd/home/own";
    g_assert_cmpstr(writable_paths("/none"), ==,
                    taken(g_strconcat("/dev /dev/shm /tmp ", devices, NULL)));
    shell("mkdir home; cd home; mkdir -p .cache .npm .m2/repository go/pkg .cargo/registry "
          ".cargo/git .gradle");
    assert_like(writable_paths("/none"), "/dev /dev/shm *~/.cache ~/.npm ~/.m2/repository ~/go/pkg "
                                         "~/.cargo/registry ~/.cargo/git ~/.gradle /dev/null *");
    g_assert_null(strstr(writable_paths(absolute("home/.cache/project")), "~/.cache"));
    g_assert_null(strstr(writable_paths(absolute("home")), "~/"));
    shell("rm -r home/*  home/.[a-z]*; ln -s .. home/.npm");
    assert_like(writable_paths("/dev/shm/project"), "*/dev/null /dev/zero *");
    g_assert_null(strstr(writable_paths("/dev/shm/project"), "/dev/shm"));
    g_assert_null(strstr(writable_paths("/none"), absolute(".")));
}

TEST(workspace, commands_get_the_workspaces_paths)
{
    shell("mkdir -p project/in");
    const char *root = absolute("project");
    g_setenv("GIT_INDEX_FILE", "x", TRUE);
    g_setenv("OWN", taken(g_strdup_printf("%s:%s/a,%s2 /x%s", root, root, root, root)), TRUE);
    g_auto(Site) site = open_site(taken(g_strdup_printf("folder = 'in'\nenv.HOME = '%s'", root)));
    json_object_update_new(site.config->usual_env,
                           json_pack("{ss ss}", "OWN", "lost", "CACHE", "$SABOT_SCRATCH/c"));
    g_autoptr(Workspace) workspace = workspace_new(site.sandbox, 12, NULL);
    g_unsetenv("GIT_INDEX_FILE");
    const char *own = workspace->root;
    assert_like(own, "*/sabot-*/0012/rw/tree/project");
    g_assert_cmpstr(g_environ_getenv(workspace->env, "OWN"), ==,
                    taken(g_strdup_printf("%s:%s/a,%s2 /x%s", own, own, root, root)));
    g_assert_cmpstr(g_environ_getenv(workspace->env, "HOME"), ==, root);
    assert_like(output_of(workspace, "echo $SABOT_WORKER $GIT_INDEX_FILE $TMPDIR $CACHE"),
                "12 /*/0012/rw/tmp /*/0012/rw/scratch/c");
    g_assert_cmpstr(output_of(workspace, "pwd -P >&2"), ==, absolute("project/in"));
    g_assert_cmpint(run_in(workspace, "echo kept >$SABOT_SCRATCH/note; exit 3"), ==, 3);
    restore(workspace);
    g_assert_cmpstr(taken(workspace_read_scratch(workspace, "note")), ==, "kept\n");
    g_assert_cmpstr(taken(workspace_read_scratch(workspace, "none")), ==, "");
}

TEST(workspace, each_way_to_mention_the_project)
{
    g_auto(Site) site = open_site("");
    g_autoptr(Workspace) workspace = workspace_new(site.sandbox, 1, NULL);
    const char *texts[] = {"cc -I@/a -L@ <@/b >@/c", "x&&(@/run)|@/run `@/a` $(@/b)", "file://@/a",
                           "[\"@\",'@'];${A:-x}\t@\n", NULL};
    FOR_EACH_STRING (text, texts) {
        g_auto(GStrv) parts = g_strsplit(text, "@", -1);
        g_assert_cmpstr(
            taken(workspace_translate(workspace, taken(g_strjoinv(site.config->root, parts)))), ==,
            taken(g_strjoinv(workspace->root, parts)));
    }
    const char *other = taken(g_strdup_printf("a%1$s /-I%1$s ..%1$s %1$s.bak", site.config->root));
    g_assert_cmpstr(taken(workspace_translate(workspace, other)), ==, other);
}

TEST(workspace, commands_write_only_to_it_and_to_what_is_writable)
{
    shell("mkdir open");
    g_auto(Site) site = open_site("writable = ['../open']");
    g_autoptr(Workspace) workspace = workspace_new(site.sandbox, 1, NULL);
    workspace_setenv(workspace, "TOP", absolute("."));
    g_assert_true(workspace->is_contained);
    g_assert_cmpint(run_in(workspace, "touch $TOP/open/a a $TMPDIR/a; echo >/dev/zero"), ==, 0);
    g_assert_cmpint(run_in(workspace, "touch $TOP/project/b"), ==, 1);
    ASSERT_FAILS(workspace_fail(workspace, "Bad", &error),
                 "Bad\n\ntouch: *\n\nThe cause may be sabot*:\n  touch: *denied\nIf *sabot.toml");
    g_assert_cmpint(run_in(workspace, "touch ../../../../master/b"), ==, 1);
    config_set_text(site.config, "contain", "false", "", NULL);
    g_autoptr(Workspace) unguarded = workspace_new(site.sandbox, 2, NULL);
    g_assert_cmpint(run_in(unguarded, "touch ../../../../master/b; echo EACCES"), ==, 0);
    ASSERT_FAILS(workspace_fail(unguarded, "Bad", &error), "Bad\n\nEACCES");
    g_assert_cmpint(run_in(workspace, ":"), ==, 0);
    ASSERT_FAILS(workspace_fail(workspace, "Bad", &error), "Bad");
}

TEST(workspace, the_end_of_a_long_output_begins_with_a_whole_line)
{
    g_auto(Site) site = open_site("");
    g_autoptr(Workspace) workspace = workspace_new(site.sandbox, 1, NULL);
    assert_like(output_of(workspace, "seq 100001 102000"), "100859\n*\n102000");
    assert_like(taken(workspace_output(workspace)), "100001\n*\n102000\n");
    g_assert_cmpstr(output_of(workspace, "printf x"), ==, "x");
    g_assert_cmpstr(output_of(workspace, "seq 2"), ==, "1\n2");
    g_assert_cmpstr(output_of(workspace, "printf '\\033[1;31mred\\033[m \\033[2J'"), ==,
                    "red \\x1b[2J");
    g_assert_cmpstr(output_of(workspace, "echo $(ls /proc/self/fd)"), ==, "0 1 2 3");
    g_assert_cmpuint(strlen(output_of(workspace, "printf %9000s | tr ' ' x")), ==, 8000);
}

TEST(workspace, each_edit_gets_a_later_second_and_all_are_undone)
{
    g_auto(Site) site = open_site("");
    g_autoptr(Workspace) workspace = workspace_new(site.sandbox, 1, NULL);
    g_autoptr(Source) source = source_read("project", "a.txt", (Encodings){0}, NULL);
    g_autoptr(GBytes) bytes = g_bytes_new_static("two", 3);
    const char *path = taken(path_join(workspace->root, "a.txt"));
    time_t before = time(NULL);
    for (int i = 0; i < 2; i++) {
        g_assert_true(workspace_edit(workspace, source, bytes, NULL));
        g_assert_true(status_of(path).st_mtime > before && status_of(path).st_mtime < before + 60);
        before = status_of(path).st_mtime;
    }
    g_assert_cmpstr(output_of(workspace, "cat a.txt; touch $TMPDIR/left"), ==, "two");
    g_assert_cmpuint(restore(workspace), ==, 0);
    g_assert_cmpstr(listing(workspace->root), ==, "a.txt=one");
    g_assert_cmpint(status_of(path).st_mtime, ==, 2000);
    g_assert_cmpstr(listing(workspace->temporary), ==, "");

    g_assert_true(workspace_edit(workspace, source, bytes, NULL) && unlink(path) == 0);
    ASSERT_FAILS(workspace_undo_edits(workspace, &error), "cannot write */a.txt: *");
    g_assert_cmpuint(restore(workspace), !=, 0);
}

TEST(workspace, a_source_is_touched_dated_and_kept_as_it_was)
{
    g_auto(Site) site = open_site("");
    g_autoptr(Workspace) workspace = workspace_new(site.sandbox, 1, NULL);
    g_autoptr(Source) source = source_read("project", "a.txt", (Encodings){0}, NULL);
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_autoptr(GBytes) bytes = g_bytes_new_static("two", 3);
    const char *path = taken(path_join(workspace->root, "a.txt"));
    g_ptr_array_add(sources, source);
    g_assert_true(workspace_touch(workspace, sources, NULL));
    g_assert_cmpint(status_of(path).st_mtime, >, 2000);
    g_assert_true(workspace_edit(workspace, source, bytes, NULL) &&
                  workspace_touch(workspace, sources, NULL));
    g_assert_cmpstr(listing(workspace->root), ==, "a.txt=two");
    workspace_date_edits(workspace, (struct timespec){3000, 0});
    g_assert_cmpint(status_of(path).st_mtime, ==, 3000);
    g_assert_cmpuint(restore(workspace), ==, 0);

    for (int i = 0; i < 2; i++) {
        g_assert_true(workspace_edit(workspace, source, bytes, NULL) &&
                      workspace_keep(workspace, NULL));
    }
    g_assert_cmpstr(listing(workspace->root), ==, "a.txt=one");
    g_assert_cmpint(status_of(path).st_mtime, ==, 2000);
}

TEST(workspace, new_files_are_set_aside_for_those_who_expect_them)
{
    g_auto(Site) site = open_site("");
    g_autoptr(Workspace) workspace = workspace_new(site.sandbox, 1, NULL);
    Layer layer = {0};
    bool is_whole = false;
    run_in(workspace, "touch new $TMPDIR/note");
    g_assert_true(workspace_set_aside(workspace, &layer, &is_whole, NULL) && is_whole);
    g_assert_cmpstr(output_of(workspace, "echo * $(ls $TMPDIR)"), ==, "a.txt");
    g_assert_true(workspace_use_layer(workspace, layer, NULL));
    g_assert_cmpstr(output_of(workspace, "echo * $(ls $TMPDIR)"), ==, "a.txt new note");
    g_assert_true(workspace_use_layer(workspace, (Layer){0}, NULL));
    g_assert_cmpstr(output_of(workspace, "echo * $(ls $TMPDIR); rm a.txt"), ==, "a.txt");
    const char *old = layer.project;
    g_assert_true(workspace_set_aside(workspace, &layer, &is_whole, NULL) && !is_whole);
    g_assert_true(!layer.project && !layer.temporary && !path_has(old, "."));
}

TEST(workspace, what_a_set_up_or_a_build_leaves_is_kept)
{
    g_auto(Site) site = open_site(taken(g_strdup_printf(
        "setup_command = 'echo 1 >%s/set'\nbuild_command = 'echo 2 >built; test -e set'\n"
        "reset_command = 'echo oh; exit 7'",
        absolute("project"))));
    g_autoptr(Workspace) workspace = workspace_new(site.sandbox, 1, NULL);
    g_assert_true(workspace_establish(workspace, OPTION_SETUP_COMMAND, NULL));
    g_assert_cmpfloat(workspace->first_build.seconds, ==, 0);
    g_assert_true(workspace_establish(workspace, OPTION_BUILD_COMMAND, NULL));
    g_assert_cmpfloat(workspace->first_build.seconds, >, 0);
    workspace->first_build.seconds = 100;
    g_assert_true(workspace_establish(workspace, OPTION_BUILD_COMMAND, NULL));
    g_assert_cmpfloat(workspace->first_build.seconds, ==, 100);
    run_in(workspace, "rm set built");
    restore(workspace);
    g_assert_cmpstr(listing(workspace->root), ==, "a.txt=one built=2 set=1");
    ASSERT_FAILS(
        workspace_establish(workspace, OPTION_RESET_COMMAND, &error),
        "the reset_command `echo oh; exit 7` fails without any mutant (exit status 7)\n\noh");
}

TEST(workspace, two_builds_take_turns_and_another_worker_gets_a_copy)
{
    g_auto(Site) site = open_site("");
    g_autoptr(Workspace) first = workspace_new(site.sandbox, 1, NULL);
    g_autoptr(Workspace) second = workspace_new(site.sandbox, 2, NULL);
    g_assert_true(workspace_copy_kept(second, first, NULL) && workspace_turn(first, false, NULL));
    run_in(first, "pwd >plain");
    g_assert_true(workspace_keep(first, NULL) && workspace_turn(first, true, NULL));
    g_assert_cmpstr(output_of(first, "echo *; rm plain; pwd >switched"), ==, "a.txt plain");
    g_assert_true(workspace_keep(first, NULL) && workspace_turn(first, false, NULL));
    g_assert_cmpstr(output_of(first, "echo *; rm plain"), ==, "a.txt plain");
    restore(first);
    assert_like(listing(first->root), "a.txt=one plain=*/0001/rw/tree/project");
    g_assert_true(workspace_turn(first, true, NULL));
    g_assert_cmpstr(output_of(first, "echo *"), ==, "a.txt switched");

    first->first_build.seconds = 3;
    first->last_stamp = 4;
    g_assert_true(workspace_copy_kept(second, first, NULL));
    g_assert_true(second->first_build.seconds == 3 && second->last_stamp == 4);
    run_in(second, "rm plain");
    restore(second);
    assert_like(listing(second->root), "a.txt=one plain=*/0002/rw/tree/project");
    g_assert_true(workspace_turn(second, true, NULL) && workspace_copy_kept(second, first, NULL));
    assert_like(listing(second->root), "a.txt=one switched=*/0002/rw/tree/project");

    g_autoptr(json_t) data = json_pack("[ss]", first->root, "0001");
    g_autoptr(json_t) moved = workspace_move_data(second, first, data);
    g_autoptr(json_t) wanted = json_pack("[ss]", second->root, "0001");
    g_assert_true(json_equal(moved, wanted));
    g_assert_null(workspace_move_data(second, first, NULL));
    ASSERT_FAILS(workspace_copy_from(second, first, "none", "to", &error), "cannot read none: *");
}

TEST(workspace, a_workspace_that_is_gone_or_cannot_be_made)
{
    g_auto(Site) site = open_site("");
    g_autoptr(Workspace) workspace = workspace_new(site.sandbox, 1, NULL);
    shell("cd spaces/*; rm -r 0001/rw/tree; touch 0002; mkdir -p 0003/rw/scratch/output");
    ASSERT_FAILS(workspace_new(site.sandbox, 2, &error), "cannot make */0002/rw/scratch: *");
    ASSERT_FAILS(workspace_new(site.sandbox, 3, &error),
                 "cannot write */0003/rw/scratch/output: *");
    ASSERT_FAILS(workspace_turn(workspace, true, &error), "cannot move */rw/tree: *");
    ASSERT_FAILS(workspace_keep(workspace, &error), "cannot read */rw/tree: *");
    ASSERT_FAILS(workspace_establish(workspace, OPTION_RUNNER, &error), "cannot start a process*");
}
