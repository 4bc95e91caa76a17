/* Finding and starting a GPU. All its kernels go through one stream. */
#include "base/memory.h"
#include "portability/gpu/gpu.h"

#include "build_info.h"

#include <stdio.h>
#include <stdlib.h>

enum { UNIQUE_NAME_BYTES = 32 };

#ifdef PORT_TARGET_CUDA
static const PortTarget target = PORT_CUDA;

static void name_architecture(const cudaDeviceProp *device, char *name, size_t size) {
    snprintf(name, size, "sm_%d%d", device->major, device->minor);
}

/* The instances of a partitioned (MIG) card share a bus id, but each has a UUID. */
static void name_uniquely(int device, char name[UNIQUE_NAME_BYTES]) {
    cudaDeviceProp properties;
    port_gpu_check(NULL, cudaGetDeviceProperties(&properties, device));
    memcpy(name, &properties.uuid, sizeof properties.uuid);
}

static size_t most_shared_bytes(const cudaDeviceProp *device) {
    return device->sharedMemPerBlockOptin;
}

/* This depends on the architecture that the code was compiled for, not the one it runs on, because
 * older code does not wait in port_gpu_begin. */
static bool can_overlap(PORT_UNUSED const cudaFuncAttributes *kernel) {
#ifdef PORT_NO_LAUNCH_OVERLAP
    return false;
#else
    return kernel->ptxVersion >= 90;
#endif
}
#else
static const PortTarget target = PORT_HIP;

static void name_architecture(const hipDeviceProp_t *device, char *name, size_t size) {
    snprintf(name, size, "%.*s", (int)strcspn(device->gcnArchName, ":"), device->gcnArchName);
}

/* Not every AMD GPU has a UUID. */
static void name_uniquely(int device, char name[UNIQUE_NAME_BYTES]) {
    port_gpu_check(NULL, hipDeviceGetPCIBusId(name, UNIQUE_NAME_BYTES, device));
}

static size_t most_shared_bytes(const hipDeviceProp_t *device) {
    return device->sharedMemPerBlock;
}

static bool can_overlap(const hipFuncAttributes *) {
    return false;
}
#endif

void port_gpu_check(const PortExec *exec, GPU(Error_t) error) {
    if (error == GPU(Success)) return;
#ifdef PORT_DEBUG
    if (exec && exec->state->fault && exec->state->fault->kind != PORT_FAULT_NONE)
        port_debug_report(exec->state->fault);
#endif
    const char *label = exec ? exec->state->gpu->last_label : NULL;
    if (label)
        base_die("The GPU failed in or before kernel %s: %s", label, GPU(GetErrorString)(error));
    base_die("The GPU failed: %s", GPU(GetErrorString)(error));
}

const char *port_gpu_backend(void) {
    return PORT_STRING(PORT_TARGET);
}

int port_gpu_count(void) {
    int count = 0;
    return GPU(GetDeviceCount)(&count) == GPU(Success) ? count : 0;
}

/* The FNV-1a hash of the name. */
int64_t port_gpu_id(int device) {
    char name[UNIQUE_NAME_BYTES] = {0};
    name_uniquely(device, name);
    uint64_t hash = 0xcbf29ce484222325;
    for (int k = 0; k < UNIQUE_NAME_BYTES; k++) hash = (hash ^ (uint8_t)name[k]) * 0x100000001b3;
    return (int64_t)(hash | 1);
}

void port_gpu_describe(int device, char *text, size_t size) {
    PortGpuProperties properties;
    port_gpu_check(NULL, GPU(GetDeviceProperties)(&properties, device));
    char architecture[64];
    name_architecture(&properties, architecture, sizeof architecture);
    snprintf(text, size, "%s, %s, %.1f GiB", properties.name, architecture,
             (double)properties.totalGlobalMem / (1 << 30));
}

static void destroy(PortExec *exec) {
    PortGpu *gpu = exec->state->gpu;
    port_gpu_release(exec, PORT_SPACE_DEVICE, gpu->partials, 0);
    port_gpu_release(exec, PORT_SPACE_DEVICE, gpu->finished, 0);
    port_gpu_release(exec, PORT_SPACE_DEVICE, gpu->spill, 0);
    port_gpu_release(exec, PORT_SPACE_PINNED, gpu->result, 0);
    port_gpu_release(exec, PORT_SPACE_PINNED, (void *)exec->state->post, 0);
    port_gpu_check(exec, GPU(StreamDestroy)(gpu->stream));
    if (gpu->side) port_gpu_check(exec, GPU(StreamDestroy)(gpu->side));
    if (gpu->side) port_gpu_check(exec, GPU(EventDestroy)((GPU(Event_t))gpu->crossing));
    if (exec->state->fault) port_gpu_release(NULL, PORT_SPACE_PINNED, exec->state->fault, 0);
    free(gpu->opted_in);
    free(gpu);
}

static void fence(PortExec *exec) {
    port_gpu_check(exec, GPU(StreamSynchronize)(exec->state->gpu->stream));
}

/* Spins on pinned memory, which costs the device nothing. Now and then it also asks the stream,
 * since a device that has failed or has run out of launches will post nothing more. */
static int64_t await_gate(PortExec *exec, int64_t ticket) {
    enum { SPINS_TO_A_QUERY = 1 << 20 };
    for (bool is_idle = false;;) {
        for (int spin = 0; spin < SPINS_TO_A_QUERY; spin++) {
            const int64_t posted = *exec->state->post;
            if (posted < 0) return -posted;
            if (posted >= ticket || is_idle) return INT64_MAX;
        }
        const GPU(Error_t) error = GPU(StreamQuery)(exec->state->gpu->stream);
        is_idle = error != GPU(ErrorNotReady);
        if (is_idle) port_gpu_check(exec, error);
    }
}

static void *event_create(bool timed) {
    GPU(Event_t) event;
    port_gpu_check(NULL, GPU(EventCreateWithFlags)(&event, timed ? 0 : GPU(EventDisableTiming)));
    return event;
}

static void event_destroy(void *event) {
    port_gpu_check(NULL, GPU(EventDestroy)((GPU(Event_t))event));
}

static void event_record(PortExec *exec, void *event) {
    port_gpu_check(exec, GPU(EventRecord)((GPU(Event_t))event, exec->state->gpu->stream));
}

static void event_wait(PortExec *exec, void *event) {
    port_gpu_check(exec, GPU(EventSynchronize)((GPU(Event_t))event));
}

static double event_seconds(void *from, void *to) {
    float milliseconds = 0;
    port_gpu_check(NULL,
                   GPU(EventElapsedTime)(&milliseconds, (GPU(Event_t))from, (GPU(Event_t))to));
    return 1e-3 * (double)milliseconds;
}

/* Inside a function, because hipcc would copy a constant at file scope to the device. */
static const PortDriver *driver(void) {
    static const PortDriver table = {
        .destroy = destroy,
        .allocate = port_gpu_allocate,
        .release = port_gpu_release,
        .quota = port_gpu_quota,
        .zero = port_gpu_zero,
        .copy = port_gpu_copy,
        .scan = port_gpu_scan,
        .fence = fence,
        .await_gate = await_gate,
        .event_create = event_create,
        .event_destroy = event_destroy,
        .event_record = event_record,
        .event_wait = event_wait,
        .event_seconds = event_seconds,
    };
    return &table;
}

static Status select_device(int device, PortGpuProperties *properties) {
    int count = 0;
    GPU(Error_t) error = GPU(GetDeviceCount)(&count);
    if (error != GPU(Success))
        return BAD_INPUT("No GPU for the %s back end: %s", port_gpu_backend(),
                         GPU(GetErrorString)(error));
    if (device < 0 || device >= count)
        return BAD_INPUT("There is no GPU %d: found %d, counted from 0", device, count);
    error = GPU(GetDeviceProperties)(properties, device);
    if (error == GPU(Success)) error = GPU(SetDevice)(device);
    if (error == GPU(Success)) return STATUS_OK;
    return RUN_FAILED("Cannot use GPU %d: %s", device, GPU(GetErrorString)(error));
}

/* If this kernel can be loaded then all can, since all are compiled for the same architectures. */
static __global__ void probe(void) {
}

static Status load_kernels(const PortGpuProperties *device, PortGpu *gpu) {
    name_architecture(device, gpu->architecture, sizeof gpu->architecture);
    GPU(FuncAttributes) attributes;
    const GPU(Error_t) error = GPU(FuncGetAttributes)(&attributes, (const void *)probe);
    if (error != GPU(Success))
        return BAD_INPUT("This build is for %s, and cannot run on %s, which is %s: %s",
                         MINIMD_GPU_ARCH, device->name, gpu->architecture,
                         GPU(GetErrorString)(error));
    if (device->warpSize != PORT_WARP)
        return BAD_INPUT(
            "This build is for warps of %d lanes, but %s has %d: see src/portability/machine/",
            PORT_WARP, device->name, device->warpSize);
    gpu->overlap = can_overlap(&attributes);
    return STATUS_OK;
}

static void create_buffers(PortExec *exec) {
    PortGpu *gpu = exec->state->gpu;
    port_gpu_check(exec, GPU(StreamCreateWithFlags)(&gpu->stream, GPU(StreamNonBlocking)));
    const size_t blocks = (size_t)exec->cores * PORT_GPU_BLOCKS_PER_CORE;
    const char *purpose = "reductions";
    gpu->partials =
        port_gpu_allocate_for(exec, PORT_SPACE_DEVICE, blocks * PORT_MAX_VALUE_BYTES, purpose);
    gpu->finished =
        (unsigned *)port_gpu_allocate_for(exec, PORT_SPACE_DEVICE, sizeof(unsigned), purpose);
    gpu->result = port_gpu_allocate_for(exec, PORT_SPACE_PINNED, PORT_MAX_VALUE_BYTES, purpose);
    exec->state->post =
        (int64_t *)port_gpu_allocate_for(exec, PORT_SPACE_PINNED, sizeof(int64_t), "the gate");
#ifdef PORT_DEBUG
    exec->state->fault =
        (PortFault *)port_gpu_allocate_for(exec, PORT_SPACE_PINNED, sizeof(PortFault), "checks");
#endif
}

Status port_gpu_start(PortExec *exec, const PortOptions *options) {
    PortGpuProperties device;
    PortGpu gpu = {};
    TRY(select_device(options->device, &device));
    TRY(load_kernels(&device, &gpu));
    gpu.default_shared = device.sharedMemPerBlock - PORT_GPU_RESERVED_SHARED;

    exec->state->gpu = (PortGpu *)memcpy(BASE_NEW(PortGpu, 1), &gpu, sizeof gpu);
    exec->state->driver = driver();
    exec->state->scratch_limit = most_shared_bytes(&device) - PORT_GPU_RESERVED_SHARED;
    exec->target = target;
    exec->backend = port_gpu_backend();
    exec->isa = exec->state->gpu->architecture;
    exec->on_device = true;
    exec->cores = device.multiProcessorCount;
    snprintf(exec->device_name, sizeof exec->device_name, "%s", device.name);
    create_buffers(exec);
    return STATUS_OK;
}

void *port_exec_stream(PortExec *exec) {
    return exec->on_device ? exec->state->gpu->stream : NULL;
}

static void make_follow(PortExec *exec, GPU(Stream_t) later, GPU(Stream_t) earlier) {
    GPU(Event_t) crossing = (GPU(Event_t))exec->state->gpu->crossing;
    port_gpu_check(exec, GPU(EventRecord)(crossing, earlier));
    port_gpu_check(exec, GPU(StreamWaitEvent)(later, crossing, 0));
}

void *port_exec_fork(PortExec *exec) {
    PortGpu *gpu = exec->state->gpu;
    if (!gpu->side) {
        int least = 0, greatest = 0;
        port_gpu_check(exec, GPU(DeviceGetStreamPriorityRange)(&least, &greatest));
        port_gpu_check(exec,
                       GPU(StreamCreateWithPriority)(&gpu->side, GPU(StreamNonBlocking), greatest));
        gpu->crossing = event_create(false);
    }
    make_follow(exec, gpu->side, gpu->stream);
    return gpu->side;
}

void port_exec_join(PortExec *exec) {
    make_follow(exec, exec->state->gpu->stream, exec->state->gpu->side);
}
