#include "portability/topology.h"

#include "base/memory.h"
#include "portability/host/host.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#ifdef _OPENMP
/* Adds the CPUs of one of the places that OMP_PLACES or OMP_PROC_BIND defines. */
static void add_place(cpu_set_t *set, int place) {
    const int count = omp_get_place_num_procs(place);
    int *cpus = BASE_NEW(int, count);
    omp_get_place_proc_ids(place, cpus);
    for (int k = 0; k < count; k++) CPU_SET((size_t)cpus[k], set);
    free(cpus);
}

static void bind_to_place(const void *context, int thread) {
    const PortExec *exec = context;
    const int places = omp_get_num_places();
    const bool spread = omp_get_proc_bind() == omp_proc_bind_spread;
    cpu_set_t set = {0};
    add_place(&set, spread ? thread * places / exec->threads : thread % places);
    sched_setaffinity(0, sizeof set, &set);
}
#endif

/* If the system refuses a binding, that costs only speed, so the thread runs unbound. */
static void bind_to_cpu(const void *cpus, int thread) {
    cpu_set_t set = {0};
    CPU_SET((size_t)((const int *)cpus)[thread], &set);
    sched_setaffinity(0, sizeof set, &set);
}

void port_host_bind_threads(PortExec *exec, const int *cpus) {
    const PortHost *host = exec->state->host;
    if (cpus) host->threads->run(host->pool, exec->threads, bind_to_cpu, cpus);
#ifdef _OPENMP
    /* OMP_PROC_BIND confines the first thread to one place, which other threads would inherit. */
    else if (host->threads == &port_pthreads_threads &&
             omp_get_proc_bind() != omp_proc_bind_false && omp_get_num_places() > 0)
        host->threads->run(host->pool, exec->threads, bind_to_place, exec);
#endif
}

/* A core is identified by the number of its first hardware thread. */
static int core_of(int cpu) {
    char path[96], line[32];
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu);
    FILE *file = fopen(path, "r");
    const int core = file && fgets(line, sizeof line, file) ? (int)strtol(line, NULL, 10) : cpu;
    if (file) fclose(file);
    return core;
}

void port_topology_find(PortTopology *topology) {
    cpu_set_t allowed = {0};
    if (sched_getaffinity(0, sizeof allowed, &allowed)) CPU_SET(0, &allowed);
    *topology = (PortTopology){.quota = port_quota_find("").cpus};
#ifdef _OPENMP
    /* An OpenMP runtime with places has confined this thread to the first one before main. */
    topology->has_places = omp_get_proc_bind() != omp_proc_bind_false;
    for (int place = 0; topology->has_places && place < omp_get_num_places(); place++)
        add_place(&allowed, place);
#endif

    int core[PORT_MAX_CPUS]; /* -1 for a CPU that is not allowed, or already listed */
    for (int cpu = 0; cpu < PORT_MAX_CPUS; cpu++)
        core[cpu] = CPU_ISSET((size_t)cpu, &allowed) ? core_of(cpu) : -1;
    for (int first = 0; first < PORT_MAX_CPUS; first++) {
        const int this_core = core[first];
        if (this_core < 0) continue;
        topology->cores[topology->core_count++] = first;
        for (int cpu = first; cpu < PORT_MAX_CPUS; cpu++) {
            if (core[cpu] != this_core) continue;
            topology->cpus[topology->cpu_count++] = cpu;
            core[cpu] = -1;
        }
    }
}
