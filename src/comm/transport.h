/* Private to this layer: what carries data between ranks. A job of one rank never uses it. */
#ifndef COMM_TRANSPORT_H
#define COMM_TRANSPORT_H

#include "comm/comm.h"

#include <stdbool.h>

typedef enum { COMM_SCOPE_JOB, COMM_SCOPE_NODE } CommScope;
typedef enum { COMM_DOUBLES, COMM_LONGS } CommNumbers;

/* The most that one call moves, since MPI counts in ints. */
enum { COMM_PIECE_BYTES = 1 << 30 };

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
} CommTransport;

struct Comm {
    int rank, size, node_rank, node_size;
    const CommTransport *transport; /* NULL for one rank without MPI */
    struct CommMpi *mpi;

    const struct CommChannel *channel;
    void *channel_state;
    struct CommExchange *under_way; /* the exchange whose round has started and not finished */
    bool gpu_aware;
};

static inline size_t comm_piece(size_t bytes) {
    return bytes < COMM_PIECE_BYTES ? bytes : COMM_PIECE_BYTES;
}

/* Both fill in `comm`: with the ranks of an MPI_Comm, or with all of the job's after starting MPI.
 * In a build without MPI they leave it a job of one rank. */
void comm_mpi_attach(Comm *comm, const void *communicator);
void comm_mpi_start(Comm *comm, int *argc, char ***argv);

#endif
