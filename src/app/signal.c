#include "app/signal.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

/* SIGINT is not blocked, or Ctrl-C could not end a job that is stuck. The first one leaves SIGRTMIN
 * pending in its place, and lets the next one end the process. */
static void note_interrupt(int number) {
    const int error = errno;
    kill(getpid(), SIGRTMIN);
    /* `timeout` sends a signal twice, to the process and to its group. Drop such an echo. */
    poll(NULL, 0, 100);
    signal(number, SIG_IGN);
    signal(number, SIG_DFL);
    errno = error;
}

void app_signal_hold(bool hold) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGUSR1);
    sigaddset(&signals, SIGRTMIN);
    pthread_sigmask(hold ? SIG_BLOCK : SIG_UNBLOCK, &signals, NULL);

    struct sigaction action;
    sigaction(SIGINT, NULL, &action);
    if (action.sa_handler == SIG_IGN) return; /* as a shell starts a job in the background */
    action =
        (struct sigaction){.sa_handler = hold ? note_interrupt : SIG_DFL, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
}

int app_signal_pending(void *unused) {
    (void)unused;
    sigset_t pending;
    sigpending(&pending);
    if (sigismember(&pending, SIGTERM)) return SIGTERM;
    if (sigismember(&pending, SIGRTMIN)) return SIGINT;
    return sigismember(&pending, SIGUSR1) ? SIGUSR1 : 0;
}
