/* macOS has no Landlock, no inotify and no subreaper. Nothing is contained there, workspaces are
 * scanned after every mutant, and a process that leaves its parent's tree is not found. */
#include "sandbox/system.h"

#include <copyfile.h>
#include <libproc.h>
#include <unistd.h>

const char *system_own_program(void)
{
    static char path[PROC_PIDPATHINFO_MAXSIZE];
    if (!path[0])
        proc_pidpath(getpid(), path, sizeof path);
    return path;
}

guint system_available_cores(void)
{
    return g_get_num_processors();
}

gint64 system_available_memory(void)
{
    return 0;
}

void system_adopt_orphans(void)
{
}

void system_list_children(pid_t parent, GArray *children)
{
    pid_t found[1024];
    int count = proc_listchildpids(parent, found, sizeof found);
    g_array_append_vals(children, found, MAX(count, 0));
}

bool system_sample(pid_t pid, ProcessSample *sample)
{
    struct proc_taskinfo task;
    struct rusage_info_v2 usage;
    if (proc_pidinfo(pid, PROC_PIDTASKINFO, 0, &task, sizeof task) != sizeof task ||
        proc_pid_rusage(pid, RUSAGE_INFO_V2, (rusage_info_t *)&usage) != 0)
        return false;
    *sample = (ProcessSample){.memory = (gint64)task.pti_resident_size,
                              .written = (gint64)usage.ri_diskio_byteswritten,
                              .threads = task.pti_threadnum};
    return true;
}

void system_list_thread_times([[maybe_unused]] pid_t pid, [[maybe_unused]] GArray *times)
{
}

int system_count_ports(void)
{
    return 0;
}

int system_count_sockets(void)
{
    return 0;
}

int system_count_ports_in_use(void)
{
    return 0;
}

bool system_has_symbol(GBytes *binary, const char *name)
{
    g_autofree char *symbol = g_strconcat("_", name, NULL);
    gsize size;
    const char *bytes = g_bytes_get_data(binary, &size);
    return size && memmem(bytes, size, symbol, strlen(symbol) + 1);
}

bool system_is_stuck([[maybe_unused]] pid_t pid, [[maybe_unused]] double seconds)
{
    return false;
}

bool system_copy_contents(int from, int to)
{
    return fcopyfile(from, to, NULL, COPYFILE_DATA) == 0;
}

int system_containment([[maybe_unused]] char *const *paths)
{
    return -1;
}

bool system_contain([[maybe_unused]] int containment)
{
    return false;
}

struct Watch {
    GHashTable *tags;
};

Watch *watch_new([[maybe_unused]] WatchKind kind)
{
    Watch *watch = g_new(Watch, 1);
    watch->tags = g_hash_table_new(NULL, NULL);
    return watch;
}

void watch_free(Watch *watch)
{
    g_hash_table_unref(watch->tags);
    g_free(watch);
}

void watch_add(Watch *watch, [[maybe_unused]] const char *path, guint tag)
{
    g_hash_table_add(watch->tags, GUINT_TO_POINTER(tag));
}

bool watch_take(Watch *watch, GArray *tags)
{
    g_autoptr(GList) all = tags ? g_hash_table_get_keys(watch->tags) : NULL;
    for (const GList *at = all; at; at = at->next) {
        guint tag = GPOINTER_TO_UINT(at->data);
        g_array_append_val(tags, tag);
    }
    return true;
}

short system_close_others([[maybe_unused]] posix_spawn_file_actions_t *actions,
                          [[maybe_unused]] int first)
{
    return POSIX_SPAWN_CLOEXEC_DEFAULT;
}
