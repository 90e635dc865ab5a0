#include "source/git.h"

#include <glib/gstdio.h>
#include <sys/wait.h>

GString *git_ask(const char *folder, char **env, const char *const *arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "git", "-C", folder, NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    /* To close descriptors, GLib would fork, which takes the longer the more mutants there are. */
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                        G_SPAWN_STDERR_TO_DEV_NULL | G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                        G_SPAWN_CLOEXEC_PIPES;
    GPid pid;
    int output;
    if (!g_spawn_async_with_pipes(NULL, argv, env, flags, NULL, NULL, &pid, NULL, &output, NULL,
                                  NULL))
        return NULL;
    g_autoptr(GString) answer = g_string_new(NULL);
    char buffer[4096];
    for (ssize_t count; (count = read(output, buffer, sizeof buffer)) > 0;)
        g_string_append_len(answer, buffer, count);
    close(output);
    int status;
    return waitpid(pid, &status, 0) == pid && status == 0 ? g_steal_pointer(&answer) : NULL;
}

GitRepository *git_find(const char *folder)
{
    const char *arguments[] = {"rev-parse", "--path-format=absolute", "--show-toplevel",
                               "--git-dir", "--git-common-dir",       NULL};
    g_autoptr(GString) answer = git_ask(folder, NULL, arguments);
    g_auto(GStrv) lines = g_strsplit(answer ? answer->str : "", "\n", -1);
    if (g_strv_length(lines) != 4)
        return NULL;
    GitRepository *repository = g_new(GitRepository, 1);
    *repository = (GitRepository){g_strdup(lines[0]), g_strdup(lines[1]), g_strdup(lines[2])};
    return repository;
}

void git_repository_free(GitRepository *repository)
{
    g_free(repository->top);
    g_free(repository->private);
    g_free(repository->common);
    g_free(repository);
}

char *git_describe_neighbours(const char *folder)
{
    g_autoptr(GitRepository) repository = git_find(folder);
    if (!repository || same(repository->top, folder))
        return NULL;
    const char *results = ":(top,exclude,glob)**/.sabot/**";
    g_autoptr(GString) listed =
        git_ask(folder, NULL,
                (const char *[]){"ls-files", "--stage", "--others", "--exclude-standard", "--",
                                 ":/", ":!.", results, NULL});
    g_autoptr(GString) edited = git_ask(folder, NULL,
                                        (const char *[]){"diff-files", "--patch", "--full-index",
                                                         "--", ":/", ":!.", results, NULL});
    return g_strconcat(listed ? listed->str : "", edited ? edited->str : "", NULL);
}

GHashTable *git_ignored(const char *folder)
{
    const char *arguments[] = {"ls-files",           "-z",          "--others", "--ignored",
                               "--exclude-standard", "--directory", NULL};
    GHashTable *ignored = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) answer = git_ask(folder, NULL, arguments);
    for (gsize at = 0; answer && at < answer->len; at += strlen(answer->str + at) + 1) {
        const char *path = answer->str + at;
        g_hash_table_add(ignored, g_strndup(path, strlen(path) - g_str_has_suffix(path, "/")));
    }
    return ignored;
}

static void history_free(gpointer history)
{
    g_hash_table_unref(((GitHistory *)history)->authors);
    g_free(history);
}

GHashTable *git_histories(const char *folder)
{
    const char *arguments[] = {
        "log",         "--max-count=5000", "--no-merges",   "--no-renames", "-z",
        "--name-only", "--relative",       "--format=/%aE", "--",           ".",
        NULL};
    GHashTable *histories = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, history_free);
    g_autoptr(GString) answer = git_ask(folder, NULL, arguments);
    const char *author = NULL;
    for (gsize at = 0; answer && at < answer->len; at += strlen(answer->str + at) + 1) {
        const char *item = answer->str + at + (answer->str[at] == '\n');
        /* No path begins with a slash. */
        if (*item == '/') {
            author = g_intern_string(item);
            continue;
        }
        GitHistory *history = g_hash_table_lookup(histories, item);
        if (!history) {
            history = g_new(GitHistory, 1);
            *history = (GitHistory){0, g_hash_table_new(NULL, NULL)};
            g_hash_table_insert(histories, g_strdup(item), history);
        }
        history->commits++;
        g_hash_table_add(history->authors, (gpointer)author);
    }
    return histories;
}

/* Only its first entry gives the details of a commit. */
#define BLAME_ENTRY                                                                                \
    "^(?<commit>[0-9a-f]{40,}) \\d+ (?<first>\\d+) (?<count>\\d+)\\n(?:author .*\\n.*\\nauthor-time (?<time>\\d+))?"

static gint64 number_named(const GMatchInfo *match, const char *name)
{
    g_autofree char *digits = g_match_info_fetch_named(match, name);
    return digits ? g_ascii_strtoll(digits, NULL, 10) : 0;
}

GArray *git_line_times(const char *folder, const char *path)
{
    g_autoptr(GString) answer =
        git_ask(folder, NULL, (const char *[]){"blame", "--incremental", "--", path, NULL});
    g_autoptr(GRegex) entry =
        g_regex_new(BLAME_ENTRY, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_NEWLINE_LF, 0, NULL);
    g_autoptr(json_t) by_commit = json_object();
    g_autoptr(GMatchInfo) match = NULL;
    GArray *times = array_of(gint64);
    for (g_regex_match(entry, answer ? answer->str : "", 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *commit = g_match_info_fetch_named(match, "commit");
        if (!json_object_get(by_commit, commit))
            json_object_set_new(by_commit, commit, json_integer(number_named(match, "time")));
        guint first = number_named(match, "first") - 1;
        guint end = first + number_named(match, "count");
        g_array_set_size(times, MAX(times->len, end));
        for (guint i = first; i < end; i++)
            g_array_index(times, gint64, i) = json_integer_at(by_commit, commit);
    }
    return times;
}
