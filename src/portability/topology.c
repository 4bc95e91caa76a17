#include "portability/topology.h"

#include "base/memory.h"
#include "portability/quota.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef _OPENMP
#include <omp.h>
#endif

/* An OpenMP runtime that has places has confined this thread to the first of them before main. */
static bool add_places(cpu_set_t *allowed) {
#ifdef _OPENMP
    if (omp_get_proc_bind() == omp_proc_bind_false) return false;
    for (int place = 0; place < omp_get_num_places(); place++) {
        const int count = omp_get_place_num_procs(place);
        int *cpus = BASE_NEW(int, count);
        omp_get_place_proc_ids(place, cpus);
        for (int k = 0; k < count; k++) CPU_SET((size_t)cpus[k], allowed);
        free(cpus);
    }
    return true;
#else
    (void)allowed;
    return false;
#endif
}

/* A core goes by the number of its first hardware thread. */
static int core_of(int cpu) {
    char path[96], line[32];
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", cpu);
    FILE *file = fopen(path, "r");
    const int core = file && fgets(line, sizeof line, file) ? (int)strtol(line, NULL, 10) : cpu;
    if (file) fclose(file);
    return core;
}

void port_topology_find(PortTopology *topology) {
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    if (sched_getaffinity(0, sizeof allowed, &allowed)) CPU_SET(0, &allowed);
    *topology =
        (PortTopology){.quota = port_quota_find("").cpus, .has_places = add_places(&allowed)};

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
