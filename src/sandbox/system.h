/* What differs between systems: the files that end in _linux.c and _macos.c. */
#pragma once

#include "base/base.h"

#include <spawn.h>
#include <sys/stat.h>
#include <sys/types.h>

#ifdef __APPLE__
#define st_atim st_atimespec
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

/* The path by which sabot can start itself. */
const char *system_own_program(void);

guint system_available_cores(void);
/* On Linux: how many of `cores` a control group's `cpu.max` lets be used. */
guint system_cores_within(const char *limit, guint cores);

/* The bytes that could be used without swapping, within a control group's limit; or 0. */
gint64 system_available_memory(void);

/* Makes the caller the parent of its orphaned descendants. */
void system_adopt_orphans(void);

/* Appends the pid_t of each child of `parent`. */
void system_list_children(pid_t parent, GArray *children);

typedef struct {
    gint64 memory;       /* resident bytes */
    gint64 written;      /* bytes, by the process and the children that it has waited for */
    double user_seconds; /* in its own code, since the cost of a page varies; or 0 */
    guint threads;
} ProcessSample;

/* False if the process has ended. */
bool system_sample(pid_t pid, ProcessSample *sample);

typedef struct {
    pid_t thread;
    double running;
    double queued; /* ready to run, but with no core */
} ThreadTimes;

/* Appends one for each of its threads, where the system tells. */
void system_list_thread_times(pid_t pid, GArray *times);

/* Of TCP: the ports that are handed out on request; the sockets, closed ones that linger included;
 * and, slowly, how many of those ports they have. Each is 0 where the system does not tell. */
int system_count_ports(void);
int system_count_sockets(void);
int system_count_ports_in_use(void);

/* Whether a program defines or imports a function of that name in C. */
bool system_has_symbol(GBytes *binary, const char *name);

/* Whether it is certain that no thread of the process will run within `seconds`: each waits for a
 * lock that only another of them could release, or for a time that lies further off. */
bool system_is_stuck(pid_t pid, double seconds);

/* Copies an open file's contents; shares their blocks where the file system can. */
bool system_copy_contents(int from, int to);

/* A descriptor for system_contain(), which allows writing only below `paths`, and signals only
 * among the contained; -1 where the system cannot contain a process. */
int system_containment(char *const *paths);
bool system_contain(int containment);

/* Notices what happens to the files in some folders. Where it cannot know, it says yes. */
typedef struct Watch Watch;

typedef enum {
    WATCH_CHANGES,
    WATCH_READS,
} WatchKind;

Watch *watch_new(WatchKind kind);
void watch_free(Watch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Watch, watch_free)

/* Watches a file, or what lies directly in a folder. */
void watch_add(Watch *watch, const char *path, guint tag);

/* Whether anything happened since the last call. Appends the guint tags of where, if asked. */
bool watch_take(Watch *watch, GArray *tags);

/* Keeps a spawned process from inheriting the descriptors from `first` on. Returns flags to add. */
short system_close_others(posix_spawn_file_actions_t *actions, int first);
