#include "sandbox/process.h"

#include "base/files.h"
#include "base/interrupt.h"
#include "sandbox/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

bool socket_pair(int ends[2], GError **error)
{
    bool made = socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 &&
                fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 &&
                fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
    return made || fail_errno(error, "cannot make a channel to the tests");
}

static int spawn(pid_t *pid, char *const *argv, int lifeline)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, "/");
    posix_spawn_file_actions_adddup2(&actions, lifeline, HELPER_LIFELINE);
    for (int target = 0; target < HELPER_LIFELINE; target++)
        posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0);
    /* In a session of its own, Ctrl-C reaches no test, so that none fails because of it. */
    posix_spawnattr_t attributes;
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    /* Another thread may have just opened a pipe, and would wait for its end in vain. */
    short flags = system_close_others(&actions, HELPER_LIFELINE + 1);
    posix_spawnattr_setflags(&attributes,
                             (short)(flags | POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF));
    g_auto(GStrv) env = g_get_environ();
    int result = posix_spawn(pid, system_own_program(), &actions, &attributes, argv, env);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return result;
}

bool helper_start(Process *helper, char *const *argv, GError **error)
{
    int lifeline[2];
    if (!socket_pair(lifeline, error))
        return false;
    int result = spawn(&helper->keeper, argv, lifeline[1]);
    close(lifeline[1]);
    helper->lifeline = lifeline[0];
    if (result == 0)
        return true;
    close(lifeline[0]);
    *helper = (Process){0};
    errno = result;
    return fail_errno(error, "cannot start a process");
}

int helper_finish(Process *helper)
{
    int status = 0;
    if (helper->keeper) {
        close(helper->lifeline);
        waitpid(helper->keeper, &status, 0);
    }
    *helper = (Process){0};
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/* Of Process. To start a keeper takes longer than many a test program does to run. */
static GQueue idle_keepers = G_QUEUE_INIT;
static GMutex idle_lock;

static void add_idle_keeper(const Process *process)
{
    HOLD(&idle_lock);
    g_queue_push_head(&idle_keepers, g_memdup2(process, sizeof *process));
}

static bool take_idle_keeper(Process *process)
{
    HOLD(&idle_lock);
    g_autofree Process *idle = g_queue_pop_head(&idle_keepers);
    *process = idle ? *idle : (Process){0};
    return idle;
}

void finish_idle_keepers(void)
{
    for (Process idle; take_idle_keeper(&idle);)
        helper_finish(&idle);
}

static bool send_to_idle_keeper(Process *process, const Launch *launch)
{
    for (; take_idle_keeper(process); helper_finish(process)) {
        if (launch_send(process->lifeline, launch))
            return true;
    }
    return false;
}

static bool fail_to_start(Process *process, const Launch *launch, int cause, GError **error)
{
    helper_finish(process);
    errno = cause;
    return fail_errno(error, "cannot start a process in %s", launch->folder);
}

bool process_start(Process *process, Launch launch, GError **error)
{
    *process = (Process){0};
    g_auto(Descriptor) folder = open(launch.folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return fail_to_start(process, &launch, errno, error);
    launch.descriptors[KEEPER_FOLDER] = folder;
    if (!send_to_idle_keeper(process, &launch)) {
        if (!helper_start(process, (char *[]){KEEPER_NAME, NULL}, error))
            return false;
        if (!launch_send(process->lifeline, &launch))
            return fail_to_start(process, &launch, errno, error);
    }
    /* A keeper that does not answer may have been killed by the command. */
    int refusal;
    if (socket_receive(process->lifeline, &refusal, sizeof refusal) && refusal)
        return fail_to_start(process, &launch, refusal, error);
    return true;
}

int process_finish_timed(Process *process, double *cpu_seconds)
{
    Ending ending = {};
    if (process->keeper && socket_send(process->lifeline, "", 1) &&
        socket_receive(process->lifeline, &ending, sizeof ending)) {
        add_idle_keeper(process);
    } else if (process->keeper) {
        helper_finish(process);
        ending = (Ending){.status = -1};
    }
    *process = (Process){0};
    *cpu_seconds = ending.cpu_seconds;
    return ending.status;
}

int process_finish(Process *process)
{
    return process_finish_timed(process, &(double){0});
}

void process_kill_branch(const Process *process, pid_t top)
{
    g_autoptr(GArray) own = array_of(pid_t);
    list_descendants(process->keeper, own);
    for (guint i = 0; i < own->len; i++) {
        if (g_array_index(own, pid_t, i) == top) {
            kill_descendants(top);
            kill(top, SIGKILL);
        }
    }
}

bool process_kill_strays(const Process *process)
{
    for (bool found = false;; found = true) {
        g_autoptr(GArray) children = array_of(pid_t);
        system_list_children(process->keeper, children);
        if (children->len <= 1 || !interrupt_check(NULL))
            return found;
        /* The command is the keeper's oldest child; the others it has adopted. */
        for (guint i = 1; i < children->len; i++)
            kill(g_array_index(children, pid_t, i), SIGKILL);
        g_usleep(200);
    }
}
