#include "sandbox/meter.h"

#include "base/interrupt.h"
#include "sandbox/system.h"

#include <poll.h>

#define SAMPLE_SECONDS 0.025
#define THREAD_SAMPLE_SECONDS 0.1
/* Even waiting for a core ends: a mutant may be what keeps the cores busy. */
#define QUEUE_ALLOWANCE 10
/* Work that wants a core for less of its time than this is asleep. */
#define ASLEEP_SHARE 0.1

Meter meter_start(Usage limits)
{
    double now = seconds_now();
    return (Meter){.limits = limits, .started = now, .sampled = now, .written_before = -1};
}

void meter_clear(Meter *meter)
{
    g_clear_pointer(&meter->times_by_thread, g_hash_table_unref);
}

/* The work may be on any thread: a JVM's first one only waits for the others. */
static void sample_threads(Meter *meter, const GArray *tree, double now)
{
    g_autoptr(GArray) threads = array_of(ThreadTimes);
    for (guint i = 0; i < tree->len; i++)
        system_list_thread_times(g_array_index(tree, pid_t, i), threads);
    GHashTable *next = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    double longest = 0, awake = 0;
    bool has_times = false, has_new_thread = false;
    for (guint i = 0; i < threads->len; i++) {
        const ThreadTimes *times = &g_array_index(threads, ThreadTimes, i);
        gpointer thread = GINT_TO_POINTER(times->thread);
        const ThreadTimes *known =
            meter->times_by_thread ? g_hash_table_lookup(meter->times_by_thread, thread) : NULL;
        ThreadTimes before = known ? *known : meter->times_by_thread ? (ThreadTimes){0} : *times;
        longest = MAX(longest, times->queued - before.queued);
        awake += times->running - before.running + times->queued - before.queued;
        has_times = has_times || times->running > 0;
        has_new_thread = has_new_thread || !known;
        g_hash_table_insert(next, thread, g_memdup2(times, sizeof *times));
    }
    meter_clear(meter);
    meter->times_by_thread = next;
    /* A new one may be the last of many that have come and gone unseen. */
    if (meter->limits.is_asleep)
        *meter->limits.is_asleep =
            has_times && !has_new_thread && awake < ASLEEP_SHARE * (now - meter->threads_sampled);
    meter->used.queued = MIN(meter->used.queued + longest, now - meter->started);
    meter->threads_sampled = now;
}

/* 0 if there is none. */
static pid_t first_at_depth(pid_t pid, guint depth)
{
    for (; pid && depth > 0; depth--) {
        g_autoptr(GArray) children = array_of(pid_t);
        system_list_children(pid, children);
        pid = children->len ? g_array_index(children, pid_t, 0) : 0;
    }
    return pid;
}

static void sample(Meter *meter, const Process *process, double now)
{
    g_autoptr(GArray) tree = array_of(pid_t);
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
        total.user_seconds += pid == process->keeper ? 0 : one.user_seconds;
    }
    meter->user_seconds = total.user_seconds;
    if (meter->lone_depth)
        meter->lone = first_at_depth(process->keeper, meter->lone_depth);
    if (now - meter->threads_sampled >= THREAD_SAMPLE_SECONDS)
        sample_threads(meter, tree, now);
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
        MAX(meter->used.seconds - meter->used.queued, meter->used.seconds / QUEUE_ALLOWANCE);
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
