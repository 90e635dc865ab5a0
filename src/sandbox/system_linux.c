#include "sandbox/system.h"

#include "base/files.h"
#include "source/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <linux/landlock.h>
#include <sched.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Newer than the headers of the systems that sabot is built on. */
#define ACCESS_REFER (1ULL << 13)
#define ACCESS_TRUNCATE (1ULL << 14)

const char *system_own_program(void)
{
    return "/proc/self/exe";
}

/* Files under /proc are read for every mutant: no allocation, no stat. */
static bool read_small(const char *path, char *buffer, size_t size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? -1 : read(file, buffer, size - 1);
    if (file >= 0)
        close(file);
    buffer[MAX(length, 0)] = '\0';
    return length > 0;
}

static gint64 number_in(const char *text, guint field)
{
    while (text && field--)
        text = strchr(text + 1, ' ');
    return text ? g_ascii_strtoll(text, NULL, 10) : 0;
}

guint system_available_cores(void)
{
    cpu_set_t allowed;
    gint64 cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                       : g_get_num_processors();
    char limit[64];
    read_small("/sys/fs/cgroup/cpu.max", limit, sizeof limit);
    gint64 quota = number_in(limit, 0);
    gint64 period = number_in(limit, 1);
    return quota > 0 && period > 0 ? MIN(cores, (quota + period - 1) / period) : cores;
}

void system_adopt_orphans(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void system_list_children(pid_t parent, GArray *children)
{
    char path[64];
    char list[4096];
    g_snprintf(path, sizeof path, "/proc/%d/task", parent);
    g_autoptr(GDir) threads = g_dir_open(path, 0, NULL);
    for (const char *thread; threads && (thread = g_dir_read_name(threads));) {
        g_snprintf(path, sizeof path, "/proc/%d/task/%s/children", parent, thread);
        read_small(path, list, sizeof list);
        /* A number without its space was cut off by the buffer, and names another process. */
        for (const char *at = list, *space; (space = strchr(at, ' ')); at = space + 1) {
            pid_t child = (pid_t)number_in(at, 0);
            g_array_append_val(children, child);
        }
    }
}

static bool read_of_process(pid_t pid, const char *name, char *buffer, size_t size)
{
    char path[64];
    g_snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    return read_small(path, buffer, size);
}

bool system_sample(pid_t pid, ProcessSample *sample)
{
    char text[1024];
    const char *fields =
        read_of_process(pid, "stat", text, sizeof text) ? strrchr(text, ')') : NULL;
    if (!fields || fields[2] == 'Z')
        return false;
    sample->threads = number_in(fields, 18);
    sample->memory = number_in(fields, 22) * sysconf(_SC_PAGESIZE);
    read_of_process(pid, "io", text, sizeof text);
    sample->written = number_in(strstr(text, "wchar:"), 1);
    read_of_process(pid, "schedstat", text, sizeof text);
    sample->queued = (double)number_in(text, 1) / 1e9;
    return true;
}

bool system_copy_contents(int from, int to)
{
    if (ioctl(to, FICLONE, from) == 0)
        return true;
    ssize_t copied;
    while ((copied = sendfile(to, from, NULL, 1 << 30)) > 0)
        continue;
    return copied == 0;
}

static void allow(int ruleset, const char *path, __u64 access)
{
    struct landlock_path_beneath_attr rule = {access, open(path, O_PATH | O_CLOEXEC)};
    struct stat status;
    if (rule.parent_fd < 0)
        return;
    if (fstat(rule.parent_fd, &status) == 0 && !S_ISDIR(status.st_mode))
        rule.allowed_access &= LANDLOCK_ACCESS_FS_WRITE_FILE | ACCESS_TRUNCATE;
    syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
}

int system_containment(char *const *paths)
{
    long version = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    __u64 access = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                   LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_CHAR |
                   LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
                   LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO |
                   LANDLOCK_ACCESS_FS_MAKE_BLOCK | LANDLOCK_ACCESS_FS_MAKE_SYM |
                   (version >= 2 ? ACCESS_REFER : 0) | (version >= 3 ? ACCESS_TRUNCATE : 0);
    struct landlock_ruleset_attr handled = {.handled_access_fs = access};
    int ruleset = (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
    FOR_EACH_STRING (path, ruleset < 0 ? NULL : paths)
        allow(ruleset, path, access);
    return ruleset;
}

bool system_contain(int containment)
{
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           syscall(SYS_landlock_restrict_self, containment, 0) == 0;
}

struct Watch {
    int inotify;
    uint32_t events;
    GHashTable *tags;  /* by watch descriptor */
    GArray *unwatched; /* the tags of what the kernel had no room for */
};

Watch *watch_new(WatchKind kind)
{
    Watch *watch = g_new(Watch, 1);
    watch->inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    watch->events = kind == WATCH_READS
                        ? IN_OPEN
                        : IN_MODIFY | IN_ATTRIB | IN_CLOSE_WRITE | IN_MOVE | IN_CREATE | IN_DELETE |
                              IN_DELETE_SELF | IN_MOVE_SELF | IN_EXCL_UNLINK;
    watch->tags = g_hash_table_new(NULL, NULL);
    watch->unwatched = g_array_new(FALSE, FALSE, sizeof(guint));
    return watch;
}

/* Closing an inotify descriptor waits some 10 ms for the kernel. */
static gpointer close_descriptor(gpointer descriptor)
{
    close(GPOINTER_TO_INT(descriptor));
    return NULL;
}

void watch_free(Watch *watch)
{
    if (watch->inotify >= 0)
        g_thread_unref(g_thread_new("close", close_descriptor, GINT_TO_POINTER(watch->inotify)));
    g_hash_table_unref(watch->tags);
    g_array_unref(watch->unwatched);
    g_free(watch);
}

void watch_add(Watch *watch, const char *path, guint tag)
{
    int descriptor = inotify_add_watch(watch->inotify, path, watch->events);
    if (descriptor >= 0)
        g_hash_table_insert(watch->tags, GINT_TO_POINTER(descriptor), GUINT_TO_POINTER(tag));
    else if (!watch->unwatched->len || watch->events == IN_OPEN)
        g_array_append_val(watch->unwatched, tag);
}

static void append_tags(const Watch *watch, const struct inotify_event *event, GArray *tags)
{
    g_autoptr(GList) values = NULL;
    gpointer value;
    if (event->mask & IN_Q_OVERFLOW)
        values = g_hash_table_get_values(watch->tags);
    else if (g_hash_table_lookup_extended(watch->tags, GINT_TO_POINTER(event->wd), NULL, &value))
        values = g_list_prepend(NULL, value);
    for (const GList *at = values; at; at = at->next) {
        guint tag = GPOINTER_TO_UINT(at->data);
        g_array_append_val(tags, tag);
    }
}

bool watch_take(Watch *watch, GArray *tags)
{
    bool happened = watch->unwatched->len > 0;
    if (tags)
        g_array_append_vals(tags, watch->unwatched->data, watch->unwatched->len);
    _Alignas(struct inotify_event) char buffer[8192];
    for (ssize_t length; (length = read(watch->inotify, buffer, sizeof buffer)) > 0;) {
        for (const char *at = buffer; at < buffer + length;) {
            const struct inotify_event *event = (const struct inotify_event *)at;
            happened |= !event->len || !tree_is_bytecode_cache(event->name);
            if (tags)
                append_tags(watch, event, tags);
            at += sizeof *event + event->len;
        }
    }
    return happened;
}
