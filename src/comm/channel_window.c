/* A channel through an MPI shared-memory window, for ranks on CPUs. A rank packs a round's items
 * into its part of the window and publishes them by storing the round's number. The peers on its
 * node then copy them from there. Items for other nodes, and rounds that are too large for the
 * window, go as messages.
 *
 * Each rank has two buffers, which it uses in turn. A rank that has published round n has finished
 * reading round n - 1. So when all have published round n, the other buffer is free for n + 1. */
#include "comm/channel.h"

#ifdef COMM_HAVE_MPI

#include "base/clock.h"
#include "base/memory.h"
#include "portability/launch.h"
#include "portability/spin.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

/* A node's window fits the 64 MiB of shared memory that containers have by default. */
enum { NODE_MIB = 24, PAGE_BYTES = 4096, TIMEOUT_SECONDS = 3 };

/* The start of a buffer. The items follow it. */
typedef struct {
    _Atomic int64_t round; /* the last round that was published in this buffer */
    bool holds_items;      /* false if they go as messages */
    size_t offsets[];      /* of the items for each rank of the node */
} Header;

/* A rank of the node. */
typedef struct {
    char *part;              /* of the window */
    const CommPeer *awaited; /* set until its items of this round have been copied */
} Member;

typedef struct {
    MPI_Win handle;
    size_t header_bytes, buffer_bytes; /* the latter includes the former */
    int *ranks;                        /* of the members in the job, ascending */
    Member *members;
    int64_t round;
} Window;

static Header *header_of(const Window *window, int member, int64_t round) {
    return (Header *)(window->members[member].part + (size_t)(round % 2) * window->buffer_bytes);
}

static bool has_published(const Window *window, int member, int64_t round) {
    const Header *header = header_of(window, member, round);
    return atomic_load_explicit(&header->round, memory_order_acquire) >= round;
}

static int compare_ints(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

/* The peer's number on this node, or -1. */
static int find_member(const Comm *comm, const CommPeer *peer) {
    const int *ranks = ((const Window *)comm->channel_state)->ranks;
    const int *at = bsearch(&peer->rank, ranks, (size_t)comm->node_size, sizeof(int), compare_ints);
    return at ? (int)(at - ranks) : -1;
}

/* Open MPI creates the window's file on one rank, and leaves the others waiting if that fails. So
 * the usual causes are ruled out first. A MiB is allowed for MPI's own use. */
static Status check_conditions(const PortExec *exec) {
    const uint64_t bytes = (uint64_t)(NODE_MIB + 1) << 20;
    struct rlimit limit;
    struct statvfs shm;
    if (exec->on_device) return BAD_INPUT("it is for ranks on CPUs only");
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < bytes)
        return BAD_INPUT("ulimit -f is below the %d MiB it needs", NODE_MIB + 1);
    if (statvfs("/dev/shm", &shm) == 0 && (uint64_t)shm.f_bavail * shm.f_frsize < bytes)
        return BAD_INPUT("/dev/shm lacks the %d MiB it needs", NODE_MIB + 1);
    return STATUS_OK;
}

/* If the allocation failed for another cause, the other ranks never reach this barrier. The rank
 * that failed then aborts the job after a timeout. */
static void meet_after_allocation(MPI_Comm node, bool failed) {
    const double deadline = base_clock_seconds() + TIMEOUT_SECONDS;
    MPI_Request barrier;
    MPI_Ibarrier(node, &barrier);
    for (int met = 0; !met; MPI_Test(&barrier, &met, MPI_STATUS_IGNORE))
        if (failed && base_clock_seconds() > deadline)
            base_die("the halo channel 'window' cannot start: MPI failed to create its file");
}

/* Allocates a page more than the two buffers need, so that they can be aligned to a page. */
static Status allocate(Window *window, MPI_Comm node) {
    void *own = NULL;
    MPI_Comm_set_errhandler(node, MPI_ERRORS_RETURN);
    const int code = MPI_Win_allocate_shared((MPI_Aint)(2 * window->buffer_bytes + PAGE_BYTES), 1,
                                             MPI_INFO_NULL, node, &own, &window->handle);
    MPI_Comm_set_errhandler(node, MPI_ERRORS_ARE_FATAL);
    meet_after_allocation(node, code != MPI_SUCCESS);
    if (code == MPI_SUCCESS) return STATUS_OK;
    window->handle = MPI_WIN_NULL;
    return BAD_INPUT("this MPI, as it is set up, has no shared-memory windows");
}

static Status open_window(Comm *comm, PortExec *exec) {
    const int size = comm->node_size;
    const int64_t header_bytes =
        port_round_up((int64_t)(sizeof(Header) + (size_t)size * sizeof(size_t)), PAGE_BYTES);
    const int64_t share = ((NODE_MIB << 20) / PAGE_BYTES / size - 1) / 2 * (int64_t)PAGE_BYTES;
    Window *window = comm->channel_state = BASE_NEW(Window, 1);
    *window = (Window){.handle = MPI_WIN_NULL,
                       .header_bytes = (size_t)header_bytes,
                       .buffer_bytes = (size_t)(share > header_bytes ? share : header_bytes),
                       .ranks = comm_node_gather(comm, &comm->rank, sizeof comm->rank),
                       .members = BASE_NEW(Member, size)};
    TRY(comm_agree(comm, check_conditions(exec)));
    TRY(allocate(window, comm->node));

    for (int member = 0; member < size; member++) {
        MPI_Aint bytes = 0;
        int unit = 0;
        char *part = NULL;
        MPI_Win_shared_query(window->handle, member, &bytes, &unit, (void *)&part);
        window->members[member].part = part + -(uintptr_t)part % PAGE_BYTES;
    }
    for (int k = 0; k < 2; k++) atomic_store(&header_of(window, comm->node_rank, k)->round, 0);
    MPI_Barrier(comm->node); /* no rank may read a header before its owner has cleared it */
    return STATUS_OK;
}

static void close_window(Comm *comm) {
    Window *window = comm->channel_state;
    if (window->handle != MPI_WIN_NULL) MPI_Win_free(&window->handle);
    free(window->ranks);
    free(window->members);
    free(window);
}

/* One turn of a waiting loop. In a long wait it lets MPI make progress. */
static void pause_for_peers(Comm *comm, int64_t spins) {
    int found = 0;
    if (port_spin_or_yield(spins))
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm->job, &found, MPI_STATUS_IGNORE);
}

static char *buffer(CommExchange *exchange) {
    Comm *comm = exchange->comm;
    Window *window = comm->channel_state;
    for (int member = 0; member < comm->node_size; member++)
        for (int64_t spins = 0; !has_published(window, member, window->round); spins++)
            pause_for_peers(comm, spins);

    Header *header = header_of(window, comm->node_rank, ++window->round);
    const size_t bytes = (size_t)exchange->sent[exchange->direction] * exchange->item_bytes;
    header->holds_items = window->header_bytes + bytes <= window->buffer_bytes;
    return header->holds_items ? (char *)header + window->header_bytes
                               : comm_channel_messages.buffer(exchange);
}

static void receive(CommExchange *exchange, const CommPeer *peer) {
    const CommRange in = comm_exchange_incoming(exchange, peer);
    comm_receive(exchange->comm, peer->rank, exchange->destination + in.offset, in.bytes);
}

static void start(CommExchange *exchange) {
    Comm *comm = exchange->comm;
    Window *window = comm->channel_state;
    Header *header = header_of(window, comm->node_rank, window->round);
    for (int p = 0; p < exchange->peer_count; p++) {
        const CommPeer *peer = &exchange->peers[p];
        const CommRange out = comm_exchange_outgoing(exchange, peer);
        const int member = find_member(comm, peer);
        if (comm_exchange_incoming(exchange, peer).bytes) {
            if (member < 0) receive(exchange, peer);
            if (member >= 0) window->members[member].awaited = peer;
        }
        if (member >= 0 && header->holds_items) {
            header->offsets[member] = window->header_bytes + out.offset;
            comm_count_message(comm, out.bytes);
        } else {
            comm_send(comm, peer->rank, exchange->source + out.offset, out.bytes);
            exchange->in_flight = true; /* copies from the window would gain nothing by overlap */
        }
    }
    atomic_store_explicit(&header->round, window->round, memory_order_release);
    if (exchange->in_flight) comm_poll(comm);
}

/* Takes the items of the awaited peers that have published. Returns whether any peer has not. */
static bool take_published(CommExchange *exchange, Window *window) {
    bool waiting = false;
    for (int member = 0; member < exchange->comm->node_size; member++) {
        const CommPeer *peer = window->members[member].awaited;
        if (!peer) continue;
        if (!has_published(window, member, window->round)) {
            waiting = true;
            continue;
        }
        const Header *header = header_of(window, member, window->round);
        const CommRange in = comm_exchange_incoming(exchange, peer);
        if (header->holds_items)
            port_copy_bytes(exchange->exec, exchange->destination + in.offset,
                            (const char *)header + header->offsets[exchange->comm->node_rank],
                            in.bytes);
        else
            receive(exchange, peer);
        window->members[member].awaited = NULL;
    }
    return waiting;
}

static void finish(CommExchange *exchange) {
    Comm *comm = exchange->comm;
    for (int64_t spins = 0; take_published(exchange, comm->channel_state); spins++)
        pause_for_peers(comm, spins);
    comm_wait(comm);
}

const CommChannel comm_channel_window = {.name = "window",
                                         .needs_mpi = true,
                                         .open = open_window,
                                         .close = close_window,
                                         .buffer = buffer,
                                         .start = start,
                                         .finish = finish};

#endif
