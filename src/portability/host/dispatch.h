/* How a launch is divided among host threads, whichever back end provides them. A thread's "share"
 * is its contiguous part of the range of indices or teams. */
#ifndef PORTABILITY_HOST_DISPATCH_H
#define PORTABILITY_HOST_DISPATCH_H

#include "portability/launch.h"

/* One thread's part in a launch. */
typedef struct {
    int64_t begin, end;
    char *memory; /* its partial result, or its teams' scratch */
    int thread;
    int shares_done;
    bool is_early; /* see port_exec_errand */
    const struct PortJob *job;
} PortWorker;

typedef void PortWork(const PortLaunch *launch, PortWorker *worker);
typedef void PortJoin(void *sum, const void *part);

/* Whether other threads work on the launch that this thread is in. If none does, atomics use plain
 * instructions, which cost a twentieth as much as locked ones.
 *
 * The answer holds from the start of a PortWork to its end, so it is declared `const`. The compiler
 * then uses the first call's answer in place of all the calls that follow it. */
__attribute__((const)) bool port_host_is_contended(void);

/* Whether a gate stops the next launch: see port_exec_gate. */
bool port_host_is_shut_out(const PortExec *exec);

/* Gives each thread one contiguous share of the range, the same in every launch of that count. */
void port_host_for(PortExec *exec, const PortLaunch *launch, PortWork *work);

/* The same, and then joins the workers' partial results in the order of their shares. */
void port_host_reduce(PortExec *exec, const PortLaunch *launch, PortWork *work, PortJoin *join,
                      size_t value_bytes);

/* Each worker calls port_host_claim for its next teams until there are none. It gets those of its
 * own share first, and then steals from the shares of the others. */
void port_host_teams(PortExec *exec, const PortLaunch *launch, PortWork *work);
bool port_host_claim(PortWorker *worker);

#endif
