#include "comm/exchange.h"

#include "base/memory.h"
#include "comm/board.h"
#include "comm/launcher.h"
#include "comm/transport.h"

#include <stdlib.h>
#include <string.h>

/* What a plan tells a peer of the items going forward. */
typedef struct {
    int64_t count, first, total;
} Notice;

typedef struct {
    int rank;
    int node_rank; /* -1 unless it shares the board */
    Notice told, heard;
    int64_t count[2]; /* the items sent to it, by direction; the other entry is what it sends */
} Peer;

struct CommExchange {
    Comm *comm;
    PortExec *exec;
    bool stages; /* MPI cannot reach the default space */

    Peer *peers;
    int peer_count, peer_capacity;
    int64_t total[2];  /* over the peers */
    bool has_messages; /* some item goes to or comes from another rank */

    PortView packed, pinned_out, pinned_in;
    bool shares;
    CommBoard *board;

    /* The current round. */
    CommDirection direction;
    size_t item_bytes;
    char *source, *destination;
    bool under_way;
};

bool comm_is_gpu_aware(const Comm *comm) {
    const char *backend = port_gpu_backend();
    return backend && comm->transport && !comm_switch_is_on("MINIMD_STAGE_MESSAGES") &&
           comm->transport->takes_device_memory(backend);
}

CommExchange *comm_exchange_create(Comm *comm, PortExec *exec) {
    CommExchange *exchange = BASE_NEW(CommExchange, 1);
    exchange->comm = comm;
    exchange->exec = exec;
    exchange->stages = exec->on_device && !comm_is_gpu_aware(comm);
    return exchange;
}

void comm_exchange_share_memory(CommExchange *exchange) {
    if (exchange->shares) return;
    Comm *comm = exchange->comm;
    exchange->shares = true;
    exchange->board = comm_board_create(comm, exchange->exec);
}

void comm_exchange_destroy(CommExchange *exchange) {
    if (!exchange) return;
    comm_board_destroy(exchange->board);
    port_view_destroy(&exchange->packed);
    port_view_destroy(&exchange->pinned_out);
    port_view_destroy(&exchange->pinned_in);
    free(exchange->peers);
    free(exchange);
}

static bool is_remote(const CommExchange *exchange, const Peer *peer) {
    return peer->rank != exchange->comm->rank;
}

static void swap_notices(CommExchange *exchange) {
    Comm *comm = exchange->comm;
    for (int p = 0; p < exchange->peer_count; p++) {
        Peer *peer = &exchange->peers[p];
        if (!is_remote(exchange, peer)) continue;
        comm->transport->receive(comm, peer->rank, &peer->heard, sizeof(Notice));
        comm->transport->send(comm, peer->rank, &peer->told, sizeof(Notice));
    }
    if (comm->size > 1) comm->transport->wait(comm);
}

int64_t comm_exchange_plan(CommExchange *exchange, int peer_count, const int *peers,
                           const int64_t *send_counts) {
    comm_exchange_finish(exchange);
    if (peer_count > exchange->peer_capacity) {
        exchange->peers = base_reallocate(exchange->peers, (size_t)peer_count, sizeof(Peer));
        exchange->peer_capacity = peer_count;
    }
    exchange->peer_count = peer_count;
    int64_t total = 0, first = 0;
    for (int p = 0; p < peer_count; p++) total += send_counts[p];
    for (int p = 0; p < peer_count; first += send_counts[p++]) {
        const Notice notice = {send_counts[p], first, total};
        exchange->peers[p] =
            (Peer){peers[p],
                   exchange->board ? comm_board_find(exchange->board, peers[p]) : -1,
                   notice,
                   notice,
                   {0}};
    }
    swap_notices(exchange);

    exchange->total[COMM_FORWARD] = total;
    exchange->total[COMM_REVERSE] = 0;
    exchange->has_messages = exchange->board != NULL;
    for (int p = 0; p < peer_count; p++) {
        Peer *peer = &exchange->peers[p];
        peer->count[COMM_FORWARD] = peer->told.count;
        peer->count[COMM_REVERSE] = peer->heard.count;
        exchange->total[COMM_REVERSE] += peer->count[COMM_REVERSE];
        if (is_remote(exchange, peer) && peer->count[COMM_FORWARD] + peer->count[COMM_REVERSE] > 0)
            exchange->has_messages = true;
    }
    return exchange->total[COMM_REVERSE];
}

/* Of the items that `counts` has for this round. */
static size_t bytes_out(const CommExchange *exchange, const int64_t counts[2]) {
    return (size_t)counts[exchange->direction] * exchange->item_bytes;
}

static size_t bytes_in(const CommExchange *exchange, const int64_t counts[2]) {
    return (size_t)counts[!exchange->direction] * exchange->item_bytes;
}

/* Whether a rank that sends so many items forward puts them on its board in this round. */
static bool fits_board(const CommExchange *exchange, int64_t total) {
    return exchange->board && exchange->direction == COMM_FORWARD &&
           (size_t)total * exchange->item_bytes <= comm_board_bytes(exchange->board);
}

static bool goes_by_board(const CommExchange *exchange, const Peer *peer, const Notice *notice) {
    return peer->node_rank >= 0 && fits_board(exchange, notice->total);
}

static char *reserve(PortExec *exec, PortSpace space, PortView *view, size_t bytes) {
    const PortShape shape = {1, 1, PORT_LAYOUT_RIGHT, 0, {bytes ? (int64_t)bytes : 1}};
    port_view_reserve(exec, space, view, "messages", shape);
    return view->data;
}

/* Returns this rank's sheet for the round, if there is a board. */
static char *begin_round(CommExchange *exchange, CommDirection direction, size_t item_bytes) {
    comm_exchange_finish(exchange);
    exchange->direction = direction;
    exchange->item_bytes = item_bytes;
    return exchange->board ? comm_board_turn(exchange->board) : NULL;
}

void *comm_exchange_buffer(CommExchange *exchange, CommDirection direction, size_t item_bytes) {
    char *sheet = begin_round(exchange, direction, item_bytes);
    PortExec *exec = exchange->exec;
    const size_t out = bytes_out(exchange, exchange->total);
    if (fits_board(exchange, exchange->total[COMM_FORWARD])) {
        exchange->source = sheet;
    } else if (exchange->stages && exchange->has_messages) {
        reserve(exec, PORT_SPACE_PINNED, &exchange->pinned_in, bytes_in(exchange, exchange->total));
        exchange->source = reserve(exec, PORT_SPACE_PINNED, &exchange->pinned_out, out);
    } else {
        exchange->source = reserve(exec, PORT_SPACE_DEFAULT, &exchange->packed, out);
    }
    return exchange->source;
}

/* Receives go first, so that a message that is already on its way finds its place. */
static void post_messages(CommExchange *exchange, char *inbox) {
    Comm *comm = exchange->comm;
    size_t in = 0, out = 0;
    for (int p = 0; p < exchange->peer_count; p++) {
        const Peer *peer = &exchange->peers[p];
        const size_t bytes = bytes_in(exchange, peer->count);
        if (bytes && is_remote(exchange, peer) && !goes_by_board(exchange, peer, &peer->heard))
            comm->transport->receive(comm, peer->rank, inbox + in, bytes);
        in += bytes;
    }
    for (int p = 0; p < exchange->peer_count; p++) {
        const Peer *peer = &exchange->peers[p];
        const size_t bytes = bytes_out(exchange, peer->count);
        if (is_remote(exchange, peer) && !goes_by_board(exchange, peer, &peer->told))
            comm->transport->send(comm, peer->rank, exchange->source + out, bytes);
        out += bytes;
    }
}

/* Where the items that this rank sends to itself lie in the source and in the destination. */
typedef struct {
    size_t from, to, bytes;
} OwnPart;

static OwnPart own_part(const CommExchange *exchange) {
    OwnPart part = {0};
    for (int p = 0; p < exchange->peer_count; p++) {
        const Peer *peer = &exchange->peers[p];
        if (!is_remote(exchange, peer))
            return (OwnPart){part.from, part.to, bytes_out(exchange, peer->count)};
        part.from += bytes_out(exchange, peer->count);
        part.to += bytes_in(exchange, peer->count);
    }
    return part;
}

static void deliver(CommExchange *exchange, size_t offset, const char *from, size_t bytes) {
    if (bytes) port_copy_bytes(exchange->exec, exchange->destination + offset, from, bytes);
}

void comm_exchange_start(CommExchange *exchange, void *destination) {
    exchange->destination = destination;
    exchange->under_way = exchange->has_messages;
    const bool on_device = exchange->exec->on_device;
    /* A device is still packing: its messages leave at the finish, while later kernels run. */
    if (exchange->under_way && on_device) port_exec_mark(exchange->exec);
    if (exchange->board) comm_board_publish(exchange->board);
    if (exchange->under_way && !on_device) post_messages(exchange, destination);
    const OwnPart own = own_part(exchange);
    deliver(exchange, own.to, exchange->source + own.from, own.bytes);
    /* Most MPI libraries move data only inside their calls. This one answers the peers that came
     * first, which would otherwise wait for all the work that this rank does before it finishes. */
    if (exchange->under_way && !on_device) exchange->comm->transport->poll(exchange->comm);
}

bool comm_exchange_is_in_flight(const CommExchange *exchange) {
    if (!exchange->under_way) return false;
    for (int p = 0; p < exchange->peer_count; p++) {
        const Peer *peer = &exchange->peers[p];
        if (is_remote(exchange, peer) && !goes_by_board(exchange, peer, &peer->heard)) return true;
    }
    return false;
}

/* What came from the peers before this rank, and from those after it. */
static void deliver_staged(CommExchange *exchange) {
    const char *inbox = exchange->pinned_in.data;
    const OwnPart own = own_part(exchange);
    const size_t after = own.to + own.bytes;
    deliver(exchange, 0, inbox, own.to);
    deliver(exchange, after, inbox + after, bytes_in(exchange, exchange->total) - after);
}

static void read_boards(CommExchange *exchange) {
    size_t in = 0;
    for (int p = 0; p < exchange->peer_count; p++) {
        const Peer *peer = &exchange->peers[p];
        const bool reads =
            (is_remote(exchange, peer) && goes_by_board(exchange, peer, &peer->heard));
        const CommPiece piece = {.first = peer->heard.first,
                                 .count = reads ? peer->heard.count : 0,
                                 .item_bytes = exchange->item_bytes,
                                 .to = exchange->destination + in};
        if (peer->node_rank >= 0) comm_board_order(exchange->board, peer->node_rank, piece);
        in += bytes_in(exchange, peer->count);
    }
    comm_board_collect(exchange->board, comm_board_copy);
}

void comm_exchange_finish(CommExchange *exchange) {
    if (!exchange->under_way) return;
    exchange->under_way = false;
    if (exchange->exec->on_device) {
        /* Past the mark, nothing still reads what the last round left in either inbox. */
        port_exec_wait_mark(exchange->exec);
        post_messages(exchange,
                      exchange->stages ? exchange->pinned_in.data : exchange->destination);
    }
    if (exchange->board) read_boards(exchange);
    /* The sends too: one left unfinished would hold up its peer until this rank's next MPI call. */
    exchange->comm->transport->wait(exchange->comm);
    if (exchange->stages) deliver_staged(exchange);
}
