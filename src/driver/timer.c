#include "driver/timer.h"

#include "base/clock.h"

#include <math.h>

DriverTimer driver_timer_default(void) {
    return (DriverTimer){.level = DRIVER_TIMER_NORMAL, .deadline = HUGE_VAL, .every = 10};
}

double driver_timer_seconds_left(const DriverTimer *timer, Comm *comm) {
    if (isinf(timer->deadline)) return 0;
    double left = timer->deadline - base_clock_seconds();
    comm_reduce_doubles(comm, COMM_MIN, &left, 1);
    return left == 0 ? -1e-9 : left; /* 0 would say that there is no deadline */
}

double driver_timer_cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}
