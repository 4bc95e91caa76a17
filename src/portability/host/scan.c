/* A scan (exclusive prefix sum) in two passes. Each thread sums its share, and then scans it,
 * starting from the sum of the shares before it. */
#include "portability/host/host.h"

/* One thread scans fewer values than this in less time than two parallel passes take to start. */
enum { PARALLEL_COUNT = 16384 };

typedef struct {
    void *values;
    int64_t count;
    bool wide; /* 64 bits, or 32 */
    int threads;
    int64_t *sums; /* one for each thread */
} Scan;

static inline int64_t load(Scan scan, int64_t i) {
    return scan.wide ? ((int64_t *)scan.values)[i] : ((int32_t *)scan.values)[i];
}

static inline void store(Scan scan, int64_t i, int64_t value) {
    if (scan.wide)
        ((int64_t *)scan.values)[i] = value;
    else
        ((int32_t *)scan.values)[i] = (int32_t)value;
}

static int64_t scan_range(Scan scan, int64_t begin, int64_t end, int64_t sum) {
    for (int64_t i = begin; i < end; i++) {
        const int64_t value = load(scan, i);
        store(scan, i, sum);
        sum += value;
    }
    return sum;
}

static int64_t share_begin(Scan scan, int thread) {
    return port_host_share_begin(scan.count, thread, scan.threads);
}

static void sum_share(const void *context, int thread) {
    const Scan scan = *(const Scan *)context;
    const int64_t end = share_begin(scan, thread + 1);
    int64_t sum = 0;
    for (int64_t i = share_begin(scan, thread); i < end; i++) sum += load(scan, i);
    scan.sums[thread] = sum;
}

static void scan_share(const void *context, int thread) {
    const Scan scan = *(const Scan *)context;
    scan_range(scan, share_begin(scan, thread), share_begin(scan, thread + 1), scan.sums[thread]);
}

static int64_t scan_in_parallel(PortExec *exec, Scan scan) {
    const PortHost *host = exec->state->host;
    scan.sums = (int64_t *)port_host_worker_memory(exec, PORT_CACHE_LINE, "a scan");
    host->threads->run(host->pool, scan.threads, sum_share, &scan);
    const int64_t total = scan_range((Scan){.values = scan.sums, .wide = true}, 0, scan.threads, 0);
    host->threads->run(host->pool, scan.threads, scan_share, &scan);
    return total;
}

void port_host_scan(PortExec *exec, void *values, int64_t count, int value_bytes) {
    const Scan scan = {values, count, value_bytes == sizeof(int64_t), exec->threads, NULL};
    const bool parallel = exec->threads > 1 && count >= PARALLEL_COUNT;
    store(scan, count, parallel ? scan_in_parallel(exec, scan) : scan_range(scan, 0, count, 0));
}
