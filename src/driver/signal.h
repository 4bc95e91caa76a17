/* A batch system or a user asks a job to end with SIGTERM, SIGUSR1 or SIGINT. These are blocked and
 * polled, so that the job ends between two steps. A second SIGINT ends it at once. */
#ifndef DRIVER_SIGNAL_H
#define DRIVER_SIGNAL_H

#include "base/status.h"

#include <stdbool.h>

/* Blocks the signals in this thread and those that it starts, or lets them end the process. */
void driver_signal_hold(bool hold);

/* The number of a signal that is pending for this rank, or 0. */
int driver_signal_pending(void);

/* The failure that stands for this signal; success for 0. */
MUST_USE Status driver_signal_status(int number);

#endif
