/* The serial back end, which runs everything on the calling thread. */
#include "portability/host/host.h"

static void run(PORT_UNUSED void *pool, int threads, PortTask *task, const void *context) {
    for (int thread = 0; thread < threads; thread++) task(context, thread);
}

const PortThreads port_serial_threads = {.name = "serial", .run = run};
