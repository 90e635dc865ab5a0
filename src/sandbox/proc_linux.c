/* What /proc says of processes. */
#include "sandbox/system.h"

#include "base/files.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

static gint64 number_in(const char *text, guint field)
{
    while (text && field--)
        text = strchr(text + 1, ' ');
    return text ? g_ascii_strtoll(text, NULL, 10) : 0;
}

guint system_cores_within(const char *limit, guint cores)
{
    gint64 quota = number_in(limit, 0);
    gint64 period = number_in(limit, 1);
    return quota && period ? MIN(cores, (quota + period - 1) / period) : cores;
}

guint system_available_cores(void)
{
    cpu_set_t allowed;
    char limit[64];
    file_read_small("/sys/fs/cgroup/cpu.max", limit, sizeof limit);
    return system_cores_within(limit, sched_getaffinity(0, sizeof allowed, &allowed) == 0
                                          ? (guint)CPU_COUNT(&allowed)
                                          : g_get_num_processors());
}

gint64 system_available_memory(void)
{
    char text[256];
    file_read_small("/proc/meminfo", text, sizeof text);
    gint64 available = number_in(strstr(text, "MemAvailable:"), 1) * 1024;
    file_read_small("/sys/fs/cgroup/memory.max", text, sizeof text);
    gint64 limit = number_in(text, 0);
    file_read_small("/sys/fs/cgroup/memory.current", text, sizeof text);
    return limit ? MIN(available, limit - number_in(text, 0)) : available;
}

static GStrv list_threads(pid_t pid)
{
    char path[64];
    g_snprintf(path, sizeof path, "/proc/%d/task", pid);
    return folder_list(path);
}

static bool read_of_thread(pid_t pid, const char *thread, const char *name, char *buffer,
                           size_t size)
{
    char path[64];
    g_snprintf(path, sizeof path, "/proc/%d/task/%s/%s", pid, thread, name);
    return file_read_small(path, buffer, size);
}

void system_list_children(pid_t parent, GArray *children)
{
    char list[4096];
    g_auto(GStrv) threads = list_threads(parent);
    FOR_EACH_STRING (thread, threads) {
        read_of_thread(parent, thread, "children", list, sizeof list);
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
    return file_read_small(path, buffer, size);
}

bool system_sample(pid_t pid, ProcessSample *sample)
{
    char text[1024];
    const char *fields =
        read_of_process(pid, "stat", text, sizeof text) ? strrchr(text, ')') : NULL;
    if (!fields || fields[2] == 'Z')
        return false;
    sample->user_seconds = (double)number_in(fields, 12) / (double)sysconf(_SC_CLK_TCK);
    sample->threads = number_in(fields, 18);
    sample->memory = number_in(fields, 22) * sysconf(_SC_PAGESIZE);
    read_of_process(pid, "io", text, sizeof text);
    sample->written = number_in(strstr(text, "wchar:"), 1);
    return true;
}

void system_list_thread_times(pid_t pid, GArray *times)
{
    char text[128];
    g_auto(GStrv) threads = list_threads(pid);
    FOR_EACH_STRING (thread, threads) {
        read_of_thread(pid, thread, "schedstat", text, sizeof text);
        ThreadTimes own = {(pid_t)number_in(thread, 0), (double)number_in(text, 0) / 1e9,
                           (double)number_in(text, 1) / 1e9};
        g_array_append_val(times, own);
    }
}

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double clock_seconds(clockid_t clock)
{
    struct timespec now;
    return clock_gettime(clock, &now) == 0 ? seconds_of(now) : G_MAXDOUBLE;
}

/* The time at an address in the process's memory; 0 if that cannot be read. */
static double read_time(pid_t pid, guint64 address)
{
    char path[64];
    g_snprintf(path, sizeof path, "/proc/%d/mem", pid);
    g_auto(Descriptor) memory = open(path, O_RDONLY | O_CLOEXEC);
    struct timespec time;
    return pread(memory, &time, sizeof time, (off_t)address) == sizeof time ? seconds_of(time) : 0;
}

static double age_of(pid_t pid)
{
    char text[1024];
    read_of_process(pid, "stat", text, sizeof text);
    return clock_seconds(CLOCK_BOOTTIME) -
           (double)number_in(strrchr(text, ')'), 20) / (double)sysconf(_SC_CLK_TCK);
}

/* Go's runtime waits for its timers in an epoll that watches only a counter of its own. */
static bool watches_only_itself(pid_t pid, guint64 descriptor)
{
    g_autofree char *name = g_strdup_printf("fdinfo/%" G_GUINT64_FORMAT, descriptor);
    char text[1024];
    const char *first = read_of_process(pid, name, text, sizeof text) ? strstr(text, "tfd:") : NULL;
    if (!first || strstr(first + 1, "tfd:"))
        return false;
    g_autofree char *path =
        g_strdup_printf("/proc/%d/fd/%" G_GINT64_FORMAT, pid, number_in(first, 1));
    g_autofree char *kind = g_file_read_link(path, NULL);
    return same(kind, "anon_inode:[eventfd]");
}

static bool thread_is_stuck(pid_t pid, const char *thread, double seconds)
{
    char text[256];
    if (!read_of_thread(pid, thread, "syscall", text, sizeof text) || !g_ascii_isdigit(text[0]))
        return false;
    guint64 call[5];
    char *at = text;
    for (size_t i = 0; i < G_N_ELEMENTS(call); i++)
        call[i] = g_ascii_strtoull(at, &at, 0);
    if (call[0] == SYS_clock_nanosleep)
        return call[2] == TIMER_ABSTIME &&
               read_time(pid, call[3]) - clock_seconds((clockid_t)call[1]) > seconds;
    if (call[0] == SYS_epoll_pwait)
        return (int)call[4] / 1e3 - age_of(pid) > seconds && watches_only_itself(pid, call[1]);
    guint64 operation = call[2] & ~FUTEX_CLOCK_REALTIME;
    if (call[0] != SYS_futex ||
        (operation != FUTEX_WAIT_PRIVATE && operation != FUTEX_WAIT_BITSET_PRIVATE))
        return false;
    clockid_t clock = call[2] & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    /* The plain wait has a length and no end. It has not begun before the process did. */
    double spent = operation == FUTEX_WAIT_PRIVATE ? age_of(pid) : clock_seconds(clock);
    return !call[4] || read_time(pid, call[4]) - spent > seconds;
}

/* Grows whenever one of the threads gets a core. */
static gint64 count_turns(pid_t pid, GStrv threads)
{
    gint64 turns = 0;
    FOR_EACH_STRING (thread, threads) {
        char text[128];
        read_of_thread(pid, thread, "schedstat", text, sizeof text);
        turns += number_in(text, 2);
    }
    return turns;
}

static bool may_be_signalled(pid_t pid)
{
    g_autoptr(GArray) children = array_of(pid_t);
    system_list_children(pid, children);
    char status[4096];
    const char *caught =
        read_of_process(pid, "status", status, sizeof status) ? strstr(status, "SigCgt:") : NULL;
    if (children->len || !caught)
        return true;
    guint64 signals = g_ascii_strtoull(caught + strlen("SigCgt:"), NULL, 16) << 1;
    /* Go catches every signal, even one that is never sent, and has no call to set an alarm. */
    return signals >> SIGALRM & 1 && !(signals >> SIGSTKFLT & 1);
}

bool system_is_stuck(pid_t pid, double seconds)
{
    g_auto(GStrv) threads = list_threads(pid);
    gint64 turns = count_turns(pid, threads);
    /* The threads are looked at one by one, so it counts only if none has run in between. */
    for (int look = 0; look < 2; look++) {
        FOR_EACH_STRING (thread, threads) {
            if (!thread_is_stuck(pid, thread, seconds))
                return false;
        }
    }
    g_auto(GStrv) threads_now = list_threads(pid);
    return turns > 0 && !may_be_signalled(pid) && turns == count_turns(pid, threads_now) &&
           g_strv_equal((const char *const *)threads, (const char *const *)threads_now);
}
