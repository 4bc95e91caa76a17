/* The driver for a GPU of any vendor. All its kernels go through one stream. */
#include "base/memory.h"
#include "portability/gpu/gpu.h"

#include <sched.h>
#include <stdlib.h>

void port_gpu_fail(const PortExec *exec, const char *message) {
#ifdef PORT_DEBUG
    if (exec && exec->state->fault && exec->state->fault->kind != PORT_FAULT_NONE)
        port_debug_report(exec->state->fault);
#endif
    const char *label = exec && exec->state->gpu ? exec->state->gpu->last_label : NULL;
    if (label) base_die("The GPU failed in or before kernel %s: %s", label, message);
    base_die("The GPU failed: %s", message);
}

const char *port_gpu_backend(void) {
    return PORT_STRING(PORT_TARGET);
}

int64_t port_gpu_hash(const void *name, size_t bytes) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t k = 0; k < bytes; k++) hash = (hash ^ ((const uint8_t *)name)[k]) * 0x100000001b3;
    return (int64_t)(hash | 1);
}

static void destroy(PortExec *exec) {
    PortGpu *gpu = exec->state->gpu;
    port_runtime_release(exec, PORT_SPACE_DEVICE, gpu->partials, 0);
    port_runtime_release(exec, PORT_SPACE_DEVICE, gpu->finished, 0);
    port_runtime_release(exec, PORT_SPACE_DEVICE, gpu->spill, 0);
    port_runtime_release(exec, PORT_SPACE_PINNED, gpu->result, 0);
    port_runtime_release(exec, PORT_SPACE_PINNED, (void *)exec->state->post, 0);
    if (exec->state->fault) port_runtime_release(exec, PORT_SPACE_PINNED, exec->state->fault, 0);
    exec->state->fault = NULL;
    port_runtime_close(exec);
    free(gpu);
}

/* Spins on pinned memory, which costs the device nothing. Now and then it also asks the stream,
 * since a device that has failed or has run out of launches will post nothing more. */
static int64_t await_gate(PortExec *exec, int64_t ticket) {
    enum { SPINS_TO_A_QUERY = 1 << 20 };
    port_runtime_submit(exec);
    for (bool is_idle = false;; is_idle = port_runtime_is_idle(exec))
        for (int spin = 0; spin < SPINS_TO_A_QUERY; spin++) {
            const int64_t posted = *exec->state->post;
            if (posted < 0) return -posted;
            if (posted >= ticket || is_idle) return INT64_MAX;
            if (exec->state->gpu->is_crowded) sched_yield();
        }
}

/* Inside a function, because hipcc would copy a constant at file scope to the device. */
static const PortDriver *driver(void) {
    static const PortDriver table = {
        .destroy = destroy,
        .allocate = port_gpu_allocate,
        .release = port_runtime_release,
        .quota = port_gpu_quota,
        .zero = port_gpu_zero,
        .copy = port_gpu_copy,
        .scan = port_gpu_scan,
        .fence = port_runtime_fence,
        .await_gate = await_gate,
        .event_create = port_runtime_event_create,
        .event_destroy = port_runtime_event_destroy,
        .event_record = port_runtime_event_record,
        .event_wait = port_runtime_event_wait,
        .event_seconds = port_runtime_event_seconds,
        .joules = port_runtime_joules,
    };
    return &table;
}

static void create_buffers(PortExec *exec) {
    PortGpu *gpu = exec->state->gpu;
    const size_t blocks = (size_t)exec->cores * PORT_GPU_BLOCKS_PER_CORE;
    const char *purpose = "reductions";
    gpu->partials =
        port_gpu_allocate_for(exec, PORT_SPACE_DEVICE, blocks * PORT_MAX_VALUE_BYTES, purpose);
    gpu->finished =
        (int32_t *)port_gpu_allocate_for(exec, PORT_SPACE_DEVICE, sizeof(int32_t), purpose);
    gpu->result = port_gpu_allocate_for(exec, PORT_SPACE_PINNED, PORT_MAX_VALUE_BYTES, purpose);
    exec->state->post =
        (int64_t *)port_gpu_allocate_for(exec, PORT_SPACE_PINNED, sizeof(int64_t), "the gate");
#ifdef PORT_DEBUG
    exec->state->fault =
        (PortFault *)port_gpu_allocate_for(exec, PORT_SPACE_PINNED, sizeof(PortFault), "checks");
#endif
}

Status port_gpu_start(PortExec *exec, const PortOptions *options) {
    TRY(port_runtime_open(exec, options->device));
    exec->state->gpu = BASE_NEW(PortGpu, 1);
    exec->state->gpu->device = options->device;
    exec->state->gpu->is_crowded = options->is_crowded;
    exec->state->driver = driver();
    exec->state->scratch_limit -= PORT_GPU_RESERVED_SHARED;
    exec->backend = port_gpu_backend();
    exec->on_device = true;
    create_buffers(exec);
    return STATUS_OK;
}
