/* A repeated exchange of items with a fixed set of peers, one message each way for each peer.
 *
 * A kernel packs the items into the send buffer, peer after peer; they arrive, peer after peer, in
 * the default memory space. Device memory goes straight to a GPU-aware MPI and through pinned
 * memory otherwise. A rank may be its own peer. Rounds of different exchanges must finish in the
 * order in which they started. */
#ifndef COMM_EXCHANGE_H
#define COMM_EXCHANGE_H

#include "comm/comm.h"
#include "portability/exec.h"

typedef struct CommExchange CommExchange;

/* In reverse, each peer gets back as many items as it sent. */
typedef enum { COMM_FORWARD, COMM_REVERSE } CommDirection;

CommExchange *comm_exchange_create(Comm *comm, PortExec *exec);
void comm_exchange_destroy(CommExchange *exchange);

/* From now on, items pass between the ranks of a node through shared memory where they fit. All
 * ranks must then take part in every plan and round, and destroy the exchange together; and a
 * collective call must come between a round and a plan with other peers. Collective. */
void comm_exchange_share_memory(CommExchange *exchange);

/* Tells each of the distinct `peers` how many items it will get, and returns how many this rank
 * will get in all. Collective among the peers: each must name this rank in turn. */
int64_t comm_exchange_plan(CommExchange *exchange, int peer_count, const int *peers,
                           const int64_t *send_counts);

/* Begins a round, after finishing any earlier one. Returns the buffer that a kernel is to pack. */
void *comm_exchange_buffer(CommExchange *exchange, CommDirection direction, size_t item_bytes);

/* Starts moving what was packed. Kernels launched before the finish overlap the messages; they
 * must leave `destination` alone. */
void comm_exchange_start(CommExchange *exchange, void *destination);

/* Whether the round has messages, which move while kernels run. Shared memory gains nothing so. */
bool comm_exchange_is_in_flight(const CommExchange *exchange);

/* Kernels launched after this see the items at the destination. Does nothing outside a round. */
void comm_exchange_finish(CommExchange *exchange);

/* Whether MPI says that it takes device memory. Not collective. */
bool comm_is_gpu_aware(const Comm *comm);

#endif
