/* The OpenMP back end. */
#include "portability/host/host.h"

#ifdef _OPENMP

static void run(PORT_UNUSED void *pool, int threads, PortTask *task, const void *context) {
    /* A loop, because the OpenMP run time may grant fewer threads than were asked for. */
#pragma omp parallel for num_threads(threads) schedule(static, 1)
    for (int thread = 0; thread < threads; thread++) task(context, thread);
}

const PortThreads port_openmp_threads = {.name = "openmp", .run = run};

#endif
