#include "sandbox/system.h"

#include "base/files.h"
#include "source/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <linux/landlock.h>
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
#define SCOPE_SIGNAL (1ULL << 1)

typedef struct {
    __u64 files, network, scopes;
} Restrictions;

const char *system_own_program(void)
{
    return "/proc/self/exe";
}

void system_adopt_orphans(void)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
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
    g_auto(Descriptor) place = open(path, O_PATH | O_CLOEXEC);
    struct landlock_path_beneath_attr rule = {access, place};
    /* Devices may be used, but not removed. */
    if (same(path, "/dev") || !g_file_test(path, G_FILE_TEST_IS_DIR))
        rule.allowed_access &= LANDLOCK_ACCESS_FS_WRITE_FILE | ACCESS_TRUNCATE;
    syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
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
    Restrictions handled = {.files = access, .scopes = version >= 6 ? SCOPE_SIGNAL : 0};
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
    watch->unwatched = array_of(guint);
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
            happened |= !event->len || !same(event->name, BYTECODE_CACHE);
            if (tags)
                append_tags(watch, event, tags);
            at += sizeof *event + event->len;
        }
    }
    return happened;
}

short system_close_others(posix_spawn_file_actions_t *actions, int first)
{
    posix_spawn_file_actions_addclosefrom_np(actions, first);
    return 0;
}
