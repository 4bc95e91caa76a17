/* How many threads a rank gets, and which CPUs they are bound to. */
#ifndef API_THREADS_H
#define API_THREADS_H

#include "api/machine.h"
#include "portability/topology.h"

typedef struct {
    int count;
    int idle_cores;  /* this rank's share of the cores that no rank's threads need */
    bool is_crowded; /* this process has more simulations than cores */
    bool pinned;     /* thread k is to stay on cpus[k] */
    int cpus[PORT_MAX_CPUS];
    char binding[200]; /* for the header */
} ApiThreads;

/* `wanted` is 0 for a fair share of the cores that this rank may use, once the ranks that want a
 * number have had theirs. Collective. */
void api_threads_plan(ApiThreads *threads, const ApiPlace *place, int wanted);

#endif
