#include "sandbox/process.h"

#include "base/interrupt.h"
#include "sandbox/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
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
