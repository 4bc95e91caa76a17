/* Kernels on a GPU: a lane for each index, and a block for each team. */
#ifndef PORTABILITY_GPU_KERNEL_H
#define PORTABILITY_GPU_KERNEL_H

#include "portability/gpu/atomic.h"
#include "portability/gpu/collective.h"

#define PORT_GLOBAL(name) PORT_JOIN(name, kernel)
#define PORT_SPILLED(name) PORT_JOIN(name, spilled_kernel)
#define PORT_PARAMETERS(name) PORT_GRID_CONSTANT PORT_ARGS(name) args, PortGate gate

/* Begins a kernel, and tells whether it may run. The answer is the same on every lane, since a
 * kernel can shut the gate only on later tickets. */
PORT_KERNEL_INLINE bool port_gpu_enter(PortGate gate) {
    port_gpu_begin();
    if (!gate.shut_from) return true;
    const int64_t shut_from = *gate.shut_from;
    const bool passes = gate.ticket < shut_from;
    if (gate.post && blockIdx.x == 0 && threadIdx.x == 0)
        *gate.post = passes ? gate.ticket : -shut_from;
    return passes;
}

PORT_KERNEL_INLINE int64_t port_gpu_index(void) {
    return (int64_t)blockIdx.x * PORT_BLOCK + threadIdx.x;
}

#define PORT_WRAP_FOR(name)                                                     \
    static __global__ void __launch_bounds__(PORT_BLOCK)                        \
        PORT_GLOBAL(name)(PORT_PARAMETERS(name), int64_t count) {               \
        if (!port_gpu_enter(gate)) return;                                      \
        if (port_gpu_index() < count) PORT_BODY(name)(port_gpu_index(), &args); \
    }                                                                           \
    PORT_DEFINE_ENTRY(name, port_gpu_for(exec, launch, (const void *)PORT_GLOBAL(name)))

#define PORT_WRAP_BOX(name)                                                    \
    static __global__ void __launch_bounds__(PORT_BLOCK)                       \
        PORT_GLOBAL(name)(PORT_PARAMETERS(name), int64_t count, PortBox box) { \
        if (!port_gpu_enter(gate)) return;                                     \
        if (port_gpu_index() >= count) return;                                 \
        int64_t at[PORT_BOX_RANK(name)];                                       \
        port_box_locate(&box, PORT_BOX_RANK(name), port_gpu_index(), at);      \
        PORT_BODY(name)(at, &args);                                            \
    }                                                                          \
    PORT_DEFINE_ENTRY(name, port_gpu_for(exec, launch, (const void *)PORT_GLOBAL(name)))

#define PORT_WRAP_REDUCE(name, identity, join)                                               \
    static __global__ void __launch_bounds__(PORT_BLOCK)                                     \
        PORT_GLOBAL(name)(PORT_PARAMETERS(name), PortReduction reduction) {                  \
        if (!port_gpu_enter(gate)) return;                                                   \
        typedef PORT_VALUE(name) PortValue;                                                  \
        PortValue port_value = identity();                                                   \
        const int64_t stride = (int64_t)gridDim.x * PORT_BLOCK;                              \
        for (int64_t i = port_gpu_index(); i < reduction.count; i += stride)                 \
            PORT_BODY(name)(i, &args, &port_value);                                          \
        const auto port_join = [](PortValue *to, const PortValue *from) { join(to, from); }; \
        port_gpu_join_grid(port_value, identity(), port_join, reduction);                    \
    }                                                                                        \
    PORT_DEFINE_ENTRY(name, port_gpu_reduce(exec, launch, (const void *)PORT_GLOBAL(name),   \
                                            sizeof(PORT_VALUE(name))))

/* The body is compiled twice, so that where scratch is on chip the compiler knows it. */
#define PORT_WRAP_TEAM(name, bounds)                                                             \
    static __global__ void bounds PORT_GLOBAL(name)(PORT_PARAMETERS(name)) {                     \
        extern __shared__ __attribute__((aligned(PORT_SCRATCH_ALIGNMENT))) char port_scratch[];  \
        if (!port_gpu_enter(gate)) return;                                                       \
        PORT_BODY(name)(PortTeam{blockIdx.x, (int)blockDim.x, port_scratch}, &args);             \
    }                                                                                            \
    static __global__ void bounds PORT_SPILLED(name)(PORT_PARAMETERS(name), PortSpill spill) {   \
        if (!port_gpu_enter(gate)) return;                                                       \
        PortTeam team = {blockIdx.x, (int)blockDim.x, spill.memory + blockIdx.x * spill.stride}; \
        for (; team.index < spill.count; team.index += gridDim.x) {                              \
            PORT_BODY(name)(team, &args);                                                        \
            __syncthreads();                                                                     \
        }                                                                                        \
    }                                                                                            \
    PORT_DEFINE_ENTRY(name, port_gpu_teams(exec, launch, (const void *)PORT_GLOBAL(name),        \
                                           (const void *)PORT_SPILLED(name)))

#define PORT_LANES(team, lane) \
    for (int lane PORT_UNUSED = (int)threadIdx.x, port_once = 1; port_once; port_once = 0)
#define PORT_TEAM_RANGE(team, k, count) \
    PORT_NO_UNROLL                      \
    for (int k = (int)threadIdx.x; k < (count); k += (team).lanes)

PORT_KERNEL_INLINE void port_team_barrier(PortTeam) {
    __syncthreads();
}

/* Each lane sums a run of the values, and then scans it from the sum of the runs before. */
PORT_KERNEL_INLINE void port_team_scan(PortTeam team, int32_t *values, int count) {
    /* An odd length keeps the lanes' runs in different banks. */
    const int length = ((count + team.lanes - 1) / team.lanes) | 1;
    const int begin = (int)threadIdx.x * length;
    const int end = min(begin + length, count);
    __syncthreads();
    int32_t sum = 0;
    for (int k = begin; k < end; k++) sum += values[k];
    int32_t total;
    port_scan_run(values, begin, end, port_gpu_sum_before(sum, &total));
    if (threadIdx.x == 0) values[count] = total;
    __syncthreads();
}

#endif
