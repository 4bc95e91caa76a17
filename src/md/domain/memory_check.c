#include "md/domain/memory_check.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* What each rank tells the others on its node. */
typedef struct {
    int64_t kilobytes, pool_ids[PORT_MAX_POOLS];
} Demand;

static double bytes_from_pool(const Demand *demands, int ranks, int64_t id) {
    double bytes = 0;
    for (int rank = 0; rank < ranks; rank++) {
        bool shares = false;
        for (int k = 0; k < PORT_MAX_POOLS; k++) shares |= demands[rank].pool_ids[k] == id;
        if (shares) bytes += 1e3 * (double)demands[rank].kilobytes;
    }
    return bytes;
}

Status md_memory_check(Comm *comm, const PortQuota *quota, double bytes) {
    const int ranks = comm_node_size(comm);
    Demand *demands = BASE_NEW(Demand, ranks), *own = &demands[comm_node_rank(comm)];
    own->kilobytes = (int64_t)fmin(bytes / 1e3, 1e18);
    for (int k = 0; k < quota->pool_count; k++) own->pool_ids[k] = quota->pools[k].id;
    comm_node_reduce_longs(comm, COMM_SUM, (int64_t *)demands, ranks * (1 + PORT_MAX_POOLS));

    Status status = STATUS_OK;
    for (int k = 0; k < quota->pool_count && !status; k++) {
        const PortPool *pool = &quota->pools[k];
        const double needed = fmax(bytes, pool->id ? bytes_from_pool(demands, ranks, pool->id) : 0);
        if (needed > pool->free_bytes)
            status = base_fail(STATUS_BAD_INPUT,
                               "would need about %.4g GB of memory %s, and %.4g GB are free",
                               needed / 1e9, pool->where, pool->free_bytes / 1e9);
    }
    free(demands);
    return status;
}
