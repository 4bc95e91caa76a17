/* What gpu/runtime.h asks for, through CUDA or HIP. */
#include "base/memory.h"
#include "portability/cuda/api.h"
#include "portability/cuda/batch.h"
#include "portability/cuda/probes.h"

#include <sched.h>
#include <stdlib.h>

typedef struct PortRuntime {
    GPU(Stream_t) stream;
    GPU(Stream_t) side; /* of port_exec_fork, which creates it */
    void *crossing;     /* the event by which one stream waits for the other */
    char architecture[64];
    bool overlaps; /* whether the kernels that were loaded can overlap their launches */

    size_t default_shared; /* the shared memory that a kernel may use without opting in */
    const void **opted_in; /* the kernels that have opted in to more */
    int opted_in_count;
    Batch batch;
    bool is_drained; /* nothing has gone into the stream since the last fence */
    Ranges ranges;
    Meter meter;
} PortRuntime;

static void check(const PortExec *exec, GPU(Error_t) error) {
    if (error != GPU(Success)) port_gpu_fail(exec, GPU(GetErrorString)(error));
}

void port_runtime_submit(PortExec *exec) {
    PortRuntime *runtime = exec->state->runtime;
    runtime->is_drained = false;
    check(exec, batch_submit(&runtime->batch, runtime->stream));
}

/* Whatever the caller puts into the stream follows all launches so far. */
static GPU(Stream_t) stream_of(PortExec *exec) {
    port_runtime_submit(exec);
    return exec->state->runtime->stream;
}

/* --- Devices. */

int port_gpu_count(void) {
    int count = 0;
    return GPU(GetDeviceCount)(&count) == GPU(Success) ? count : 0;
}

int port_device_count(void) {
    return port_gpu_count();
}

int64_t port_gpu_id(int device) {
    char name[UNIQUE_NAME_BYTES] = {0};
    check(NULL, name_uniquely(device, name));
    return port_gpu_hash(name, sizeof name);
}

void port_gpu_describe(int device, char *text, size_t size) {
    Properties properties;
    check(NULL, GPU(GetDeviceProperties)(&properties, device));
    char architecture[64];
    name_architecture(&properties, architecture, sizeof architecture);
    snprintf(text, size, "%s, %s, %.1f GiB", properties.name, architecture,
             (double)properties.totalGlobalMem / (1 << 30));
}

static Status select_device(int device, Properties *properties) {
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

static Status load_kernels(const Properties *device, PortRuntime *runtime) {
    const char *name = runtime->architecture;
    name_architecture(device, runtime->architecture, sizeof runtime->architecture);
    GPU(FuncAttributes) attributes;
    const GPU(Error_t) error = GPU(FuncGetAttributes)(&attributes, (const void *)probe);
    if (error != GPU(Success))
        return BAD_INPUT("This build is for %s, and cannot run on %s, which is %s (%s). Build it "
                         "with " ARCH_VARIABLE "=%s",
                         PORT_GPU_ARCH, device->name, name, GPU(GetErrorString)(error),
                         name + (target == PORT_CUDA ? strlen("sm_") : 0));
    runtime->overlaps = can_overlap(&attributes);
    return STATUS_OK;
}

Status port_runtime_open(PortExec *exec, int device) {
    Properties properties;
    PortRuntime runtime = {};
    TRY(select_device(device, &properties));
    TRY(load_kernels(&properties, &runtime));
    runtime.default_shared = properties.sharedMemPerBlock - PORT_GPU_RESERVED_SHARED;
    runtime.ranges = find_ranges();
    check(NULL, GPU(StreamCreateWithFlags)(&runtime.stream, GPU(StreamNonBlocking)));

    exec->state->runtime = BASE_NEW(PortRuntime, 1);
    *exec->state->runtime = runtime;
    exec->state->scratch_limit = most_shared_bytes(&properties);
    exec->state->can_hold = BATCH_IS_POSSIBLE;
    exec->target = target;
    exec->isa = exec->state->runtime->architecture;
    exec->cores = properties.multiProcessorCount;
    exec->warp = properties.warpSize;
    snprintf(exec->device_name, sizeof exec->device_name, "%s", properties.name);
    return STATUS_OK;
}

void port_runtime_close(PortExec *exec) {
    PortRuntime *runtime = exec->state->runtime;
    check(exec, GPU(StreamDestroy)(stream_of(exec)));
    batch_destroy(&runtime->batch);
    if (runtime->side) check(exec, GPU(StreamDestroy)(runtime->side));
    if (runtime->side) port_runtime_event_destroy(runtime->crossing);
    free(runtime->opted_in);
    free(runtime);
}

double port_runtime_joules(PortExec *exec) {
    return read_meter(&exec->state->runtime->meter, exec->state->gpu->device);
}

/* --- Memory. */

void *port_runtime_allocate(PortExec *exec, PortSpace space, size_t bytes) {
    void *memory = NULL;
    const GPU(Error_t) error = space == PORT_SPACE_PINNED   ? allocate_pinned(&memory, bytes)
                               : space == PORT_SPACE_SHARED ? GPU(MallocManaged)(&memory, bytes)
                                                            : GPU(Malloc)(&memory, bytes);
    if (error == GPU(ErrorMemoryAllocation)) {
        (void)GPU(GetLastError)(); /* which clears it, for the thread's next simulation */
        return NULL;
    }
    check(exec, error);
    return memory;
}

void port_runtime_release(PortExec *exec, PortSpace space, void *memory, size_t) {
    port_runtime_submit(exec); /* The release waits for the kernels that the GPU knows of. */
    check(exec, space == PORT_SPACE_PINNED ? release_pinned(memory) : GPU(Free)(memory));
}

int64_t port_runtime_free_bytes(PortExec *exec) {
    size_t available = 0, total = 0;
    check(exec, GPU(MemGetInfo)(&available, &total));
    return (int64_t)available;
}

PortSpace port_runtime_space_of(PortExec *exec, const void *memory) {
    PortSpace space = PORT_SPACE_HOST;
    check(exec, find_space(memory, &space));
    return space;
}

void port_runtime_zero(PortExec *exec, void *memory, size_t bytes) {
    check(exec, GPU(MemsetAsync)(memory, 0, bytes, stream_of(exec)));
}

void port_runtime_copy(PortExec *exec, void *to, const void *from, size_t bytes) {
    check(exec, GPU(MemcpyAsync)(to, from, bytes, GPU(MemcpyDefault), stream_of(exec)));
}

/* --- Launches and streams. */

/* Lets a kernel use all the shared memory that a block can have. The limit belongs to the process,
 * so asking for less could lower it under another execution space on the same GPU. */
static void opt_in_to_shared(PortExec *exec, const void *kernel) {
    PortRuntime *runtime = exec->state->runtime;
    for (int k = 0; k < runtime->opted_in_count; k++)
        if (runtime->opted_in[k] == kernel) return;
    runtime->opted_in = (const void **)base_reallocate(
        runtime->opted_in, (size_t)runtime->opted_in_count + 1, sizeof kernel);
    runtime->opted_in[runtime->opted_in_count++] = kernel;
    check(exec, GPU(FuncSetAttribute)(kernel, GPU(FuncAttributeMaxDynamicSharedMemorySize),
                                      (int)exec->state->scratch_limit));
}

void port_runtime_start(PortExec *exec, const void *kernel, PortGrid grid,
                        const void *const *parameters) {
    PortRuntime *runtime = exec->state->runtime;
    if (grid.shared_bytes > runtime->default_shared) opt_in_to_shared(exec, kernel);
    if (runtime->batch.count == BATCH_LAUNCHES) port_runtime_submit(exec);
    if (exec->holds_launches && batch_add(&runtime->batch, kernel, grid, parameters)) return;
    if (runtime->ranges.push) runtime->ranges.push(exec->state->gpu->last_label);
    check(exec, start(stream_of(exec), runtime->overlaps, kernel, grid, (void **)parameters));
    if (runtime->ranges.pop) runtime->ranges.pop();
}

/* While launches are held, nobody else has the stream, and each call of the driver is costly. */
void port_runtime_fence(PortExec *exec) {
    PortRuntime *runtime = exec->state->runtime;
    if (exec->holds_launches && runtime->is_drained && runtime->batch.count == 0) return;
    while (exec->state->gpu->is_crowded && !port_runtime_is_idle(exec)) sched_yield();
    check(exec, GPU(StreamSynchronize)(stream_of(exec)));
    runtime->is_drained = true;
}

bool port_runtime_is_idle(PortExec *exec) {
    const GPU(Error_t) error = GPU(StreamQuery)(stream_of(exec));
    if (error != GPU(ErrorNotReady)) check(exec, error);
    return error == GPU(Success);
}

void port_exec_enter(PortExec *exec) {
    if (exec->state->runtime) check(exec, GPU(SetDevice)(exec->state->gpu->device));
}

void *port_exec_stream(PortExec *exec) {
    exec->holds_launches = false;
    return exec->state->runtime ? stream_of(exec) : NULL;
}

static void make_follow(PortExec *exec, GPU(Stream_t) later, GPU(Stream_t) earlier) {
    GPU(Event_t) crossing = (GPU(Event_t))exec->state->runtime->crossing;
    check(exec, GPU(EventRecord)(crossing, earlier));
    check(exec, GPU(StreamWaitEvent)(later, crossing, 0));
}

void *port_exec_fork(PortExec *exec) {
    PortRuntime *runtime = exec->state->runtime;
    if (!runtime->side) {
        int least = 0, greatest = 0;
        check(exec, GPU(DeviceGetStreamPriorityRange)(&least, &greatest));
        check(exec,
              GPU(StreamCreateWithPriority)(&runtime->side, GPU(StreamNonBlocking), greatest));
        runtime->crossing = port_runtime_event_create(false);
    }
    make_follow(exec, runtime->side, stream_of(exec));
    return runtime->side;
}

void port_exec_join(PortExec *exec) {
    make_follow(exec, stream_of(exec), exec->state->runtime->side);
}

/* --- Events. */

void *port_runtime_event_create(bool timed) {
    GPU(Event_t) event;
    check(NULL, GPU(EventCreateWithFlags)(&event, timed ? 0 : GPU(EventDisableTiming)));
    return event;
}

void port_runtime_event_destroy(void *event) {
    check(NULL, GPU(EventDestroy)((GPU(Event_t))event));
}

void port_runtime_event_record(PortExec *exec, void *event) {
    check(exec, GPU(EventRecord)((GPU(Event_t))event, stream_of(exec)));
}

void port_runtime_event_wait(PortExec *exec, void *event) {
    check(exec, GPU(EventSynchronize)((GPU(Event_t))event));
}

double port_runtime_event_seconds(void *from, void *to) {
    float milliseconds = 0;
    check(NULL, GPU(EventElapsedTime)(&milliseconds, (GPU(Event_t))from, (GPU(Event_t))to));
    return 1e-3 * (double)milliseconds;
}
