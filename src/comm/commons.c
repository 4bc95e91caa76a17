#include "comm/commons.h"

#include "portability/commons.h"

#include <string.h>

enum { KEY_LONGS = sizeof(PortCommonsKey) / sizeof(int64_t) };

/* The key of the node's first rank, where the others' are all 0. */
static PortCommonsKey spread_key(Comm *comm, PortCommonsKey key) {
    int64_t longs[KEY_LONGS];
    memcpy(longs, &key, sizeof key);
    comm_node_reduce_longs(comm, COMM_SUM, longs, KEY_LONGS);
    memcpy(&key, longs, sizeof key);
    return key;
}

void comm_join_commons(Comm *comm, PortExec *exec, bool willing) {
    const bool joins = comm_node_shares_memory(comm) && willing && !exec->on_device;
    int64_t joiners = joins;
    comm_node_reduce_longs(comm, COMM_SUM, &joiners, 1);
    if (joiners < 2) return;

    const PortCommonsKey own =
        comm_node_rank(comm) == 0 ? port_commons_found(comm_node_size(comm)) : (PortCommonsKey){0};
    const PortCommonsKey key = spread_key(comm, own);
    if (joins) port_commons_join(exec, &key, comm_node_rank(comm));
    int64_t joined = exec->in_commons;
    comm_node_reduce_longs(comm, COMM_SUM, &joined, 1);
    port_commons_retire(&own);
    if (joined < 2) port_commons_leave(exec);
}
