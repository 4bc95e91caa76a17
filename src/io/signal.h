/* SIGTERM, SIGUSR1 and SIGINT, with which a batch system or a user asks a job to end. They are held
 * back and polled, so that the job ends between two steps. A second SIGINT ends it at once. */
#ifndef IO_SIGNAL_H
#define IO_SIGNAL_H

#include "base/status.h"

#include <stdbool.h>

/* Holds the signals back in this thread and those that it starts, or lets them end the process. */
void io_signal_hold(bool hold);

/* The number of a signal that is being held back for this rank, or 0. */
int io_signal_pending(void);

/* The failure that stands for this signal; success for 0. */
MUST_USE Status io_signal_status(int number);

#endif
