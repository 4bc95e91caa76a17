/* What all channels have in common: the plan, the order of a round's steps, and the items that a
 * rank sends to itself. */
#include "comm/channel.h"

#include "base/memory.h"

#include <stdlib.h>

CommExchange *comm_exchange_create(Comm *comm, PortExec *exec) {
    CommExchange *exchange = BASE_NEW(CommExchange, 1);
    exchange->comm = comm;
    exchange->exec = exec;
    exchange->needs_staging = exec->on_device && !comm->gpu_aware;
    return exchange;
}

void comm_exchange_destroy(CommExchange *exchange) {
    if (!exchange) return;
    comm_exchange_finish(exchange);
    port_view_destroy(&exchange->packed);
    port_view_destroy(&exchange->pinned_out);
    port_view_destroy(&exchange->pinned_in);
    free(exchange->peers);
    free(exchange);
}

void comm_finish_round(Comm *comm) {
    CommExchange *exchange = comm->under_way;
    if (!exchange) return;
    CommRound *postponed = exchange->postponed;
    comm->under_way = NULL;
    exchange->postponed = NULL;
    if (postponed)
        postponed(exchange->context);
    else
        comm->channel->finish(exchange);
    exchange->in_flight = false;
}

/* Each peer learns how many items it will get, which is how many it sends in reverse. */
static void swap_counts(Comm *comm, CommPeer *peers, int peer_count) {
    for (CommPeer *peer = peers; peer < peers + peer_count; peer++) {
        if (peer->rank == comm->rank) continue;
        comm_receive(comm, peer->rank, &peer->items[COMM_REVERSE].count, sizeof(int64_t));
        comm_send(comm, peer->rank, &peer->items[COMM_FORWARD].count, sizeof(int64_t));
    }
    comm_wait(comm);
}

int64_t comm_exchange_plan(CommExchange *exchange, int peer_count, const int *peers,
                           const int64_t *send_counts) {
    Comm *comm = exchange->comm;
    comm_finish_round(comm);
    exchange->peers = base_reallocate(exchange->peers, (size_t)peer_count, sizeof(CommPeer));
    for (int p = 0; p < peer_count; p++)
        exchange->peers[p] = (CommPeer){peers[p], {{0, send_counts[p]}, {0, send_counts[p]}}};
    swap_counts(comm, exchange->peers, peer_count);

    exchange->self = (CommPeer){.rank = comm->rank};
    exchange->peer_count = 0;
    exchange->sent[COMM_FORWARD] = exchange->sent[COMM_REVERSE] = 0;
    for (int p = 0; p < peer_count; p++) {
        CommPeer peer = exchange->peers[p];
        for (int direction = COMM_FORWARD; direction <= COMM_REVERSE; direction++) {
            peer.items[direction].first = exchange->sent[direction];
            exchange->sent[direction] += peer.items[direction].count;
        }
        if (peer.rank == comm->rank && !comm->loopback)
            exchange->self = peer;
        else if (peer.items[COMM_FORWARD].count || peer.items[COMM_REVERSE].count)
            exchange->peers[exchange->peer_count++] = peer;
    }
    return exchange->sent[COMM_REVERSE];
}

char *comm_exchange_reserve(CommExchange *exchange, PortSpace space, PortView *buffer,
                            int64_t items) {
    const int64_t bytes = items * (int64_t)exchange->item_bytes;
    const PortShape shape = {1, 1, PORT_LAYOUT_RIGHT, 0, {bytes ? bytes : 1}};
    port_view_reserve(exchange->exec, space, buffer, "messages", shape);
    return buffer->data;
}

void *comm_exchange_buffer(CommExchange *exchange, CommDirection direction, size_t item_bytes) {
    Comm *comm = exchange->comm;
    comm_finish_round(comm);
    exchange->direction = direction;
    exchange->item_bytes = item_bytes;
    exchange->source =
        (comm_has_peers(comm) ? comm->channel : &comm_channel_messages)->buffer(exchange);
    return exchange->source;
}

static void start_round(CommExchange *exchange, void *destination, bool overlaps) {
    Comm *comm = exchange->comm;
    exchange->overlaps = overlaps;
    exchange->destination = destination;
    if (comm_has_peers(comm)) {
        comm->under_way = exchange;
        comm->channel->start(exchange);
    }
    const CommRange out = comm_exchange_outgoing(exchange, &exchange->self);
    const CommRange in = comm_exchange_incoming(exchange, &exchange->self);
    if (in.bytes)
        port_copy_bytes(exchange->exec, exchange->destination + in.offset,
                        exchange->source + out.offset, in.bytes);
}

void comm_exchange_move(CommExchange *exchange, void *destination) {
    start_round(exchange, destination, false);
    comm_finish_round(exchange->comm);
}

void comm_exchange_start(CommExchange *exchange, void *destination) {
    start_round(exchange, destination, true);
}

void comm_exchange_postpone(CommExchange *exchange, CommRound *round, void *context) {
    comm_finish_round(exchange->comm);
    exchange->comm->under_way = exchange;
    exchange->postponed = round;
    exchange->context = context;
    exchange->in_flight = true;
}

bool comm_exchange_is_in_flight(const CommExchange *exchange) {
    return exchange->in_flight;
}

void comm_exchange_finish(CommExchange *exchange) {
    if (exchange->comm->under_way == exchange) comm_finish_round(exchange->comm);
}
