/* Ranks that share a pool of memory must fit into it together. Ranks: 1 3 */
#include "check.h"
#include "md/domain/system.h"

static Status ask(Comm *comm, int64_t id, double gigabytes) {
    const PortQuota quota = {.pool_count = 2,
                             .pools = {{-1, 1e12, "on this node"}, {id, 80e9, "on this GPU"}}};
    return md_memory_check(comm, &quota, 1e9 * gigabytes);
}

int main(int argc, char **argv) {
    Comm *comm = NULL;
    CHECK_OK(comm_create(&argc, &argv, &comm));
    const int rank = comm_rank(comm), ranks = comm_size(comm);
    /* A pool for each rank, named or private. */
    CHECK_OK(ask(comm, 1 + rank, 79));
    CHECK_OK(ask(comm, 0, 79));
    CHECK_FAILS(ask(comm, 1 + rank, 81), "81 GB of memory on this GPU, and 80 GB are free");
    CHECK_FAILS(ask(comm, 0, 81), "81 GB");
    /* One pool for all. */
    CHECK_OK(ask(comm, 7, 79.0 / ranks));
    CHECK_FAILS(ask(comm, 7, 81.0 / ranks), "81 GB");
    /* The first rank has its own, and the others share. */
    if (rank == 0)
        CHECK_OK(ask(comm, 1, 50));
    else
        CHECK_FAILS(ask(comm, 2, 50), "100 GB");
    comm_destroy(comm);
    return 0;
}
