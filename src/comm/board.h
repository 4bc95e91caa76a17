/* Private to this layer: memory that the ranks of a node share. Each rank packs a round's items on
 * its own board, and its peers' threads copy them from there. That takes one copy where MPI takes
 * two on one thread, or a system call, and no handshake.
 *
 * A board has two sheets, used in turn. In every round a rank waits for each peer on its node to
 * publish, which shows that the peer has done reading the round before. */
#ifndef COMM_BOARD_H
#define COMM_BOARD_H

#include "comm/comm.h"
#include "comm/fetch.h"

typedef struct CommBoard CommBoard;

/* Collective. NULL on a node with one rank, or with a rank whose memory is a device's. */
CommBoard *comm_board_create(Comm *comm, PortExec *exec);
void comm_board_destroy(CommBoard *board);

/* What a sheet holds: the same on all ranks of the node. */
size_t comm_board_bytes(const CommBoard *board);

/* The number on this node of a rank of the job, or -1. */
int comm_board_find(const CommBoard *board, int rank);

/* Begins a round, and returns this rank's sheet. Every rank must take part in every round. */
char *comm_board_turn(CommBoard *board);
void comm_board_publish(CommBoard *board);

/* Orders a piece of the sheet of that rank of the node: at most one for each rank in a round. */
void comm_board_order(CommBoard *board, int node_rank, CommPiece piece);

/* Waits for each of those ranks to publish, and meanwhile fetches from those that have. */
void comm_board_collect(CommBoard *board, CommFetch *fetch);

/* Fetches items that are on the sheets themselves. */
PORT_DECLARE_TEAM(comm_board_copy, CommBatch);

#endif
