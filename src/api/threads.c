#include "api/threads.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Sums of a value over all ranks of this node, over those that share our CPUs, and over the lower
 * ranks among those. Launchers give ranks either the same CPUs or none in common, so the first CPU
 * tells which ranks share. */
typedef struct {
    int node, sharing, sharing_before;
} Sums;

static Sums sum_on_node(Comm *comm, const PortTopology *topology, int value) {
    const struct {
        int first_cpu, value;
    } own = {topology->cpus[0], value}, *all = comm_node_gather(comm, &own, sizeof own);
    Sums sums = {0};
    for (int other = 0; other < comm_node_size(comm); other++) {
        if (other == comm_node_rank(comm)) sums.sharing_before = sums.sharing;
        if (all[other].first_cpu == own.first_cpu) sums.sharing += all[other].value;
        sums.node += all[other].value;
    }
    free((void *)all);
    return sums;
}

/* The cores for each of the ranks in `sharers`, if they divide what is left beside `taken`. */
static double share_of_rest(const PortTopology *topology, Sums taken, Sums sharers) {
    const double cores = (double)(topology->core_count - taken.sharing) / sharers.sharing;
    return fmin(cores, (topology->quota - taken.node) / sharers.node);
}

/* Ranks that named a number of threads get it, and the others divide the remaining cores. */
static int count_threads(Comm *comm, const PortTopology *topology, int wanted) {
    const Sums named = sum_on_node(comm, topology, wanted);
    const Sums unnamed = sum_on_node(comm, topology, !wanted);
    return wanted ? wanted : (int)fmax(1, share_of_rest(topology, named, unnamed));
}

/* If OpenMP has bound the main thread, any thread that it starts is confined to the same place. */
static int count_idle_cores(Comm *comm, const PortTopology *topology, Sums demand) {
    const Sums ranks = sum_on_node(comm, topology, 1);
    return topology->has_places ? 0 : (int)fmax(0, share_of_rest(topology, demand, ranks));
}

/* A thread that changes CPU loses its caches and its nearby memory, so threads are pinned, but only
 * if they fill the CPUs exactly. Otherwise another job might pin its threads to the same CPUs. */
static void pin(ApiThreads *threads, const PortTopology *topology, Sums demand) {
    const bool left_to_user = topology->has_places || getenv("OMP_PROC_BIND");
    const bool fill_cores = demand.sharing == topology->core_count;
    const bool fill_cpus = demand.sharing == topology->cpu_count;
    threads->pinned = threads->count > 1 && !left_to_user && (fill_cores || fill_cpus);
    if (!threads->pinned) return;
    const int *cpus = fill_cores ? topology->cores : topology->cpus;
    memcpy(threads->cpus, cpus + demand.sharing_before, (size_t)threads->count * sizeof *cpus);
}

static void describe_binding(ApiThreads *threads, const PortTopology *topology, Sums demand) {
    const int cores = topology->core_count;
    const char *how = "threads are not pinned";
    if (threads->pinned) how = "each thread is pinned to one";
    if (topology->has_places) how = "threads are placed by the OpenMP environment";
    const int length =
        snprintf(threads->binding, sizeof threads->binding, "%d core%s (%d CPU%s)", cores,
                 cores == 1 ? "" : "s", topology->cpu_count, topology->cpu_count == 1 ? "" : "s");
    char *rest = threads->binding + length;
    const size_t room = sizeof threads->binding - (size_t)length;
    if (threads->count > cores && (cores == 1 || demand.sharing > topology->cpu_count))
        snprintf(rest, room,
                 " for %d threads, which is slow; if mpirun bound the rank, add "
                 "--bind-to none",
                 threads->count);
    else if (demand.sharing > topology->cpu_count)
        snprintf(rest, room, " for %d threads of several ranks, which is slow", demand.sharing);
    else if (threads->count > 1)
        snprintf(rest, room, "; %s", how);
}

void api_threads_plan(ApiThreads *threads, const ApiPlace *place, int wanted) {
    Comm *comm = place->everyone;
    PortTopology topology;
    port_topology_find(&topology);
    threads->count = count_threads(comm, &topology, wanted);
    if (!wanted) threads->count = (int)fmax(1, (double)threads->count / place->sharers);
    const Sums demand = sum_on_node(comm, &topology, threads->count * place->sharers);
    threads->idle_cores = count_idle_cores(comm, &topology, demand) / place->sharers;
    threads->is_crowded = place->sharers > fmin(topology.core_count, topology.quota);
    threads->pinned = false;
    if (!place->is_guest && place->sharers == 1) pin(threads, &topology, demand);
    describe_binding(threads, &topology, demand);
}
