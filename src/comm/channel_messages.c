/* The default channel: one MPI message each way for each peer. Device memory goes straight to a
 * GPU-aware MPI, and is staged in pinned host memory for any other. */
#include "comm/channel.h"

static bool is_staged(const CommExchange *exchange) {
    return exchange->needs_staging && exchange->peer_count > 0;
}

static char *buffer(CommExchange *exchange) {
    const int64_t out = exchange->sent[exchange->direction];
    const int64_t in = exchange->sent[!exchange->direction];
    if (!is_staged(exchange))
        return comm_exchange_reserve(exchange, PORT_SPACE_DEFAULT, &exchange->packed, out);
    comm_exchange_reserve(exchange, PORT_SPACE_PINNED, &exchange->pinned_in, in);
    return comm_exchange_reserve(exchange, PORT_SPACE_PINNED, &exchange->pinned_out, out);
}

/* The sends go first. Within a node, posting a receive may copy its whole message at once, and the
 * peers can make their copies in that time only if they have been told. */
static void post_messages(CommExchange *exchange, char *inbox) {
    Comm *comm = exchange->comm;
    for (int p = 0; p < exchange->peer_count; p++) {
        const CommPeer *peer = &exchange->peers[p];
        const CommRange out = comm_exchange_outgoing(exchange, peer);
        comm_send(comm, peer->rank, exchange->source + out.offset, out.bytes);
    }
    for (int p = 0; p < exchange->peer_count; p++) {
        const CommPeer *peer = &exchange->peers[p];
        const CommRange in = comm_exchange_incoming(exchange, peer);
        if (in.bytes) comm_receive(comm, peer->rank, inbox + in.offset, in.bytes);
    }
}

static void start(CommExchange *exchange) {
    exchange->in_flight = exchange->peer_count > 0;
    if (!exchange->in_flight) return;
    if (exchange->exec->on_device) {
        /* The GPU is still packing, so `finish` posts the messages, while later kernels run. */
        port_exec_mark(exchange->exec);
        return;
    }
    post_messages(exchange, exchange->destination);
    /* Most MPI libraries move data only inside their own calls. Polling serves the peers that
     * are ahead of this rank, which would otherwise wait until it calls `finish`. */
    comm_poll(exchange->comm);
}

/* Copies the peers' items to the device: those before this rank's own, and those after them. */
static void upload_staged(CommExchange *exchange) {
    const char *inbox = exchange->pinned_in.data;
    const CommRange own = comm_exchange_incoming(exchange, &exchange->self);
    const size_t after = own.offset + own.bytes;
    const size_t end = (size_t)exchange->sent[!exchange->direction] * exchange->item_bytes;
    if (own.offset) port_copy_bytes(exchange->exec, exchange->destination, inbox, own.offset);
    if (end > after)
        port_copy_bytes(exchange->exec, exchange->destination + after, inbox + after, end - after);
}

static void finish(CommExchange *exchange) {
    if (!exchange->in_flight) return;
    const bool staged = is_staged(exchange);
    if (exchange->exec->on_device) {
        /* At the mark, the items are packed and no kernel still reads the old ones. */
        port_exec_wait_mark(exchange->exec);
        post_messages(exchange, staged ? exchange->pinned_in.data : exchange->destination);
    }
    /* This includes the sends: an unfinished one would stall its peer until our next MPI call. */
    comm_wait(exchange->comm);
    if (staged) upload_staged(exchange);
}

const CommChannel comm_channel_messages = {
    .name = "messages", .needs_mpi = true, .buffer = buffer, .start = start, .finish = finish};
