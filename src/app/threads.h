/* How many threads a rank gets, and which CPUs they are bound to. */
#ifndef APP_THREADS_H
#define APP_THREADS_H

#include "comm/comm.h"
#include "portability/topology.h"

typedef struct {
    int count;
    int idle_cores; /* this rank's share of the cores that no rank's threads need */
    bool pinned;    /* thread k is to stay on cpus[k] */
    int cpus[PORT_MAX_CPUS];
    char binding[200]; /* for the header */
} AppThreads;

/* `wanted` is 0 for a fair share of the cores that this rank may use, once the ranks that want a
 * number have had theirs. Collective. */
void app_threads_plan(AppThreads *threads, Comm *comm, int wanted);

#endif
