/* Private to this layer: what carries data between ranks. A job of one rank never uses it. */
#ifndef COMM_TRANSPORT_H
#define COMM_TRANSPORT_H

#include "comm/comm.h"

#include <stdbool.h>

typedef enum { COMM_SCOPE_JOB, COMM_SCOPE_NODE } CommScope;
typedef enum { COMM_DOUBLES, COMM_LONGS } CommNumbers;

/* The most that one call moves, since MPI counts in ints. */
enum { COMM_PIECE_BYTES = 1 << 30 };

/* Memory that the ranks of a node share, of which each owns a part. */
typedef struct CommWindow CommWindow;

typedef struct {
    void (*stop)(Comm *comm);
    bool (*takes_device_memory)(const char *backend);

    void (*barrier)(Comm *comm);
    void (*broadcast)(Comm *comm, void *data, int bytes, int root);
    void (*reduce)(Comm *comm, CommScope scope, CommOperation operation, CommNumbers numbers,
                   void *values, int count);
    int64_t (*prefix_sum)(Comm *comm, int64_t value);
    /* Entry r of `received` becomes what rank r has in `sent` for this rank. */
    void (*transpose)(Comm *comm, const int64_t *sent, int64_t *received);

    /* These two return at once, and do nothing for no bytes. */
    void (*send)(Comm *comm, int peer, const void *data, size_t bytes);
    void (*receive)(Comm *comm, int peer, void *data, size_t bytes);
    /* Move the messages along as far as is possible now, or until all are complete. */
    void (*poll)(Comm *comm);
    void (*wait)(Comm *comm);

    /* Lets MPI, and any rank that shares this core, get on while this one waits for memory. */
    void (*idle)(Comm *comm);

    /* -1 for a rank on another node. */
    int (*node_rank_of)(Comm *comm, int rank);
    /* Opening and closing are collective on the node. */
    CommWindow *(*window_open)(Comm *comm, size_t own_bytes);
    void *(*window_part)(CommWindow *window, int node_rank);
    void (*window_close)(CommWindow *window);
} CommTransport;

struct Comm {
    int rank, size, node_rank, node_size;
    const CommTransport *transport; /* NULL if MPI was not started */
    struct CommMpi *mpi;
};

static inline size_t comm_piece(size_t bytes) {
    return bytes < COMM_PIECE_BYTES ? bytes : COMM_PIECE_BYTES;
}

/* Starts MPI and fills in `comm`. In a build without MPI it leaves `comm` a job of one rank. */
void comm_mpi_start(Comm *comm, int *argc, char ***argv);

#endif
