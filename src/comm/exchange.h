/* A repeated exchange of items with a fixed set of peers: it carries halos and migrating atoms.
 *
 * A plan says how many items go to each peer, and serves any number of rounds. In a round, a kernel
 * packs the items into the send buffer, peer after peer, and they arrive, peer after peer, in the
 * default memory space. A rank may be its own peer. The job's channel moves the items.
 *
 * Plans and rounds are collective. A job has one round under way at a time: a new plan or round of
 * any of its exchanges first finishes that one, and so does any collective of comm.h. */
#ifndef COMM_EXCHANGE_H
#define COMM_EXCHANGE_H

#include "comm/comm.h"
#include "portability/view.h"

/* Chooses the job's channel by name, or by "auto", and starts it. With `loopback`, what a rank
 * sends to itself goes through the channel too. Call it while the job has no exchange. Until then,
 * and after a failure to start, the channel is "messages". Collective, and all ranks get the same
 * status. */
MUST_USE Status comm_channel_open(Comm *comm, PortExec *exec, const char *name, bool loopback);

/* What came of that. None of these is collective. */
const char *comm_channel_name(const Comm *comm);
/* Why "auto" did not take the channel that suits the hardware best, or NULL. */
const char *comm_channel_passed_over(const Comm *comm);
/* Whether messages go straight from and to device memory. */
bool comm_is_gpu_aware(const Comm *comm);
bool comm_has_loopback(const Comm *comm);
/* Whether the channel carries anything: the job has several ranks, or loopback. */
bool comm_has_peers(const Comm *comm);
/* Whether, on every rank, rounds and the reductions below take their place among the launches, so
 * that the host never waits for a device that has kernels left to run. */
bool comm_is_in_stream(const Comm *comm);

/* As in comm.h, but through the channel, and for a few values in the default memory space. */
void comm_channel_reduce_doubles(Comm *comm, PortExec *exec, CommOperation operation,
                                 double *values, int count);
void comm_channel_reduce_longs(Comm *comm, PortExec *exec, CommOperation operation, int64_t *values,
                               int count);

typedef struct CommExchange CommExchange;

/* In reverse, each peer gets back as many items as it sent. */
typedef enum { COMM_FORWARD, COMM_REVERSE } CommDirection;

CommExchange *comm_exchange_create(Comm *comm, PortExec *exec);
void comm_exchange_destroy(CommExchange *exchange);

/* Tells each of the distinct `peers` how many items it will get, and returns how many this rank
 * will get in all. Each of the peers must name this rank in turn. */
int64_t comm_exchange_plan(CommExchange *exchange, int peer_count, const int *peers,
                           const int64_t *send_counts);

/* Begins a round, and returns the buffer that a kernel is to pack. */
void *comm_exchange_buffer(CommExchange *exchange, CommDirection direction, size_t item_bytes);

/* Moves what was packed. Kernels launched after this see the items at the destination. */
void comm_exchange_move(CommExchange *exchange, void *destination);

/* The same in two steps, of which this is the first. Kernels launched before the finish overlap the
 * messages; they must leave `destination` alone. */
void comm_exchange_start(CommExchange *exchange, void *destination);

/* Like comm_exchange_start, but it does nothing yet. Whatever finishes the round calls `round`,
 * which must take the buffer, pack it and move it. */
typedef void CommRound(void *context);
void comm_exchange_postpone(CommExchange *exchange, CommRound *round, void *context);

/* Whether items are on their way that would move while kernels run. Not collective. */
bool comm_exchange_is_in_flight(const CommExchange *exchange);

/* The second step. It does nothing outside a round. */
void comm_exchange_finish(CommExchange *exchange);

#endif
