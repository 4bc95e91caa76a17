/* A batch system or a user asks a job to end with SIGTERM, SIGUSR1 or SIGINT. These are blocked and
 * polled, so that the job ends between two steps. A second SIGINT ends it at once. */
#ifndef APP_SIGNAL_H
#define APP_SIGNAL_H

#include <stdbool.h>

/* Blocks the signals in this thread and those that it starts, or lets them end the process. */
void app_signal_hold(bool hold);

/* The number of a signal that is pending for this rank, or 0. */
int app_signal_pending(void *unused);

#endif
