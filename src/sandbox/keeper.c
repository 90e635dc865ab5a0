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

[[noreturn]] static void become(char **command, const sigset_t *mask)
{
    /* In a group of its own, a mutant that signals its group does not hit the keeper. */
    setpgid(0, 0);
    sigprocmask(SIG_SETMASK, mask, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    bool is_contained = fcntl(KEEPER_CONTAINMENT, F_GETFD) >= 0;
    if (!is_contained || system_contain(KEEPER_CONTAINMENT)) {
        for (int descriptor = KEEPER_LIFELINE; descriptor < KEEPER_DESCRIPTORS; descriptor++)
            close(descriptor);
        execvp(command[0], command);
    }
    dprintf(STDERR_FILENO, "sabot: cannot run %s: %s\n", command[0], strerror(errno));
    _exit(KEEPER_CANNOT_RUN);
}

static void wake([[maybe_unused]] int signal)
{
}

/* Until the command ends, or sabot lets go of the lifeline. */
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
        FD_SET(KEEPER_LIFELINE, &lifeline);
        if (pselect(KEEPER_LIFELINE + 1, &lifeline, NULL, NULL, NULL, &all_but_children) > 0)
            return STATUS_SIGNALLED + SIGKILL;
    }
}

static sigset_t block_signals(void)
{
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &previous);
    return previous;
}

int keeper_main(char **command)
{
    sigset_t mask = block_signals();
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = wake}, NULL);
    system_adopt_orphans();
    pid_t child = fork();
    if (child == 0)
        become(command, &mask);
    close(KEEPER_FIRST_CHANNEL);
    close(KEEPER_SECOND_CHANNEL);
    if (child < 0)
        return KEEPER_CANNOT_RUN;
    int status = wait_for(child);
    kill(-child, SIGKILL);
    /* What a dying process forks is adopted, and found in the next round. */
    while (waitpid(-1, NULL, WNOHANG) >= 0) {
        if (kill_descendants(getpid()))
            wait(NULL);
    }
    return status;
}

int janitor_main(const char *folder)
{
    block_signals();
    char nothing;
    while (read(KEEPER_LIFELINE, &nothing, 1) > 0)
        continue;
    return tree_remove(folder) ? 0 : FAULT_INTERNAL;
}
