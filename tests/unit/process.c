#include "unit.h"

#include "base/interrupt.h"
#include "sandbox/meter.h"
#include "sandbox/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>

/* Each script ends by itself, should its keeper fail to end it. */
static Process start_with(const char *script, Launch launch)
{
    g_auto(GStrv) env = g_get_environ();
    launch.argv = (char *[]){"sh", "-c", (char *)script, NULL};
    launch.env = env;
    launch.folder = ".";
    Process process;
    g_assert_true(process_start(&process, launch, NULL));
    return process;
}

static Process start(const char *script)
{
    return start_with(script, (Launch){0});
}

static int finish(Process process)
{
    g_auto(Meter) meter = meter_start((Usage){0});
    g_assert_true(meter_wait(&meter, &process, -1, NULL) && !meter.exceeded);
    return process_finish(&process);
}

/* The number that a script writes to the file. */
static pid_t await_pid(const char *name)
{
    for (double deadline = seconds_now() + 5; !file_matches(".", name, "\n"); g_usleep(1000))
        g_assert_cmpfloat(seconds_now(), <, deadline);
    return (pid_t)g_ascii_strtoll(taken(file_read_text(name, name, 100, NULL)), NULL, 10);
}

static bool is_alive(pid_t pid)
{
    return system_sample(pid, &(ProcessSample){0});
}

TEST(keeper, the_status_of_a_command)
{
    g_assert_cmpint(finish(start("exit 0")), ==, 0);
    g_assert_cmpint(finish(start("(exit 9 &); sleep 0.02; exit 3")), ==, 3);
    g_assert_cmpint(finish(start("kill -TERM 0; sleep 5")), ==, 128 + SIGTERM);
    g_assert_cmpint(finish(start("kill -KILL 0")), ==, 128 + SIGKILL);
    Process process = start("sleep 5");
    g_assert_cmpint(process_finish(&process), ==, 128 + SIGKILL);
    g_assert_cmpint(process.keeper, ==, 0);
    g_assert_cmpint(process_finish(&process), ==, 0);
}

TEST(keeper, only_a_kill_ends_a_keeper)
{
    Process process = start("echo $$ >pid; sleep 0.2; exit 3");
    await_pid("pid");
    g_assert_cmpint(getsid(process.keeper), ==, process.keeper);
    kill(process.keeper, SIGTERM);
    g_assert_cmpint(finish(process), ==, 3);
    process = start("sleep 0.1");
    kill(process.keeper, SIGKILL);
    g_assert_cmpint(finish(process), ==, -1);
}

TEST(keeper, a_keeper_serves_again_and_keeps_nothing_of_the_last_command)
{
    shell("mkdir first");
    int containment = system_containment((char *[]){"/dev", NULL});
    int log = open("log", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    Launch launch = {(char *[]){"/bin/sh", "-c", "ulimit -t 1; exec /bin/cat /dev/zero", NULL},
                     (char *[]){"WORD=first", "PATH=/none", NULL},
                     "first",
                     {[STDERR_FILENO] = log, log, log, [KEEPER_CONTAINMENT] = containment}};
    Process process;
    g_assert_true(process_start(&process, launch, NULL));
    pid_t keeper = process.keeper;
    finish(process);
    process = start("echo more >&2; echo more >&3; echo more >&4; echo $WORD $PPID >pid");
    g_auto(Meter) meter = meter_start((Usage){0});
    g_assert_true(meter_wait(&meter, &process, -1, NULL));
    g_assert_cmpint(process_finish_timed(&process, &meter.cpu_seconds), ==, 0);
    g_assert_cmpfloat(meter.cpu_seconds, <, 0.3);
    g_assert_cmpstr(listing("."), ==, taken(g_strdup_printf("first/ log= pid=%d", keeper)));
    close(containment);
    close(log);
}

TEST(keeper, an_idle_keeper_that_was_killed_is_replaced)
{
    Process process = start("exit 0");
    pid_t keeper = process.keeper;
    finish(process);
    kill(keeper, SIGKILL);
    while (is_alive(keeper))
        g_usleep(1000);
    g_assert_cmpint(finish(start("exit 3")), ==, 3);
}

TEST(keeper, what_cannot_be_started)
{
    Process process;
    int log = open("log", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    Launch launch = {(char *[]){"./none", NULL}, environ, ".", {0, 0, log}};
    g_assert_true(process_start(&process, launch, NULL));
    g_assert_cmpint(finish(process), ==, KEEPER_CANNOT_RUN);
    g_assert_cmpstr(listing("."), ==, "log=sabot: cannot run ./none: No such file or directory");
    launch.argv = (char *[]){"sh", (char *)taken(g_strnfill(MEBIBYTE, 'a')), NULL};
    ASSERT_FAILS(process_start(&process, launch, &error), "cannot start a process in .: Argum*");
    launch.folder = "none";
    ASSERT_FAILS(process_start(&process, launch, &error), "cannot start a process in none: No *");
    g_assert_cmpint(process.keeper, ==, 0);
    launch = (Launch){.descriptors[KEEPER_CONTAINMENT] = log};
    g_assert_cmpint(finish(start_with("exit 0", launch)), ==, KEEPER_CANNOT_RUN);
    close(log);
}

static void do_nothing([[maybe_unused]] int signal)
{
}

TEST(keeper, a_signal_does_not_cut_short_a_long_launch)
{
    Process process = start("exit 0");
    pid_t keeper = process.keeper;
    finish(process);
    kill(keeper, SIGSTOP);
    struct sigaction action = {.sa_handler = do_nothing, .sa_flags = SA_RESTART}, before;
    sigaction(SIGUSR2, &action, &before);
    shell(taken(g_strdup_printf("(sleep 0.3; kill -USR2 %d; sleep 0.1; kill -CONT %d) >log 2>&1 &",
                                getpid(), keeper)));
    char *word = (char *)taken(g_strnfill(100'000, 'a'));
    char *argv[] = {"sh", "-c", "exit $#", word, word, word, word, word, word, NULL};
    g_assert_true(process_start(&process, (Launch){argv, environ, ".", {}}, NULL));
    sigaction(SIGUSR2, &before, NULL);
    g_assert_cmpint(process.keeper, ==, keeper);
    g_assert_cmpint(finish(process), ==, 5);
}

TEST(keeper, a_command_starts_afresh_with_only_its_channels)
{
    int ends[2];
    g_assert_true(socket_pair(ends, NULL));
    g_assert_true(fcntl(ends[0], F_GETFD) & fcntl(ends[1], F_GETFD) & FD_CLOEXEC);
    int stray = fcntl(ends[0], F_DUPFD, 20);
    int input = dup(STDIN_FILENO);
    g_assert_true(input >= 0);
    dup2(ends[0], STDIN_FILENO);
    signal(SIGUSR1, SIG_IGN);
    Launch launch = {
        .descriptors = {[KEEPER_FIRST_CHANNEL] = ends[1], ends[1], [KEEPER_JANITOR] = ends[1]}};
    Process process =
        start_with("for n in 0 1 2 3 4 5 6 7 20; do test -e /proc/$$/fd/$n && all=$all$n; done;"
                   "echo $all $(ulimit -Hc) $(readlink /proc/$$/fd/0) >seen; kill -USR1 $$",
                   launch);
    signal(SIGUSR1, SIG_DFL);
    dup2(input, STDIN_FILENO);
    close(input);
    g_assert_cmpint(finish(process), ==, 128 + SIGUSR1);
    g_assert_cmpstr(listing("."), ==, "seen=01234 0 /dev/null");
    close(stray);
    close(ends[0]);
    close(ends[1]);
}

TEST(keeper, a_channel_ends_when_the_command_closes_it)
{
    for (int channel = KEEPER_FIRST_CHANNEL; channel <= KEEPER_SECOND_CHANNEL; channel++) {
        int ends[2];
        g_assert_true(socket_pair(ends, NULL));
        Launch launch = {0};
        launch.descriptors[channel] = ends[1];
        Process process = start_with("exec 3>&- 4>&-; sleep 5", launch);
        close(ends[1]);
        g_auto(Meter) meter = meter_start((Usage){0});
        g_assert_true(meter_wait(&meter, &process, ends[0], NULL));
        g_assert_cmpint(process_finish(&process), ==, 128 + SIGKILL);
        close(ends[0]);
    }
}

#define DAEMON "setsid sh -c 'sleep 5 & echo $! >deep; wait' &"

TEST(keeper, nothing_outlives_a_command)
{
    Process process = start(DAEMON "sleep 5");
    pid_t deep = await_pid("deep");
    g_autoptr(GArray) below = array_of(pid_t);
    list_descendants(process.keeper, below);
    g_assert_cmpint(g_array_index(below, pid_t, below->len - 1), ==, deep);
    double start = seconds_now();
    process_finish(&process);
    g_assert_true(!is_alive(deep) && seconds_now() - start < 4);
    g_assert_false(kill_descendants(deep));
}

TEST(keeper, all_descendants_are_killed_at_once)
{
    for (int count = 1; count <= 3; count += 2) {
        Process process = start(taken(g_strdup_printf(
            "for n in $(seq %d); do sleep 5 & done; echo $$ >pid; wait; exit 7", count)));
        double start = seconds_now();
        g_assert_true(kill_descendants(await_pid("pid")));
        g_assert_true(finish(process) == 7 && seconds_now() - start < 4);
        unlink("pid");
    }
}

TEST(keeper, a_branch_is_killed_only_for_its_own_command)
{
    Process own = start("sh -c 'sleep 5 & echo $! >leaf; echo $$ >top; wait; sleep 5'; exit 7");
    Process other = start("sleep 5 & echo $! >other; wait; exit 8");
    pid_t top = await_pid("top");
    double start = seconds_now();
    process_kill_branch(&other, top);
    process_kill_branch(&other, await_pid("other"));
    g_assert_true(finish(other) == 8 && is_alive(top) && is_alive(await_pid("leaf")));
    process_kill_branch(&own, top);
    g_assert_true(finish(own) == 7 && seconds_now() - start < 4);
}

TEST(keeper, the_janitor_waits_for_the_end_of_its_lifeline)
{
    shell("mkdir -p doomed/in");
    Process janitor;
    char *doomed = (char *)taken(g_canonicalize_filename("doomed", NULL));
    g_assert_true(helper_start(&janitor, (char *[]){JANITOR_NAME, doomed, NULL}, NULL));
    g_assert_cmpint(write(janitor.lifeline, "ab", 2), ==, 2);
    g_usleep(100000);
    kill(janitor.keeper, SIGTERM);
    g_assert_cmpstr(listing("."), ==, "doomed/ doomed/in/");
    g_assert_cmpint(helper_finish(&janitor), ==, 0);
    g_assert_cmpstr(listing("."), ==, "");
    g_assert_true(
        helper_start(&janitor, (char *[]){JANITOR_NAME, "/proc/self/status", NULL}, NULL));
    g_assert_cmpint(helper_finish(&janitor), ==, FAULT_INTERNAL);
}

TEST(keeper, strays_are_killed_and_the_command_is_not)
{
    Process process = start("sleep 5 & echo $! >own; (" DAEMON "); echo $$ >pid; wait");
    pid_t command = await_pid("pid");
    pid_t deep = await_pid("deep");
    g_assert_true(process_kill_strays(&process));
    g_assert_false(process_kill_strays(&process));
    g_assert_true(!is_alive(deep) && is_alive(command) && is_alive(await_pid("own")));
    process_finish(&process);
}

TEST(keeper, a_contained_command_writes_and_signals_only_where_it_may)
{
    shell("mkdir -p open closed/empty; echo a >closed/file; echo a >single");
    Process outsider = start("echo $$ >pid; sleep 5");
    await_pid("pid");
    int containment = system_containment((char *[]){"open", "single", "none", "/dev", NULL});
    Launch launch = {.descriptors[KEEPER_CONTAINMENT] = containment};
    const char *refused[] = {"echo b >>closed/file",
                             "touch closed/new",
                             "rm closed/file",
                             "rmdir closed/empty",
                             "mkdir closed/new",
                             "mkfifo closed/new",
                             "ln -s a closed/new",
                             "rm single",
                             "mknod closed/new c 1 3",
                             "mknod closed/new b 7 0",
                             "perl -e 'truncate(q(closed/file), 0) or die'",
                             "kill -0 $(cat pid)",
                             NULL};
    FOR_EACH_STRING (script, refused)
        g_assert_cmpint(finish(start_with(script, launch)), !=, 0);
    const char *allowed = "set -e; echo b >single; echo >/dev/null; cd open; mkdir a b; touch a/x;"
                          "ln a/x b/x; rm -r a; sleep 5 & kill $!";
    g_assert_cmpint(finish(start_with(allowed, launch)), ==, 0);
    assert_like(listing("."), "closed/ closed/empty/ closed/file=a open/ open/b/ open/b/x= pid=*");
    close(containment);
    process_finish(&outsider);
}

static const char *exceeded(const char *script, Meter *meter)
{
    Process process = start(script);
    g_assert_true(meter_wait(meter, &process, -1, NULL));
    process_finish_timed(&process, &meter->cpu_seconds);
    meter_clear(meter);
    return meter->exceeded;
}

#define WORK "i=0; while [ $i -lt 3000000 ]; do i=$((i+1)); done"
#define HOARD "perl -e '$x = q(x) x $ARGV[0]; sleep 5' 30000000"

TEST(meter, the_time_limit)
{
    Meter meter = meter_start((Usage){.seconds = 0.15});
    g_assert_cmpstr(exceeded("sleep 5", &meter), ==, "time");
    g_assert_true(meter.used.seconds >= 0.15 && meter.used.seconds < 4 && meter.cpu_seconds < 0.15);
    _Atomic double late = 0.05;
    meter = meter_start((Usage){.seconds = 100, .late_seconds = &late});
    g_assert_cmpstr(exceeded("sleep 5", &meter), ==, "time");
    meter = meter_start((Usage){100, 1000 * MEBIBYTE, .written = MEBIBYTE});
    meter.cpu_limit = 0.05;
    g_assert_null(exceeded("sleep 0.2", &meter));
}

TEST(meter, the_limit_on_the_cpu)
{
    Meter meter = meter_start((Usage){0});
    meter.cpu_limit = 0.1;
    g_assert_cmpstr(exceeded("sleep 5 &" WORK, &meter), ==, "cpu");
    g_assert_true(meter.user_seconds > 0.1 && meter.user_seconds < 1);
    g_assert_true(meter.cpu_seconds > 0.09 && meter.cpu_seconds < 1);
    meter = meter_start((Usage){0});
    exceeded("ulimit -t 1; exec cat /dev/zero", &meter);
    /* Nearly all of it is the system's. That limit goes by ticks, which are far off under load. */
    g_assert_true(meter.cpu_seconds > 0.3 && meter.cpu_seconds < 3);
}

TEST(meter, the_memory_of_all_processes_counts)
{
    Meter meter = meter_start((Usage){.memory = 80 * MEBIBYTE});
    g_assert_cmpstr(exceeded(HOARD "&" HOARD "&" HOARD, &meter), ==, "memory");
    g_assert_cmpint(meter.used.memory, <, 300 * MEBIBYTE);
}

TEST(meter, an_unweighed_process_does_not_count)
{
    Process process =
        start("exec perl -e '$x = q(x) x $ARGV[0]; system(qq(echo $$ >pid)); sleep 5' "
              "60000000");
    g_auto(Meter) meter = meter_start((Usage){0.1, .memory = 50 * MEBIBYTE});
    meter.unweighed = await_pid("pid");
    g_assert_true(meter_wait(&meter, &process, -1, NULL));
    g_assert_cmpstr(meter.exceeded, ==, "time");
    process_finish(&process);
}

TEST(meter, only_what_is_written_from_the_start_on_counts)
{
    Process process = start("head -c 5000000 /dev/zero; echo $$ >pid; until [ -e go ]; do "
                            "sleep 0.02; [ $((i += 1)) -lt 250 ] || exit; done;"
                            "head -c 2000000 /dev/zero; sleep 5");
    await_pid("pid");
    g_auto(Meter) meter = meter_start((Usage){0.1, .written = 1000000});
    g_assert_true(meter_wait(&meter, &process, -1, NULL));
    g_assert_cmpstr(meter.exceeded, ==, "time");
    meter.limits.seconds = 0;
    meter.exceeded = NULL;
    shell("touch go");
    g_assert_true(meter_wait(&meter, &process, -1, NULL));
    g_assert_cmpstr(meter.exceeded, ==, "output");
    g_assert_cmpint(meter.used.written, <, 2100000);
    process_finish(&process);
}

#define ONE_CORE "core=$(taskset -cp $$ | grep -o '[0-9]*$'); taskset -cp $core $$;"

TEST(meter, earlier_waits_for_a_core_earn_no_time)
{
    Process process =
        start(ONE_CORE "for n in 1 2 3; do (i=0; while [ $((i += 1)) -lt 40000 ]; do :;"
                       "done; echo 1 >$n; sleep 0.3; sleep 5) & done; wait");
    await_pid("1");
    await_pid("2");
    await_pid("3");
    g_auto(Meter) meter = meter_start((Usage){.seconds = 0.6});
    g_assert_true(meter_wait(&meter, &process, -1, NULL));
    process_finish(&process);
    g_assert_cmpfloat(meter.used.queued, <, 0.3);
    g_assert_cmpfloat(meter.used.seconds - meter.used.queued, >, 0.6);
    g_assert_cmpstr(meter.exceeded, ==, "time");
}

TEST(meter, waiting_for_a_core_does_not_count)
{
    Meter meter = meter_start((Usage){.seconds = 0.2});
    const char *crowd = ONE_CORE "for n in 1 2 3 4; do (" WORK ") & done; wait";
    g_assert_cmpstr(exceeded(crowd, &meter), ==, "time");
    g_assert_cmpfloat(meter.used.queued, >, 0.15);
    g_assert_cmpfloat(meter.used.seconds, >, 0.35);
    g_assert_cmpfloat(meter.used.queued, <=, meter.used.seconds);
}

TEST(meter, an_interrupt_ends_the_wait)
{
    Process process = start("sleep 5");
    g_auto(Meter) meter = meter_start((Usage){0});
    g_assert_true(interrupt_arm(NULL));
    interrupt_raise();
    ASSERT_FAILS(meter_wait(&meter, &process, -1, &error), "interrupted");
    interrupt_disarm();
    process_finish(&process);
}

TEST(meter, a_lone_process_that_sleeps_past_the_limit_is_ended_at_once)
{
    const char *sleeper = "python3 -I -S -c 'import time; time.sleep(20)'";
    for (LoneDepth depth = LONE_COMMAND; depth <= LONE_CHILD; depth++) {
        Meter meter = meter_start((Usage){.seconds = 10});
        meter.lone_depth = depth;
        const char *script =
            taken(g_strconcat(depth == LONE_CHILD ? "" : "exec ", sleeper, "; :", NULL));
        g_assert_cmpstr(exceeded(script, &meter), ==, "time");
        g_assert_cmpfloat(meter.used.seconds, <, 9);
    }
}
