/* Device, shared and pinned memory. */
#include "portability/gpu/gpu.h"

/* The vendor's memset interrupts a chain of overlapping launches, which pays from this size on. */
enum { LARGE_ZERO_BYTES = 1 << 20 };

#ifdef PORT_TARGET_CUDA
#define allocate_pinned(memory, bytes) cudaHostAlloc(memory, bytes, cudaHostAllocMapped)
#define release_pinned cudaFreeHost

static PortSpace space_of(const void *memory) {
    cudaPointerAttributes attributes;
    port_gpu_check(NULL, cudaPointerGetAttributes(&attributes, memory));
    if (attributes.type == cudaMemoryTypeDevice) return PORT_SPACE_DEVICE;
    return attributes.type == cudaMemoryTypeHost ? PORT_SPACE_PINNED : PORT_SPACE_HOST;
}
#else
#define allocate_pinned(memory, bytes) hipHostMalloc(memory, bytes, hipHostMallocMapped)
#define release_pinned hipHostFree

/* HIP's pointer query differs between versions. Answering "host" makes every copy wait, which is
 * always safe. */
static PortSpace space_of(const void *) {
    return PORT_SPACE_HOST;
}
#endif

void *port_gpu_allocate(PortExec *exec, PortSpace space, size_t bytes) {
    void *memory = NULL;
    if (bytes == 0) bytes = 1;
    const GPU(Error_t) error = space == PORT_SPACE_PINNED   ? allocate_pinned(&memory, bytes)
                               : space == PORT_SPACE_SHARED ? GPU(MallocManaged)(&memory, bytes)
                                                            : GPU(Malloc)(&memory, bytes);
    if (error == GPU(ErrorMemoryAllocation)) return NULL;
    port_gpu_check(exec, error);
    if (space == PORT_SPACE_PINNED) return memset(memory, 0, bytes);
    port_gpu_zero(exec, memory, bytes);
    if (space == PORT_SPACE_SHARED) port_exec_fence(exec);
    return memory;
}

void *port_gpu_allocate_for(PortExec *exec, PortSpace space, size_t bytes, const char *purpose) {
    void *memory = port_gpu_allocate(exec, space, bytes);
    if (!memory) base_die("Out of GPU memory: %zu bytes for %s", bytes, purpose);
    return memory;
}

void port_gpu_release(PortExec *exec, PortSpace space, void *memory, size_t) {
    port_gpu_check(exec, space == PORT_SPACE_PINNED ? release_pinned(memory) : GPU(Free)(memory));
}

PortQuota port_gpu_quota(PortExec *exec) {
    size_t available = 0, total = 0;
    port_gpu_check(exec, GPU(MemGetInfo)(&available, &total));
    int device = 0;
    port_gpu_check(exec, GPU(GetDevice)(&device));
    const PortQuota quota = {.cpus = 0,
                             .pool_count = 1,
                             .pools = {{port_gpu_id(device), (double)available, "on this GPU"}}};
    return quota;
}

/* Zeroes the words if there is nothing to copy from. */
static __global__ void set_words(uint32_t *to, const uint32_t *from, unsigned count) {
    port_gpu_begin();
    const unsigned i = blockIdx.x * PORT_BLOCK + threadIdx.x;
    if (i < count) to[i] = from ? from[i] : 0;
}

static bool is_whole_words(const void *memory, size_t bytes) {
    return ((uintptr_t)memory | bytes) % sizeof(uint32_t) == 0;
}

static void launch_set_words(PortExec *exec, const char *label, void *to, const void *from,
                             size_t bytes) {
    const unsigned count = (unsigned)(bytes / sizeof(uint32_t));
    const PortGrid grid = {port_divide_up(count, PORT_BLOCK), PORT_BLOCK, 0};
    const void *parameters[] = {&to, &from, &count};
    port_gpu_launch(exec, label, (const void *)set_words, grid, parameters);
}

void port_gpu_zero(PortExec *exec, void *memory, size_t bytes) {
    if (bytes < LARGE_ZERO_BYTES && is_whole_words(memory, bytes))
        launch_set_words(exec, "port_view_zero", memory, NULL, bytes);
    else
        port_gpu_check(exec, GPU(MemsetAsync)(memory, 0, bytes, exec->state->gpu->stream));
}

void port_gpu_copy(PortExec *exec, void *to, const void *from, size_t bytes) {
    const PortGpu *gpu = exec->state->gpu;
    const PortSpace to_space = space_of(to), from_space = space_of(from);
    /* A kernel moves a few numbers off or within the device sooner than the vendor's copy does. */
    const bool by_kernel = from_space == PORT_SPACE_DEVICE && bytes <= PORT_MAX_VALUE_BYTES &&
                           is_whole_words(from, bytes) && is_whole_words(to, bytes);
    const bool is_staged = by_kernel && to_space == PORT_SPACE_HOST;
    if (by_kernel)
        launch_set_words(exec, "port_copy_bytes", is_staged ? gpu->result : to, from, bytes);
    else
        port_gpu_check(exec, GPU(MemcpyAsync)(to, from, bytes, GPU(MemcpyDefault), gpu->stream));
    if (to_space != PORT_SPACE_DEVICE || from_space == PORT_SPACE_HOST) port_exec_fence(exec);
    if (is_staged) memcpy(to, gpu->result, bytes);
}
