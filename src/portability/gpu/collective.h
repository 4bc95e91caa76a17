/* Sums over the lanes of a block, all of which must take part. Only GPU compilers read this file,
 * so it can use templates. */
#ifndef PORTABILITY_GPU_COLLECTIVE_H
#define PORTABILITY_GPU_COLLECTIVE_H

#include "portability/gpu/dispatch.h"
#include "portability/gpu/shim.h"

enum { PORT_MAX_LANES = 1024 };

/* The sum of the values of the lanes before this one, and in `total` that of all. */
template <typename Integer>
PORT_KERNEL_INLINE Integer port_gpu_sum_before(Integer value, Integer *total) {
    __shared__ Integer warp_sums[PORT_MAX_LANES / PORT_WARP];
    const unsigned lane = threadIdx.x % PORT_WARP;
    const unsigned warp = threadIdx.x / PORT_WARP;
    Integer sum = value;
    PORT_UNROLL
    for (unsigned by = 1; by < PORT_WARP; by *= 2) {
        const Integer below = PORT_SHUFFLE_UP(sum, by);
        if (lane >= by) sum += below;
    }
    if (lane == PORT_WARP - 1 || threadIdx.x == blockDim.x - 1) warp_sums[warp] = sum;
    __syncthreads();
    Integer before = sum - value;
    *total = 0;
    for (unsigned w = 0; w * PORT_WARP < blockDim.x; w++) {
        if (w < warp) before += warp_sums[w];
        *total += warp_sums[w];
    }
    __syncthreads();
    return before;
}

template <typename Value> PORT_KERNEL_INLINE Value port_gpu_shuffle_down(Value value, unsigned by) {
    int words[(sizeof(Value) + sizeof(int) - 1) / sizeof(int)] = {0};
    memcpy(words, &value, sizeof value);
    PORT_UNROLL
    for (unsigned k = 0; k < sizeof words / sizeof(int); k++)
        words[k] = PORT_SHUFFLE_DOWN(words[k], by);
    memcpy(&value, words, sizeof value);
    return value;
}

/* Joins the values of a warp's first `lanes` lanes, a power of 2, into that of its lane 0. */
template <typename Value, typename Join>
PORT_KERNEL_INLINE void port_gpu_join_warp(Value *value, Join join, unsigned lanes) {
    PORT_NO_UNROLL
    for (unsigned by = lanes / 2; by > 0; by /= 2) {
        const Value above = port_gpu_shuffle_down(*value, by);
        if (threadIdx.x % PORT_WARP < by) join(value, &above);
    }
}

/* Joins the values of a block of PORT_BLOCK lanes into that of lane 0. */
template <typename Value, typename Join>
PORT_KERNEL_INLINE void port_gpu_join_block(Value *value, Join join) {
    enum { WARPS = PORT_BLOCK / PORT_WARP };
    __shared__ Value warp_values[WARPS];
    port_gpu_join_warp(value, join, PORT_WARP);
    if (threadIdx.x % PORT_WARP == 0) warp_values[threadIdx.x / PORT_WARP] = *value;
    __syncthreads();
    if (threadIdx.x >= PORT_WARP) return;
    *value = warp_values[threadIdx.x % WARPS];
    port_gpu_join_warp(value, join, WARPS);
}

/* True in the block that gets here last, which then sees what lane 0 of each block wrote. */
PORT_KERNEL_INLINE bool port_gpu_is_last_block(unsigned *finished) {
    __shared__ bool last;
    if (threadIdx.x == 0) {
        __threadfence();
        last = atomicInc(finished, gridDim.x - 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (last) __threadfence();
    return last;
}

/* Joins the values of all lanes of all blocks. Which block is last does not change the order. */
template <typename Value, typename Join>
PORT_KERNEL_INLINE void port_gpu_join_grid(Value value, Value identity, Join join,
                                           PortReduction reduction) {
    Value *partials = (Value *)reduction.partials;
    port_gpu_join_block(&value, join);
    if (gridDim.x > 1) {
        if (threadIdx.x == 0) partials[blockIdx.x] = value;
        if (!port_gpu_is_last_block(reduction.finished)) return;
        value = identity;
        const unsigned lanes = gridDim.x <= PORT_WARP ? PORT_WARP : PORT_BLOCK;
        if (threadIdx.x >= lanes) return;
        PORT_NO_UNROLL
        for (unsigned block = threadIdx.x; block < gridDim.x; block += lanes)
            join(&value, &partials[block]);
        if (lanes == PORT_WARP)
            port_gpu_join_warp(&value, join, PORT_WARP);
        else
            port_gpu_join_block(&value, join);
    }
    if (threadIdx.x == 0) *(Value *)reduction.result = value;
}

#endif
