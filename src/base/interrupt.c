#include "base/interrupt.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <signal.h>
#include <stdatomic.h>

static int wake_pipe[2] = {-1, -1};
static atomic_bool interrupted;

void interrupt_raise(void)
{
    if (!atomic_exchange(&interrupted, true))
        close(wake_pipe[1]);
}

static void on_signal([[maybe_unused]] int number)
{
    interrupt_raise();
}

bool interrupt_arm(GError **error)
{
    return g_unix_open_pipe(wake_pipe, FD_CLOEXEC, error);
}

void interrupt_disarm(void)
{
    interrupt_raise();
    close(wake_pipe[0]);
    wake_pipe[0] = wake_pipe[1] = -1;
    interrupted = false;
}

bool interrupt_catch_signals(GError **error)
{
    if (!interrupt_arm(error))
        return false;
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    /* Under nohup a hang-up is already ignored, and stays so. */
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
    return true;
}

int interrupt_descriptor(void)
{
    return wake_pipe[0];
}

bool interrupt_check(GError **error)
{
    return !atomic_load(&interrupted) || fail(error, FAULT_INTERRUPTED, "interrupted");
}
