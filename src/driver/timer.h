/* What the command `timer` sets: how much of a run is timed, and a limit on the wall time. */
#ifndef DRIVER_TIMER_H
#define DRIVER_TIMER_H

#include "comm/comm.h"

/* Each level measures and prints what those before it do, and more. */
typedef enum {
    DRIVER_TIMER_OFF,
    DRIVER_TIMER_LOOP,   /* the loop time */
    DRIVER_TIMER_NORMAL, /* the time in each phase */
    DRIVER_TIMER_FULL    /* the use of the CPUs */
} DriverTimerLevel;

typedef struct {
    DriverTimerLevel level;
    bool syncs;      /* the ranks wait for each other between phases: see md_system_sync */
    double deadline; /* on this rank's base_clock_seconds, or INFINITY if there is no limit */
    int64_t every;   /* a run that passes the deadline ends after a multiple of this many steps */
} DriverTimer;

DriverTimer driver_timer_default(void);

/* The seconds until the deadline: negative once it has passed, and 0 if there is none. Collective,
 * and the same on every rank. */
double driver_timer_seconds_left(const DriverTimer *timer, Comm *comm);

/* The CPU time that all threads of this process have used so far. */
double driver_timer_cpu_seconds(void);

#endif
