#include "sandbox/process.h"

#include "base/interrupt.h"
#include "sandbox/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define SAMPLE_SECONDS 0.025
#define QUEUE_SAMPLE_SECONDS 0.1
/* Even waiting for a core ends: a mutant may be what keeps the cores busy. */
#define QUEUE_ALLOWANCE 10

bool socket_pair(int ends[2], GError **error)
{
    bool made = socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 &&
                fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
                fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
    return made || fail_errno(error, "cannot make a channel to the tests");
}

static int spawn(pid_t *pid, Launch *launch)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, launch->folder);
    int *descriptors = launch->descriptors;
    for (int target = 0; target < KEEPER_DESCRIPTORS; target++) {
        /* Moved out of the way first, or one could overwrite the next. */
        if (descriptors[target] > 0)
            descriptors[target] = fcntl(descriptors[target], F_DUPFD_CLOEXEC, KEEPER_DESCRIPTORS);
        if (descriptors[target] != 0)
            posix_spawn_file_actions_adddup2(&actions, descriptors[target], target);
        else if (target <= STDERR_FILENO)
            posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0);
        else
            posix_spawn_file_actions_addclose(&actions, target);
    }
    /* In a session of its own, Ctrl-C reaches no test, so that none fails because of it. */
    posix_spawnattr_t attributes;
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    /* Another thread may have just opened a pipe, and would wait for its end in vain. */
    short flags = system_close_others(&actions, KEEPER_DESCRIPTORS);
    posix_spawnattr_setflags(&attributes,
                             (short)(flags | POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF));
    int result =
        posix_spawn(pid, system_own_program(), &actions, &attributes, launch->argv, launch->env);
    for (int target = 0; target < KEEPER_DESCRIPTORS; target++) {
        if (descriptors[target] > 0)
            close(descriptors[target]);
    }
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return result;
}

bool process_start(Process *process, Launch launch, GError **error)
{
    int lifeline[2];
    if (!socket_pair(lifeline, error))
        return false;
    launch.descriptors[KEEPER_LIFELINE] = lifeline[1];
    int result = spawn(&process->keeper, &launch);
    close(lifeline[1]);
    process->lifeline = lifeline[0];
    if (result == 0)
        return true;
    close(lifeline[0]);
    *process = (Process){0};
    errno = result;
    return fail_errno(error, "cannot start a process in %s", launch.folder);
}

int process_finish_timed(Process *process, double *cpu_seconds)
{
    int status = 0;
    struct rusage used = {0};
    if (process->keeper) {
        close(process->lifeline);
        wait4(process->keeper, &status, 0, &used);
    }
    *process = (Process){0};
    *cpu_seconds = (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
                   (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / G_USEC_PER_SEC;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

int process_finish(Process *process)
{
    return process_finish_timed(process, &(double){0});
}

bool process_kill_strays(const Process *process)
{
    for (bool found = false;; found = true) {
        g_autoptr(GArray) children = g_array_new(FALSE, FALSE, sizeof(pid_t));
        system_list_children(process->keeper, children);
        if (children->len <= 1 || !interrupt_check(NULL))
            return found;
        /* The command is the keeper's oldest child; the others it has adopted. */
        for (guint i = 1; i < children->len; i++)
            kill(g_array_index(children, pid_t, i), SIGKILL);
        g_usleep(200);
    }
}

Meter meter_start(Usage limits)
{
    double now = seconds_now();
    return (Meter){.limits = limits, .started = now, .sampled = now, .written_before = -1};
}

void meter_clear(Meter *meter)
{
    g_clear_pointer(&meter->queued_by_thread, g_hash_table_unref);
}

/* The work may be on any thread: a JVM's first one only waits for the others. */
static void sample_queues(Meter *meter, const GArray *tree, double now)
{
    g_autoptr(GArray) waits = g_array_new(FALSE, FALSE, sizeof(Wait));
    for (guint i = 0; i < tree->len; i++)
        system_list_waits(g_array_index(tree, pid_t, i), waits);
    GHashTable *next = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    double longest = 0;
    for (guint i = 0; i < waits->len; i++) {
        const Wait *wait = &g_array_index(waits, Wait, i);
        gpointer thread = GINT_TO_POINTER(wait->thread);
        const double *before = meter->queued_by_thread
                                   ? g_hash_table_lookup(meter->queued_by_thread, thread)
                                   : &wait->seconds;
        longest = MAX(longest, wait->seconds - (before ? *before : 0));
        g_hash_table_insert(next, thread, g_memdup2(&wait->seconds, sizeof wait->seconds));
    }
    meter_clear(meter);
    meter->queued_by_thread = next;
    meter->queued = MIN(meter->queued + longest, now - meter->started);
    meter->queues_sampled = now;
}

/* 0 if there is none. */
static pid_t first_at_depth(pid_t pid, guint depth)
{
    for (; pid && depth > 0; depth--) {
        g_autoptr(GArray) children = g_array_new(FALSE, FALSE, sizeof(pid_t));
        system_list_children(pid, children);
        pid = children->len ? g_array_index(children, pid_t, 0) : 0;
    }
    return pid;
}

static void sample(Meter *meter, const Process *process, double now)
{
    g_autoptr(GArray) tree = g_array_new(FALSE, FALSE, sizeof(pid_t));
    g_array_append_val(tree, process->keeper);
    list_descendants(process->keeper, tree);
    ProcessSample total = {0};
    for (guint i = 0; i < tree->len; i++) {
        pid_t pid = g_array_index(tree, pid_t, i);
        ProcessSample one;
        if (!system_sample(pid, &one))
            continue;
        total.memory += pid == meter->unweighed ? 0 : one.memory;
        total.written += one.written;
        total.user_seconds += one.user_seconds;
    }
    meter->user_seconds = total.user_seconds;
    if (meter->lone_depth)
        meter->lone = first_at_depth(process->keeper, meter->lone_depth);
    if (now - meter->queues_sampled >= QUEUE_SAMPLE_SECONDS)
        sample_queues(meter, tree, now);
    if (meter->written_before < 0)
        meter->written_before = total.written;
    meter->used.memory = MAX(meter->used.memory, total.memory);
    meter->used.written = MAX(meter->used.written, total.written - meter->written_before);
    meter->sampled = now;
}

static const char *limit_exceeded(const Meter *meter)
{
    const Usage *limits = &meter->limits;
    if (limits->memory && meter->used.memory > limits->memory)
        return "memory";
    if (limits->written && meter->used.written > limits->written)
        return "output";
    double counted =
        MAX(meter->used.seconds - meter->queued, meter->used.seconds / QUEUE_ALLOWANCE);
    if (meter->cpu_limit > 0 && MIN(meter->user_seconds, counted) > meter->cpu_limit)
        return "cpu";
    double seconds = limits->late_seconds ? *limits->late_seconds : limits->seconds;
    if (seconds <= 0)
        return NULL;
    return counted > seconds || (meter->lone && system_is_stuck(meter->lone, seconds - counted))
               ? "time"
               : NULL;
}

bool meter_wait(Meter *meter, const Process *process, int descriptor, GError **error)
{
    struct pollfd watched[] = {{descriptor, POLLIN, 0},
                               {process->lifeline, POLLIN, 0},
                               {interrupt_descriptor(), POLLIN, 0}};
    for (;;) {
        int ready = poll(watched, G_N_ELEMENTS(watched), (int)(SAMPLE_SECONDS * 1000));
        if (!interrupt_check(error))
            return false;
        double now = seconds_now();
        meter->used.seconds = now - meter->started;
        if (now - meter->sampled >= SAMPLE_SECONDS) {
            sample(meter, process, now);
            meter->exceeded = limit_exceeded(meter);
        }
        if (ready > 0 || meter->exceeded)
            return true;
    }
}
