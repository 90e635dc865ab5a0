#include "sandbox/keeper.h"

#include "base/files.h"
#include "sandbox/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <unistd.h>

#define STATUS_SIGNALLED 128

void list_descendants(pid_t root, GArray *descendants)
{
    guint next = descendants->len;
    system_list_children(root, descendants);
    for (; next < descendants->len; next++)
        system_list_children(g_array_index(descendants, pid_t, next), descendants);
}

bool kill_descendants(pid_t root)
{
    g_autoptr(GArray) descendants = array_of(pid_t);
    list_descendants(root, descendants);
    for (guint i = 0; i < descendants->len; i++)
        kill(g_array_index(descendants, pid_t, i), SIGKILL);
    return descendants->len > 0;
}

/* Returns only if the command cannot be run. */
static void become(const Launch *launch)
{
    const int *descriptors = launch->descriptors;
    for (int target = 0; target <= KEEPER_SECOND_CHANNEL; target++) {
        if (descriptors[target])
            dup2(descriptors[target], target);
        else if (target > STDERR_FILENO)
            close(target);
    }
    /* In a group of its own, a mutant that signals its group does not hit the keeper. */
    setpgid(0, 0);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (fchdir(descriptors[KEEPER_FOLDER]) == 0 &&
        (!descriptors[KEEPER_CONTAINMENT] || system_contain(descriptors[KEEPER_CONTAINMENT])))
        execvp(launch->argv[0], launch->argv);
}

/* Returns the command's pid, or -1. To copy the keeper would cost more than a short command. */
static pid_t start(const Launch *launch, volatile int *failure)
{
    for (int i = 0; i < KEEPER_DESCRIPTORS; i++) {
        if (launch->descriptors[i])
            fcntl(launch->descriptors[i], F_SETFD, FD_CLOEXEC);
    }
    /* That is also where execvp() finds the PATH. */
    char **own_env = environ;
    environ = (char **)launch->env;
    /* NOLINTBEGIN(clang-analyzer-*vfork,clang-analyzer-*Vfork,bugprone-unsafe-functions) */
    pid_t child = vfork();
    if (child == 0) {
        become(launch);
        *failure = errno;
        _exit(KEEPER_CANNOT_RUN);
    }
    /* NOLINTEND(clang-analyzer-*vfork,clang-analyzer-*Vfork,bugprone-unsafe-functions) */
    if (child < 0)
        *failure = errno;
    environ = own_env;
    return child;
}

static void wake([[maybe_unused]] int signal)
{
}

/* Until the command ends, or sabot says so or goes. */
static int wait_for(pid_t command)
{
    sigset_t all_but_children;
    sigfillset(&all_but_children);
    sigdelset(&all_but_children, SIGCHLD);
    for (;;) {
        int status;
        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
            if (ended == command)
                return WIFEXITED(status) ? WEXITSTATUS(status)
                                         : STATUS_SIGNALLED + WTERMSIG(status);
        }
        fd_set lifeline;
        FD_ZERO(&lifeline);
        FD_SET(HELPER_LIFELINE, &lifeline);
        if (pselect(HELPER_LIFELINE + 1, &lifeline, NULL, NULL, NULL, &all_but_children) > 0)
            return STATUS_SIGNALLED + SIGKILL;
    }
}

static void block_signals(void)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
}

static double childrens_cpu_seconds(void)
{
    struct rusage used = {};
    getrusage(RUSAGE_CHILDREN, &used);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) / G_USEC_PER_SEC;
}

static void sweep(pid_t command)
{
    kill(-command, SIGKILL);
    /* What a dying process forks is adopted, and found in the next round. */
    while (waitpid(-1, NULL, WNOHANG) >= 0) {
        if (kill_descendants(getpid()))
            wait(NULL);
    }
}

/* False if the keeper is of no further use. */
static bool keep(Launch launch)
{
    double before = childrens_cpu_seconds();
    volatile int failure = 0;
    pid_t command = start(&launch, &failure);
    /* These say nothing about the command, so they must not pass for its failure. */
    int refusal = command < 0 || failure == E2BIG || failure == ENOMEM ? failure : 0;
    if (failure && !refusal)
        dprintf(launch.descriptors[STDERR_FILENO], "sabot: cannot run %s: %s\n", launch.argv[0],
                strerror(failure));
    int janitor = launch.descriptors[KEEPER_JANITOR];
    launch.descriptors[KEEPER_JANITOR] = 0;
    launch_clear(&launch);
    socket_send(HELPER_LIFELINE, &refusal, sizeof refusal);
    if (command < 0)
        return false;
    Ending ending = {.status = wait_for(command)};
    sweep(command);
    ending.cpu_seconds = childrens_cpu_seconds() - before;
    if (janitor)
        close(janitor);
    return socket_send(HELPER_LIFELINE, &ending, sizeof ending) &&
           socket_receive(HELPER_LIFELINE, &(char){}, 1);
}

int keeper_main(void)
{
    block_signals();
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = wake}, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    fcntl(HELPER_LIFELINE, F_SETFD, FD_CLOEXEC);
    system_adopt_orphans();
    for (Launch launch; launch_receive(HELPER_LIFELINE, &launch) && keep(launch);)
        continue;
    return 0;
}

int janitor_main(const char *folder)
{
    block_signals();
    char nothing;
    while (read(HELPER_LIFELINE, &nothing, 1) > 0)
        continue;
    return tree_remove(folder) ? 0 : FAULT_INTERNAL;
}
