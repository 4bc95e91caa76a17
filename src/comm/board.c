#include "comm/board.h"

#include "base/memory.h"
#include "comm/transport.h"
#include "portability/spin.h"

#include <stdatomic.h>
#include <stdlib.h>

/* The node's total fits the 64 MiB of shared memory that containers have by default. */
enum { NODE_BYTES = 24 << 20, PAGE_BYTES = 4096, SPINS_BEFORE_IDLING = 1000 };

/* Fewer items are not worth another thread. */
enum { LEAST_SHARE = 128 };

typedef struct {
    const _Atomic int64_t *published;
    CommPiece piece;
} Order;

struct CommBoard {
    Comm *comm;
    PortExec *exec;
    CommWindow *window;
    size_t sheet_bytes;
    int64_t round;
    Order *orders; /* that are still open */
    int order_count;
    CommPiece *pieces; /* that are ready to copy */
};

/* A board is a page for the number of the last round published, and then the sheets. It starts
 * at the first whole page of the rank's part. */
static _Atomic int64_t *published(const CommBoard *board, int node_rank) {
    char *part = board->comm->transport->window_part(board->window, node_rank);
    return (_Atomic int64_t *)(part + -(uintptr_t)part % PAGE_BYTES);
}

static char *sheet(const CommBoard *board, int node_rank) {
    return (char *)published(board, node_rank) + PAGE_BYTES +
           (size_t)(board->round % 2) * board->sheet_bytes;
}

CommBoard *comm_board_create(Comm *comm, PortExec *exec) {
    int64_t refused = comm->node_size == 1 || exec->on_device;
    comm_node_reduce_longs(comm, COMM_MAX, &refused, 1);
    if (refused) return NULL;

    CommBoard *board = BASE_NEW(CommBoard, 1);
    const size_t sheet_bytes = (size_t)(NODE_BYTES / 2 / comm->node_size / PAGE_BYTES) * PAGE_BYTES;
    *board = (CommBoard){comm,
                         exec,
                         comm->transport->window_open(comm, 2 * (PAGE_BYTES + sheet_bytes)),
                         sheet_bytes,
                         .orders = BASE_NEW(Order, comm->node_size),
                         .pieces = BASE_NEW(CommPiece, comm->node_size)};
    comm_board_publish(board);
    comm_node_reduce_longs(comm, COMM_MAX, &refused, 1); /* a barrier on the node */
    return board;
}

void comm_board_destroy(CommBoard *board) {
    if (!board) return;
    board->comm->transport->window_close(board->window);
    free(board->orders);
    free(board->pieces);
    free(board);
}

size_t comm_board_bytes(const CommBoard *board) {
    return board->sheet_bytes;
}

int comm_board_find(const CommBoard *board, int rank) {
    return board->comm->transport->node_rank_of(board->comm, rank);
}

char *comm_board_turn(CommBoard *board) {
    board->round++;
    return sheet(board, board->comm->node_rank);
}

void comm_board_publish(CommBoard *board) {
    atomic_store_explicit(published(board, board->comm->node_rank), board->round,
                          memory_order_release);
}

void comm_board_order(CommBoard *board, int node_rank, CommPiece piece) {
    piece.sheet = sheet(board, node_rank);
    board->orders[board->order_count++] = (Order){published(board, node_rank), piece};
}

/* Turns the orders whose ranks have published into pieces, and returns how many. */
static int take_ready(CommBoard *board) {
    int ready = 0;
    for (int k = 0; k < board->order_count; k++) {
        const Order order = board->orders[k];
        if (atomic_load_explicit(order.published, memory_order_acquire) >= board->round)
            board->pieces[ready++] = order.piece;
        else
            board->orders[k - ready] = order;
    }
    board->order_count -= ready;
    return ready;
}

void comm_board_collect(CommBoard *board, CommFetch *fetch) {
    for (int64_t spins = 0; board->order_count > 0; spins++) {
        CommBatch batch = {board->pieces, take_ready(board), 0};
        int64_t items = 0;
        for (int k = 0; k < batch.count; k++) items += batch.pieces[k].count;
        const int64_t teams = port_least(board->exec->threads, port_divide_up(items, LEAST_SHARE));
        if (teams > 0) {
            batch.share = port_divide_up(items, teams);
            fetch(board->exec, (PortTeams){teams, 1, 0}, &batch);
        }
        port_spin_pause();
        if (spins > SPINS_BEFORE_IDLING) board->comm->transport->idle(board->comm);
    }
}
