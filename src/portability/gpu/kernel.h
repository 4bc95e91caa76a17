/* Kernels on a GPU: a lane for each index, and a block for each team. */
#ifndef PORTABILITY_GPU_KERNEL_H
#define PORTABILITY_GPU_KERNEL_H

#include "portability/gpu/collective.h"

typedef struct {
    int64_t index;
    int lanes;
    char *scratch;
    PortLane self;
} PortTeam;

#define PORT_GLOBAL(name) PORT_JOIN(name, kernel)
#define PORT_SPILLED(name) PORT_JOIN(name, spilled_kernel)
#define PORT_RANGE_KERNEL(name, Extra) \
    PORT_GPU_KERNEL(PORT_GLOBAL(name), PORT_GPU_LANES(PORT_BLOCK), PORT_ARGS(name), Extra)

PORT_KERNEL_INLINE int64_t port_gpu_index(PortLane self) {
    return (int64_t)self.block * PORT_BLOCK + self.index;
}

#define PORT_WRAP_FOR(name)                                                            \
    PORT_RANGE_KERNEL(name, int64_t) {                                                 \
        if (port_gpu_index(self) < extra) PORT_BODY(name)(port_gpu_index(self), args); \
    }                                                                                  \
    PORT_DEFINE_ENTRY(name, port_gpu_for(exec, launch, (const void *)PORT_GLOBAL(name)))

#define PORT_WRAP_BOX(name)                                                         \
    PORT_RANGE_KERNEL(name, PortBoxRange) {                                         \
        if (port_gpu_index(self) >= extra.count) return;                            \
        int64_t at[PORT_BOX_RANK(name)];                                            \
        port_box_locate(&extra.box, PORT_BOX_RANK(name), port_gpu_index(self), at); \
        PORT_BODY(name)(at, args);                                                  \
    }                                                                               \
    PORT_DEFINE_ENTRY(name, port_gpu_for(exec, launch, (const void *)PORT_GLOBAL(name)))

#define PORT_WRAP_REDUCE(name, identity, join)                                               \
    PORT_RANGE_KERNEL(name, PortReduction) {                                                 \
        typedef PORT_VALUE(name) PortValue;                                                  \
        PortValue port_value = identity();                                                   \
        const int64_t stride = (int64_t)self.blocks * PORT_BLOCK;                            \
        for (int64_t i = port_gpu_index(self); i < extra.count; i += stride)                 \
            PORT_BODY(name)(i, args, &port_value);                                           \
        const auto port_join = [](PortValue *to, const PortValue *from) { join(to, from); }; \
        port_gpu_join_grid(self, port_value, identity(), port_join, extra);                  \
    }                                                                                        \
    PORT_DEFINE_ENTRY(name, port_gpu_reduce(exec, launch, (const void *)PORT_GLOBAL(name),   \
                                            sizeof(PORT_VALUE(name))))

/* The body is compiled twice, so that where scratch is on chip the compiler knows it. */
#define PORT_WRAP_TEAM(name, bounds)                                                      \
    PORT_GPU_KERNEL(PORT_GLOBAL(name), bounds, PORT_ARGS(name), int64_t) {                \
        PORT_BODY(name)(PortTeam{self.block, (int)self.lanes, self.scratch, self}, args); \
    }                                                                                     \
    PORT_GPU_KERNEL(PORT_SPILLED(name), bounds, PORT_ARGS(name), PortSpill) {             \
        char *scratch = extra.memory + self.block * extra.stride;                         \
        for (int64_t index = self.block; index < extra.count; index += self.blocks) {     \
            PORT_BODY(name)(PortTeam{index, (int)self.lanes, scratch, self}, args);       \
            port_gpu_barrier(self);                                                       \
        }                                                                                 \
    }                                                                                     \
    PORT_DEFINE_ENTRY(name, port_gpu_teams(exec, launch, (const void *)PORT_GLOBAL(name), \
                                           (const void *)PORT_SPILLED(name)))

#define PORT_VECTOR_FOR(k, count) \
    PORT_NO_UNROLL                \
    for (int k = 0; k < (count); k++)
#define PORT_VECTOR_SUM(k, count, ...) PORT_VECTOR_FOR (k, count)
#define PORT_STORE_IF(condition, place, value) ((condition) ? (void)((place) = (value)) : (void)0)

#define PORT_LANES(team, lane) \
    for (int lane PORT_UNUSED = (int)(team).self.index, port_once = 1; port_once; port_once = 0)
#define PORT_TEAM_RANGE(team, k, count) \
    PORT_NO_UNROLL                      \
    for (int k = (int)(team).self.index; k < (count); k += (team).lanes)

PORT_KERNEL_INLINE bool port_team_is_early(PORT_UNUSED PortTeam team) {
    return false;
}

PORT_KERNEL_INLINE void port_team_barrier(PortTeam team) {
    port_gpu_barrier(team.self);
}

/* Each lane sums a run of the values, and then scans it from the sum of the runs before. */
PORT_KERNEL_INLINE void port_team_scan(PortTeam team, int32_t *values, int count) {
    /* An odd length keeps the lanes' runs in different banks. */
    const int length = ((count + team.lanes - 1) / team.lanes) | 1;
    const int begin = (int)team.self.index * length;
    const int end = begin + length < count ? begin + length : count;
    port_team_barrier(team);
    int32_t sum = 0;
    for (int k = begin; k < end; k++) sum += values[k];
    int32_t total;
    port_scan_run(values, begin, end, port_gpu_sum_before(team.self, sum, &total));
    if (team.self.index == 0) values[count] = total;
    port_team_barrier(team);
}

#define PORT_WARP_SWAP(team, value, apart) PORT_SHUFFLE_XOR((team).self, value, apart)

PORT_KERNEL_INLINE void port_warp_sum(PORT_UNUSED PortTeam team, double *sum, double value,
                                      int lane, int lanes) {
    PORT_UNROLL
    for (int by = PORT_WARP / 2; by > 0; by /= 2)
        if (by < lanes) value += PORT_SHUFFLE_DOWN(team.self, value, by);
    if (lane == 0) *sum = value;
}

#endif
