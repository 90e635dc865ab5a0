#include "source/changes.h"

#include "base/files.h"
#include "source/git.h"

#include <sys/stat.h>
#include <utime.h>

static char *ask_line(const char *root, const char *const *arguments)
{
    g_autoptr(GString) answer = git_ask(root, NULL, arguments);
    return answer ? g_strdup(g_strchomp(answer->str)) : NULL;
}

static char *find_merge_base(const char *root, const char *ref, GError **error)
{
    g_autofree char *name = g_strconcat(ref, "^{commit}", NULL);
    g_autofree char *commit =
        ask_line(root, (const char *[]){"rev-parse", "--verify", "--end-of-options", name, NULL});
    char *base =
        commit ? ask_line(root, (const char *[]){"merge-base", commit, "HEAD", NULL}) : NULL;
    if (base)
        return base;
    g_autofree char *shallow =
        ask_line(root, (const char *[]){"rev-parse", "--is-shallow-repository", NULL});
    if (same(shallow, "true"))
        fail(error, FAULT_USAGE,
             "this clone is shallow, and lacks the commit where it has parted from '%s'. Fetch the "
             "history: `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, "
             "`fetch-depth: 0` on GitHub, or `GIT_DEPTH: 0` on GitLab",
             ref);
    else if (commit)
        fail(error, FAULT_USAGE, "'%s' has no history in common with HEAD", ref);
    else
        fail(
            error, FAULT_USAGE,
            "git knows no commit '%s'. A remote branch is written as origin/main, and may need a `git fetch`",
            ref);
    return NULL;
}

/* git sees new files, and files moved by hand, once it is told of them. That goes into an index and
 * a store of objects in `scratch`, so that the user's repository stays as it is. */
static GString *diff_against(const char *root, const GitRepository *repository, const char *base,
                             const char *scratch)
{
    g_autofree char *own_index = path_join(repository->private, "index");
    g_autofree char *own_objects = path_join(repository->common, "objects\n");
    g_autofree char *alternates = path_join(scratch, "info/alternates");
    g_autofree char *index = path_join(scratch, "index");
    g_autofree char *entries = NULL;
    gsize size;
    struct stat status;
    if (g_file_get_contents(own_index, &entries, &size, NULL) && stat(own_index, &status) == 0 &&
        file_put(index, entries, (gssize)size, 0600, NULL))
        /* git looks into the files that are as young as the index. */
        utime(index, &(struct utimbuf){status.st_atime, status.st_mtime});
    g_auto(GStrv) env = g_environ_setenv(g_get_environ(), "GIT_INDEX_FILE", index, TRUE);
    env = g_environ_setenv(env, "GIT_OBJECT_DIRECTORY", scratch, TRUE);
    env = g_environ_unsetenv(env, "GIT_DIFF_OPTS");
    if (!file_write(alternates, own_objects, NULL))
        return NULL;
    /* It refuses a repository without a commit that lies in this one, and takes the rest. */
    [[maybe_unused]] g_autoptr(GString) added =
        git_ask(root, env,
                (const char *[]){"-c", "core.splitIndex=false", "add", "--intent-to-add",
                                 "--ignore-errors", "--", ".", NULL});
    return git_ask(root, env,
                   (const char *[]){
                       "diff", "--unified=0", "--inter-hunk-context=0", "--find-renames", "-l0",
                       "--relative", "--no-color", "--no-ext-diff", "--no-textconv", "--no-prefix",
                       "--ignore-cr-at-eol", "--ignore-submodules", base, "--", ".", NULL});
}

/* A name with odd characters is in quotes, and one with a space ends in a tab. */
static char *read_name(const char *text)
{
    g_autofree char *name = g_strndup(text, strcspn(text, "\t\n"));
    if (*name != '"')
        return g_steal_pointer(&name);
    name[strlen(name) - 1] = '\0';
    return g_strcompress(name + 1);
}

/* "+12,3 @@" */
static void add_hunk(GArray *lines, const char *text)
{
    char *end;
    guint first = g_ascii_strtoull(text + 1, &end, 10);
    guint count = *end == ',' ? g_ascii_strtoull(end + 1, NULL, 10) : 1;
    if (count)
        g_array_append_vals(lines, (guint[]){first, first + count - 1}, 2);
}

static GHashTable *read_diff(const GString *diff)
{
    GHashTable *changes =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    GArray *lines = NULL;
    const char *stop = diff->str + diff->len;
    for (const char *line = diff->str, *end; (end = memchr(line, '\n', stop - line));
         line = end + 1) {
        const char *added = memchr(line, '+', end - line);
        /* An added line may begin with "++ " too, but only once the file has been named. */
        if (strncmp(line, "diff ", strlen("diff ")) == 0)
            lines = NULL;
        else if (!lines && strncmp(line, "+++ ", strlen("+++ ")) == 0)
            g_hash_table_insert(changes, read_name(line + strlen("+++ ")), lines = array_of(guint));
        else if (lines && added && *line == '@')
            add_hunk(lines, added);
    }
    return changes;
}

GHashTable *changes_since(const char *root, const char *ref, GError **error)
{
    g_autoptr(GitRepository) repository = git_find(root);
    if (!repository) {
        fail(error, FAULT_USAGE, "--since needs a git repository, and git finds none at %s", root);
        return NULL;
    }
    g_autofree char *base = find_merge_base(root, ref, error);
    g_autofree char *scratch = base ? g_dir_make_tmp("sabot-git-XXXXXX", error) : NULL;
    if (!scratch)
        return NULL;
    g_autoptr(GString) diff = diff_against(root, repository, base, scratch);
    tree_remove(scratch);
    if (!diff)
        fail(error, FAULT_INTERNAL, "`git diff %s` fails in %s", base, root);
    return diff ? read_diff(diff) : NULL;
}
