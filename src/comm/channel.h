/* Private to this layer: a channel moves the items of an exchange between ranks.
 * Each channel is one file, channel_NAME.c, and one row of the table in channel.c. */
#ifndef COMM_CHANNEL_H
#define COMM_CHANNEL_H

#include "comm/exchange.h"
#include "comm/transport.h"

/* A peer's consecutive items in a buffer. */
typedef struct {
    int64_t first, count;
} CommItems;

typedef struct {
    int rank;
    CommItems items[2]; /* sent to it, by direction; the opposite direction's come from it */
} CommPeer;

struct CommExchange {
    Comm *comm;
    PortExec *exec;
    bool stages; /* MPI cannot reach the default memory space */

    /* The plan. */
    CommPeer *peers; /* the other ranks that it has any items for, or from */
    int peer_count;
    CommPeer self;   /* what this rank sends to itself, which the channel leaves alone */
    int64_t sent[2]; /* the items of all of them, by direction */

    /* The current round. */
    CommDirection direction;
    size_t item_bytes;
    char *source, *destination;
    bool in_flight; /* set by the channel's `start` if the items move while kernels run */

    PortView packed, pinned_out, pinned_in; /* buffers, which are allocated on first use */
};

/* All of a channel's functions are collective. A job of one rank calls none of them. */
typedef struct CommChannel {
    const char *name;
    /* Optional: these two make and free comm->channel_state. After a failure on any rank, `close`
     * is called on all. */
    Status (*open)(Comm *comm, PortExec *exec);
    void (*close)(Comm *comm);
    /* The three steps of a round, as exchange.h describes them. */
    char *(*buffer)(CommExchange *exchange);
    void (*start)(CommExchange *exchange);
    void (*finish)(CommExchange *exchange);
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
