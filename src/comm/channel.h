/* Private to this layer: a channel moves the items of an exchange between ranks.
 * Each channel is one file, channel_NAME.c, and one row of the table in channel.c. */
#ifndef COMM_CHANNEL_H
#define COMM_CHANNEL_H

#include "comm/exchange.h"
#include "comm/job.h"

/* A peer's consecutive items in a buffer. */
typedef struct {
    int64_t first, count;
} CommItems;

typedef struct {
    int rank;
    CommItems items[2]; /* [direction] goes to the peer, and [!direction] comes from it */
} CommPeer;

struct CommExchange {
    Comm *comm;
    PortExec *exec;
    bool needs_staging; /* the items are on a GPU, and MPI is not GPU-aware */

    /* The plan. */
    CommPeer *peers; /* the ranks with which the channel exchanges any items */
    int peer_count;
    CommPeer self;   /* what this rank copies to itself, without the channel */
    int64_t sent[2]; /* how many items this rank sends in all, by direction */

    /* The current round. */
    CommDirection direction;
    size_t item_bytes;
    char *source, *destination;
    bool overlaps;        /* kernels may be launched between its start and its finish */
    bool in_flight;       /* the items move while kernels run; a channel's `start` decides that */
    CommRound *postponed; /* or NULL */
    void *context;

    PortView packed, pinned_out, pinned_in; /* buffers, which are allocated on first use */
};

typedef struct {
    CommOperation operation;
    bool of_doubles; /* and else of int64_t */
    void *values;
    int count;
} CommReduction;

/* All of a channel's functions are collective. A job without peers needs no channel, and only takes
 * its buffer from that of messages. */
typedef struct CommChannel {
    const char *name;
    bool needs_mpi;
    /* Optional: these two make and free comm->channel_state. After a failure on any rank, `close`
     * is called on all. */
    Status (*open)(Comm *comm, PortExec *exec);
    void (*close)(Comm *comm);
    /* The three steps of a round, as exchange.h describes them. */
    char *(*buffer)(CommExchange *exchange);
    void (*start)(CommExchange *exchange);
    void (*finish)(CommExchange *exchange);
    /* Optional: reduces in the GPU's stream, in which the rounds must then go too. */
    void (*reduce)(Comm *comm, PortExec *exec, const CommReduction *reduction);
} CommChannel;

extern const CommChannel comm_channel_messages;

/* Closes the job's channel, and leaves it with messages. Collective. */
void comm_channel_close(Comm *comm);

/* Grows one of the exchange's buffers to hold so many items of this round, and returns it. */
char *comm_exchange_reserve(CommExchange *exchange, PortSpace space, PortView *buffer,
                            int64_t items);

typedef struct {
    size_t offset, bytes;
} CommRange;

/* Where this round's items for a peer lie in the source. */
static inline CommRange comm_exchange_outgoing(const CommExchange *exchange, const CommPeer *peer) {
    const CommItems items = peer->items[exchange->direction];
    return (CommRange){(size_t)items.first * exchange->item_bytes,
                       (size_t)items.count * exchange->item_bytes};
}

/* Where this round's items from a peer belong in the destination. */
static inline CommRange comm_exchange_incoming(const CommExchange *exchange, const CommPeer *peer) {
    const CommItems items = peer->items[!exchange->direction];
    return (CommRange){(size_t)items.first * exchange->item_bytes,
                       (size_t)items.count * exchange->item_bytes};
}

#endif
