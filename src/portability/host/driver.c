/* The driver for the host. A launch is over when it returns, so there is nothing to wait for. */
#include "base/clock.h"
#include "base/memory.h"
#include "portability/host/host.h"

#include <stdlib.h>

/* SCRATCH_LIMIT is about what a core's private cache holds. The stand-in for a GPU has as much as
 * AMD's GPUs. */
enum { SCRATCH_LIMIT = 512 * 1024, SIMT_SCRATCH_LIMIT = 64 * 1024, MAX_THREADS = 4096 };

/* The best first. */
static const PortThreads *const backends[] = {
#ifdef _OPENMP
    &port_openmp_threads,
#endif
    &port_pthreads_threads,
    &port_serial_threads,
};

const PortThreads *port_host_find_threads(const char *name) {
    for (int k = 0; k < BASE_LENGTH(backends); k++)
        if (!name || strcmp(name, backends[k]->name) == 0) return backends[k];
    return NULL;
}

static void destroy(PortExec *exec) {
    PortHost *host = exec->state->host;
    if (host->pool) host->threads->destroy(host->pool);
    free(host->shares);
    free(host->memory);
    free(host);
}

static PortQuota quota(PORT_UNUSED PortExec *exec) {
    return port_quota_find("");
}

static void zero(PortExec *exec, void *memory, size_t bytes) {
    port_host_copy(exec, memory, NULL, bytes);
}

static void fence(PORT_UNUSED PortExec *exec) {
}

/* It tells no more than a GPU might, so that the simt target tests a host that learns late. */
static int64_t await_gate(PortExec *exec, int64_t ticket) {
    const int64_t shut_from = *exec->state->gate.shut_from;
    return shut_from <= ticket ? shut_from : INT64_MAX;
}

static void *event_create(PORT_UNUSED bool timed) {
    return BASE_NEW(double, 1);
}

static void event_record(PORT_UNUSED PortExec *exec, void *event) {
    *(double *)event = base_clock_seconds();
}

static void event_wait(PORT_UNUSED PortExec *exec, PORT_UNUSED void *event) {
}

static double event_seconds(void *from, void *to) {
    return *(double *)to - *(double *)from;
}

static const PortDriver driver = {
    .destroy = destroy,
    .allocate = port_host_allocate,
    .release = port_host_release,
    .quota = quota,
    .zero = zero,
    .copy = port_host_copy,
    .scan = port_host_scan,
    .fence = fence,
    .await_gate = await_gate,
    .event_create = event_create,
    .event_destroy = free,
    .event_record = event_record,
    .event_wait = event_wait,
    .event_seconds = event_seconds,
};

Status port_host_start(PortExec *exec, const PortOptions *options) {
    const PortThreads *threads = port_host_find_threads(options->backend);
    if (options->threads > MAX_THREADS)
        return BAD_INPUT("%d threads are more than the limit of %d", options->threads, MAX_THREADS);
    TRY(port_host_choose_isa(exec, options->isa));
    exec->backend = threads->name;
    exec->threads = threads != &port_serial_threads && options->threads > 1 ? options->threads : 1;
    exec->cores = exec->threads;
    port_host_name_cpu(exec->device_name, sizeof exec->device_name);

    PortHost *host = BASE_NEW(PortHost, 1);
    host->threads = threads;
    host->pool = threads->create ? threads->create(exec->threads) : NULL;
    host->shares =
        port_host_allocate_lines(2 * (size_t)exec->threads * sizeof(PortShare), "threads");
    exec->state->host = host;
    exec->state->driver = &driver;
    exec->state->scratch_limit = exec->target == PORT_SIMT ? SIMT_SCRATCH_LIMIT : SCRATCH_LIMIT;
    port_host_bind_threads(exec, options->cpus);
    return STATUS_OK;
}
