#include "base/memory.h"
#include "portability/gpu/gpu.h"

#ifdef PORT_TARGET_CUDA
#include <nvtx3/nvToolsExt.h>

static cudaError_t start(const PortGpu *gpu, const void *kernel, PortGrid grid, void **parameters) {
    cudaLaunchAttribute overlap = {};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config = {};
    config.gridDim = dim3((unsigned)grid.blocks);
    config.blockDim = dim3((unsigned)grid.lanes);
    config.dynamicSmemBytes = grid.shared_bytes;
    config.stream = gpu->stream;
    config.attrs = &overlap;
    config.numAttrs = gpu->overlap ? 1 : 0;
    nvtxRangePushA(gpu->last_label);
    const cudaError_t error = cudaLaunchKernelExC(&config, kernel, parameters);
    nvtxRangePop();
    return error;
}
#else
static hipError_t start(const PortGpu *gpu, const void *kernel, PortGrid grid, void **parameters) {
    return hipLaunchKernel(kernel, dim3((unsigned)grid.blocks), dim3((unsigned)grid.lanes),
                           parameters, grid.shared_bytes, gpu->stream);
}
#endif

/* Lets a kernel use all the shared memory that a block can have. The limit belongs to the process,
 * so asking for less could lower it under another execution space on the same GPU. */
static void opt_in_to_shared(PortExec *exec, const void *kernel) {
    PortGpu *gpu = exec->state->gpu;
    for (int k = 0; k < gpu->opted_in_count; k++)
        if (gpu->opted_in[k] == kernel) return;
    gpu->opted_in = (const void **)base_reallocate(gpu->opted_in, (size_t)gpu->opted_in_count + 1,
                                                   sizeof kernel);
    gpu->opted_in[gpu->opted_in_count++] = kernel;
    port_gpu_check(exec, GPU(FuncSetAttribute)(kernel, GPU(FuncAttributeMaxDynamicSharedMemorySize),
                                               (int)exec->state->scratch_limit));
}

void port_gpu_launch(PortExec *exec, const char *label, const void *kernel, PortGrid grid,
                     const void *const *parameters) {
    if (grid.blocks == 0) return;
    if (grid.blocks > INT32_MAX) base_die("Kernel %s has too many blocks for a GPU", label);
    PortGpu *gpu = exec->state->gpu;
    gpu->last_label = label;
    if (grid.shared_bytes > gpu->default_shared) opt_in_to_shared(exec, kernel);
    port_gpu_check(exec, start(gpu, kernel, grid, (void **)parameters));
#ifdef PORT_DEBUG
    port_exec_fence(exec);
#endif
}

/* Starts a kernel that takes the launch's Args, a PortGate, and up to two more parameters. */
static void launch_gated(PortExec *exec, const PortLaunch *launch, const void *kernel,
                         PortGrid grid, const void *third, const void *fourth) {
    PortGate *gate = &exec->state->gate;
    const void *parameters[] = {launch->args, gate, third, fourth};
    port_gpu_launch(exec, launch->label, kernel, grid, parameters);
    if (grid.blocks > 0) gate->post = NULL;
}

void port_gpu_for(PortExec *exec, const PortLaunch *launch, const void *kernel) {
    const PortGrid grid = {port_divide_up(launch->count, PORT_BLOCK), PORT_BLOCK, 0};
    launch_gated(exec, launch, kernel, grid, &launch->count, launch->box);
}

void port_gpu_reduce(PortExec *exec, const PortLaunch *launch, const void *kernel,
                     size_t value_bytes) {
    const PortGpu *gpu = exec->state->gpu;
    const int64_t blocks = launch->count > 0 ? port_divide_up(launch->count, PORT_BLOCK) : 1;
    /* Each block ends by joining its lanes' values. Large ones are slow to join: use few blocks. */
    const int per_core =
        value_bytes > PORT_SMALL_VALUE_BYTES ? 2 : (int)PORT_GPU_BLOCKS_PER_CORE / 2;
    const PortGrid grid = {port_least(blocks, exec->cores * per_core), PORT_BLOCK, 0};
    const PortReduction reduction = {launch->count, gpu->partials, gpu->finished,
                                     launch->wait ? gpu->result : launch->value};
    launch_gated(exec, launch, kernel, grid, &reduction, NULL);
    if (!launch->wait) return;
    port_exec_fence(exec);
    memcpy(launch->value, gpu->result, value_bytes);
}

static char *spill_memory(PortExec *exec, size_t bytes, const char *label) {
    PortGpu *gpu = exec->state->gpu;
    if (bytes > gpu->spill_bytes) {
        port_exec_fence(exec);
        port_gpu_release(exec, PORT_SPACE_DEVICE, gpu->spill, gpu->spill_bytes);
        gpu->spill = (char *)port_gpu_allocate_for(exec, PORT_SPACE_DEVICE, bytes, label);
        gpu->spill_bytes = bytes;
    }
    return gpu->spill;
}

static void launch_spilled(PortExec *exec, const PortLaunch *launch, const void *kernel) {
    const PortGrid grid = {port_least(launch->count, 2 * exec->cores), launch->lanes, 0};
    const size_t stride = (size_t)port_round_up((int64_t)launch->scratch_bytes, PORT_VECTOR_BYTES);
    const PortSpill spill = {
        launch->count, spill_memory(exec, (size_t)grid.blocks * stride, launch->label), stride};
    launch_gated(exec, launch, kernel, grid, &spill, NULL);
}

void port_gpu_teams(PortExec *exec, const PortLaunch *launch, const void *on_chip,
                    const void *spilled) {
    const PortGrid grid = {launch->count, launch->lanes, launch->scratch_bytes};
    if (launch->scratch_bytes <= port_exec_scratch_limit(exec))
        launch_gated(exec, launch, on_chip, grid, NULL, NULL);
    else
        launch_spilled(exec, launch, spilled);
}
