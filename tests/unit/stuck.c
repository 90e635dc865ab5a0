/* Whether a process that waits in some way is known not to wake soon. */
#include "unit.h"

#include "sandbox/system.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#define WAIT_SECONDS 20

typedef struct {
    enum {
        SLEEP,
        FUTEX,
        EPOLL,
        PAUSE
    } kind;
    bool is_stuck, is_timed, is_absolute, has_child;
    int flags;
    clockid_t clock;
    int counters, pipes; /* that an epoll watches */
    int caught[2];
    enum {
        ALONE,
        BESIDE_STUCK,
        BESIDE_PAUSED
    } company;
} Waiter;

static void ignore([[maybe_unused]] int signal)
{
}

static void wait_in_epoll(const Waiter *waiter)
{
    int epoll = epoll_create1(0);
    struct epoll_event event = {EPOLLIN, {0}};
    for (int i = 0; i < waiter->counters + waiter->pipes; i++) {
        int ends[2] = {eventfd(0, 0)};
        g_assert_true(i < waiter->counters || pipe(ends) == 0);
        epoll_ctl(epoll, EPOLL_CTL_ADD, ends[0], &event);
    }
    epoll_pwait(epoll, &event, 1, WAIT_SECONDS * 1000, NULL);
}

static void *wait_as(void *data)
{
    const Waiter *waiter = data;
    struct timespec end = {0};
    if (waiter->is_absolute)
        clock_gettime(waiter->clock, &end);
    end.tv_sec += WAIT_SECONDS;
    if (waiter->kind == SLEEP)
        clock_nanosleep(waiter->clock, waiter->is_absolute ? TIMER_ABSTIME : 0, &end, NULL);
    else if (waiter->kind == FUTEX)
        syscall(SYS_futex, &(int){0}, waiter->flags, 0, waiter->is_timed ? &end : NULL, NULL,
                FUTEX_BITSET_MATCH_ANY);
    else if (waiter->kind == EPOLL)
        wait_in_epoll(waiter);
    else
        pause();
    _exit(0);
}

static pid_t fork_doomed(void)
{
    pid_t child = fork();
    g_assert_no_errno(child);
    if (!child) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        alarm(2 * WAIT_SECONDS);
    }
    return child;
}

static pid_t start(Waiter waiter)
{
    pid_t child = fork_doomed();
    if (child)
        return child;
    for (size_t i = 0; i < G_N_ELEMENTS(waiter.caught) && waiter.caught[i]; i++)
        signal(waiter.caught[i], ignore);
    Waiter paused = {.kind = PAUSE};
    if (waiter.has_child && !fork_doomed())
        wait_as(&paused);
    if (waiter.company)
        pthread_create(&(pthread_t){0}, NULL, wait_as,
                       waiter.company == BESIDE_STUCK ? &waiter : &paused);
    wait_as(&waiter);
    return 0;
}

static void await_rest(pid_t pid, guint threads)
{
    const char *tasks = taken(g_strdup_printf("/proc/%d/task", pid));
    for (guint resting = 0; resting < threads; g_usleep(2000)) {
        g_auto(GStrv) names = folder_list(tasks);
        resting = 0;
        FOR_EACH_STRING (name, names)
            resting += file_matches(tasks, taken(path_join(name, "stat")), "\\) S ");
    }
}

TEST(stuck, each_way_to_wait)
{
    const int bitset = FUTEX_WAIT_BITSET_PRIVATE;
    const Waiter waiters[] = {
        {SLEEP, .is_stuck = true, .is_timed = true, .is_absolute = true, .clock = CLOCK_MONOTONIC},
        {SLEEP, .is_stuck = true, .is_timed = true, .is_absolute = true, .clock = CLOCK_REALTIME},
        {SLEEP, .is_stuck = false, .clock = CLOCK_MONOTONIC},
        {FUTEX, .is_stuck = true, .flags = FUTEX_WAIT_PRIVATE},
        {FUTEX, .is_stuck = true, .flags = FUTEX_WAIT_PRIVATE, .is_timed = true},
        {FUTEX, .is_stuck = true, .flags = bitset, .is_timed = true, .is_absolute = true,
         .clock = CLOCK_MONOTONIC},
        {FUTEX, .is_stuck = true, .flags = bitset | FUTEX_CLOCK_REALTIME, .is_timed = true,
         .is_absolute = true, .clock = CLOCK_REALTIME},
        {FUTEX, .is_stuck = false, .flags = FUTEX_WAIT},
        {EPOLL, .is_stuck = true, .is_timed = true, .counters = 1},
        {EPOLL, .is_stuck = false, .counters = 2},
        {EPOLL, .is_stuck = false, .pipes = 1},
        {EPOLL, .is_stuck = false},
        {PAUSE, .is_stuck = false},
        {FUTEX, .is_stuck = false, .flags = bitset, .caught = {SIGALRM}},
        {FUTEX, .is_stuck = true, .flags = bitset, .caught = {SIGALRM, SIGSTKFLT}},
        {FUTEX, .is_stuck = true, .flags = bitset, .caught = {SIGUSR1}},
        {FUTEX, .is_stuck = false, .flags = bitset, .has_child = true},
        {FUTEX, .is_stuck = true, .flags = bitset, .company = BESIDE_STUCK},
        {FUTEX, .is_stuck = false, .flags = bitset, .company = BESIDE_PAUSED},
    };
    for (const Waiter *waiter = waiters; waiter < waiters + G_N_ELEMENTS(waiters); waiter++) {
        g_test_message("waiter %td", waiter - waiters);
        pid_t pid = start(*waiter);
        await_rest(pid, waiter->company ? 2 : 1);
        g_usleep(waiter->is_timed ? 40000 : 0);
        bool answers[] = {system_is_stuck(pid, WAIT_SECONDS - 3),
                          system_is_stuck(pid, WAIT_SECONDS - 0.02)};
        ProcessSample sample;
        g_assert_true(system_sample(pid, &sample));
        kill(pid, SIGKILL);
        waitid(P_PID, pid, &(siginfo_t){0}, WEXITED | WNOWAIT);
        g_assert_false(system_sample(pid, &(ProcessSample){0}));
        waitpid(pid, NULL, 0);
        g_assert_cmpint(answers[0], ==, waiter->is_stuck);
        g_assert_cmpint(answers[1], ==, waiter->is_stuck && !waiter->is_timed);
        g_assert_cmpuint(sample.threads, ==, waiter->company ? 2 : 1);
        g_assert_false(system_is_stuck(pid, 1));
    }
    g_assert_false(system_is_stuck(getpid(), 1));
}

TEST(stuck, only_the_cores_that_may_be_used_count)
{
    g_assert_cmpuint(system_cores_within("max 100000", 8), ==, 8);
    g_assert_cmpuint(system_cores_within("200000", 8), ==, 8);
    g_assert_cmpuint(system_cores_within("200000 100000", 8), ==, 2);
    g_assert_cmpuint(system_cores_within("200001 100000", 8), ==, 3);
    g_assert_cmpuint(system_cores_within("900000 100000", 8), ==, 8);
    cpu_set_t all;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    g_assert_no_errno(sched_getaffinity(0, sizeof all, &all));
    g_assert_true(system_available_cores() >= 1 &&
                  (int)system_available_cores() <= CPU_COUNT(&all));
    g_assert_no_errno(sched_setaffinity(0, sizeof one, &one));
    g_assert_cmpuint(system_available_cores(), ==, 1);
    g_assert_no_errno(sched_setaffinity(0, sizeof all, &all));
}
