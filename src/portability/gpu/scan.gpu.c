/* A scan in two launches: each block sums its share, and then scans it from the sum of the shares
 * before it. A short scan is a single share, and needs only the second launch. */
#include "portability/gpu/collective.h"
#include "portability/gpu/gpu.h"

enum { LANES = 512, RUN = 8, TILE = LANES * RUN, SINGLE_SHARE = 2 * TILE };

typedef struct {
    void *values;
    int64_t count;
    int64_t share; /* values for each block: whole tiles */
    void *sums;    /* one for each block, of which there are at most LANES */
} Scan;

PORT_KERNEL_INLINE int64_t share_end(Scan scan) {
    return port_least((blockIdx.x + 1) * scan.share, scan.count);
}

template <typename Integer> static __global__ void __launch_bounds__(LANES) sum_shares(Scan scan) {
    port_gpu_begin();
    Integer sum = 0, total;
    for (int64_t i = blockIdx.x * scan.share + threadIdx.x; i < share_end(scan); i += LANES)
        sum += ((const Integer *)scan.values)[i];
    port_gpu_sum_before(sum, &total);
    if (threadIdx.x == 0) ((Integer *)scan.sums)[blockIdx.x] = total;
}

/* Each lane scans RUN consecutive values of the tile. Returns the sum up to the tile's end. */
template <typename Integer>
PORT_KERNEL_INLINE Integer scan_tile(Integer *values, int64_t count, Integer before) {
    const int first = (int)threadIdx.x * RUN;
    Integer run[RUN], sum = 0, total;
    PORT_UNROLL
    for (int k = 0; k < RUN; k++) {
        run[k] = sum;
        if (first + k < count) sum += values[first + k];
    }
    const Integer start = before + port_gpu_sum_before(sum, &total);
    PORT_UNROLL
    for (int k = 0; k < RUN; k++)
        if (first + k < count) values[first + k] = start + run[k];
    return before + total;
}

template <typename Integer> static __global__ void __launch_bounds__(LANES) scan_shares(Scan scan) {
    port_gpu_begin();
    Integer *values = (Integer *)scan.values;
    const Integer *sums = (const Integer *)scan.sums;
    Integer sum = 0;
    if (blockIdx.x > 0)
        port_gpu_sum_before<Integer>(threadIdx.x < blockIdx.x ? sums[threadIdx.x] : 0, &sum);
    for (int64_t tile = blockIdx.x * scan.share; tile < share_end(scan); tile += TILE)
        sum = scan_tile(values + tile, share_end(scan) - tile, sum);
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) values[scan.count] = sum;
}

template <typename Integer> static void run_scan(PortExec *exec, void *values, int64_t count) {
    const bool single = count <= SINGLE_SHARE;
    const int64_t share =
        single ? (int64_t)SINGLE_SHARE : port_round_up(port_divide_up(count, LANES), TILE);
    const PortGrid grid = {single ? 1 : port_divide_up(count, share), LANES, 0};
    const Scan scan = {values, count, share, exec->state->gpu->partials};
    const void *parameters[] = {&scan};
    if (!single)
        port_gpu_launch(exec, "port_scan", (const void *)sum_shares<Integer>, grid, parameters);
    port_gpu_launch(exec, "port_scan", (const void *)scan_shares<Integer>, grid, parameters);
}

void port_gpu_scan(PortExec *exec, void *values, int64_t count, int value_bytes) {
    if (value_bytes == sizeof(int64_t))
        run_scan<long long>(exec, values, count);
    else
        run_scan<int>(exec, values, count);
}
