/* What /proc says of processes. */
#include "sandbox/system.h"

#include "base/files.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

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
    return true;
}

void system_list_waits(pid_t pid, GArray *waits)
{
    char path[64];
    char text[128];
    g_snprintf(path, sizeof path, "/proc/%d/task", pid);
    g_autoptr(GDir) threads = g_dir_open(path, 0, NULL);
    for (const char *thread; threads && (thread = g_dir_read_name(threads));) {
        g_snprintf(path, sizeof path, "task/%s/schedstat", thread);
        read_of_process(pid, path, text, sizeof text);
        Wait wait = {(pid_t)number_in(thread, 0), (double)number_in(text, 1) / 1e9};
        g_array_append_val(waits, wait);
    }
}

/* `address` is that of a point in time, in the process's memory. */
static bool lies_beyond(pid_t pid, guint64 address, clockid_t clock, double seconds)
{
    char path[64];
    g_snprintf(path, sizeof path, "/proc/%d/mem", pid);
    int memory = open(path, O_RDONLY | O_CLOEXEC);
    if (memory < 0)
        return false;
    struct timespec until;
    struct timespec now;
    bool is_known = pread(memory, &until, sizeof until, (off_t)address) == sizeof until &&
                    clock_gettime(clock, &now) == 0;
    close(memory);
    return is_known &&
           (double)(until.tv_sec - now.tv_sec) + (double)(until.tv_nsec - now.tv_nsec) / 1e9 >
               seconds;
}

static bool thread_is_stuck(pid_t pid, const char *thread, double seconds)
{
    g_autofree char *name = g_strdup_printf("task/%s/syscall", thread);
    char text[256];
    if (!read_of_process(pid, name, text, sizeof text) || !g_ascii_isdigit(text[0]))
        return false;
    guint64 call[5];
    char *at = text;
    for (size_t i = 0; i < G_N_ELEMENTS(call); i++)
        call[i] = g_ascii_strtoull(at, &at, 0);
    if (call[0] == SYS_clock_nanosleep)
        return call[2] == TIMER_ABSTIME && lies_beyond(pid, call[3], (clockid_t)call[1], seconds);
    clockid_t clock = call[2] & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    return call[0] == SYS_futex && (call[2] & ~FUTEX_CLOCK_REALTIME) == FUTEX_WAIT_BITSET_PRIVATE &&
           (!call[4] || lies_beyond(pid, call[4], clock, seconds));
}

/* Grows whenever one of the threads gets a core. */
static gint64 count_turns(pid_t pid, GStrv threads)
{
    gint64 turns = 0;
    FOR_EACH_STRING (thread, threads) {
        g_autofree char *name = g_strdup_printf("task/%s/schedstat", thread);
        char text[128];
        read_of_process(pid, name, text, sizeof text);
        turns += number_in(text, 2);
    }
    return turns;
}

static bool may_be_signalled(pid_t pid)
{
    g_autoptr(GArray) children = g_array_new(FALSE, FALSE, sizeof(pid_t));
    system_list_children(pid, children);
    char status[4096];
    const char *caught =
        read_of_process(pid, "status", status, sizeof status) ? strstr(status, "SigCgt:") : NULL;
    return children->len || !caught ||
           g_ascii_strtoull(caught + strlen("SigCgt:"), NULL, 16) >> (SIGALRM - 1) & 1;
}

bool system_is_stuck(pid_t pid, double seconds)
{
    g_autofree char *folder = g_strdup_printf("/proc/%d/task", pid);
    g_auto(GStrv) threads = folder_list(folder);
    gint64 turns = count_turns(pid, threads);
    /* The threads are looked at one by one, so it counts only if none has run in between. */
    for (int look = 0; look < 2; look++) {
        FOR_EACH_STRING (thread, threads) {
            if (!thread_is_stuck(pid, thread, seconds))
                return false;
        }
    }
    g_auto(GStrv) threads_now = folder_list(folder);
    return turns > 0 && !may_be_signalled(pid) && turns == count_turns(pid, threads_now) &&
           g_strv_equal((const char *const *)threads, (const char *const *)threads_now);
}
