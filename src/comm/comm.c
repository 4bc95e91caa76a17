#include "comm/comm.h"

#include "base/memory.h"
#include "comm/channel.h"
#include "comm/launcher.h"

#include <stdlib.h>
#include <string.h>

/* Left alone, each rank would run the whole input and write the same files. */
static Status refuse_copies(const Comm *comm, CommLauncher launcher) {
    return base_fail(STATUS_BAD_INPUT, "started as one of %ld ranks, but %s", launcher.size,
                     comm->transport ? "by a launcher that does not belong to this build's MPI"
                                     : "built without MPI: run it without a launcher, or install "
                                       "MPI and build it again");
}

Comm *comm_create_from(const void *communicator) {
    Comm *comm = BASE_NEW(Comm, 1);
    *comm = (Comm){.size = 1, .node_size = 1, .channel = &comm_channel_messages};
    if (communicator) comm_mpi_attach(comm, communicator);
    return comm;
}

Status comm_create(int *argc, char ***argv, Comm **comm) {
    Comm *created = comm_create_from(NULL);
    const CommLauncher launcher = comm_launcher_find();
    /* Starting MPI takes longer than a small run does. */
    if (launcher.present) comm_mpi_start(created, argc, argv);
    if (launcher.size > 1 && created->size == 1) {
        Status status = refuse_copies(created, launcher);
        comm_destroy(created);
        if (launcher.rank == 0) return status;
        /* A failure here would have the launcher kill the first rank before it has said why. */
        base_status_destroy(status);
        exit(EXIT_SUCCESS);
    }
    *comm = created;
    return STATUS_OK;
}

void comm_destroy(Comm *comm) {
    if (!comm) return;
    comm_channel_close(comm);
    if (comm->transport) comm->transport->stop(comm);
    free(comm);
}

int comm_rank(const Comm *comm) {
    return comm->rank;
}

int comm_size(const Comm *comm) {
    return comm->size;
}

int comm_node_rank(const Comm *comm) {
    return comm->node_rank;
}

int comm_node_size(const Comm *comm) {
    return comm->node_size;
}

void comm_barrier(Comm *comm) {
    if (comm->size > 1) comm->transport->barrier(comm);
}

void comm_broadcast(Comm *comm, void *data, size_t bytes, int root) {
    if (comm->size == 1) return;
    for (size_t done = 0; done < bytes; done += COMM_PIECE_BYTES)
        comm->transport->broadcast(comm, (char *)data + done, (int)comm_piece(bytes - done), root);
}

void comm_reduce_doubles(Comm *comm, CommOperation operation, double *values, int count) {
    if (comm->size > 1)
        comm->transport->reduce(comm, COMM_SCOPE_JOB, operation, COMM_DOUBLES, values, count);
}

void comm_reduce_longs(Comm *comm, CommOperation operation, int64_t *values, int count) {
    if (comm->size > 1)
        comm->transport->reduce(comm, COMM_SCOPE_JOB, operation, COMM_LONGS, values, count);
}

void comm_node_reduce_longs(Comm *comm, CommOperation operation, int64_t *values, int count) {
    if (comm->node_size > 1)
        comm->transport->reduce(comm, COMM_SCOPE_NODE, operation, COMM_LONGS, values, count);
}

/* In halves, so that no signed sum overflows. */
uint64_t comm_wrapping_sum(Comm *comm, uint64_t value) {
    int64_t halves[2] = {(int64_t)(value & UINT32_MAX), (int64_t)(value >> 32)};
    comm_reduce_longs(comm, COMM_SUM, halves, 2);
    return (uint64_t)halves[0] + ((uint64_t)halves[1] << 32);
}

int64_t comm_prefix_sum(Comm *comm, int64_t value) {
    return comm->size > 1 ? comm->transport->prefix_sum(comm, value) : 0;
}

static void swap_items(Comm *comm, const char *from, const int64_t *sent, char *to,
                       const int64_t *received, size_t item_bytes) {
    for (int rank = 0; rank < comm->size; rank++) {
        const size_t out = (size_t)sent[rank] * item_bytes;
        const size_t in = (size_t)received[rank] * item_bytes;
        if (rank != comm->rank) {
            comm->transport->receive(comm, rank, to, in);
            comm->transport->send(comm, rank, from, out);
        } else if (out) {
            memcpy(to, from, out);
        }
        if (out) from += out;
        to += in;
    }
    if (comm->size > 1) comm->transport->wait(comm);
}

void *comm_all_to_all(Comm *comm, const void *items, const int64_t *counts, size_t item_bytes,
                      int64_t *received) {
    int64_t *incoming = BASE_NEW(int64_t, comm->size);
    incoming[0] = counts[0];
    if (comm->size > 1) comm->transport->transpose(comm, counts, incoming);
    *received = 0;
    for (int rank = 0; rank < comm->size; rank++) *received += incoming[rank];
    void *result = base_reallocate(NULL, (size_t)*received, item_bytes);
    swap_items(comm, items, counts, result, incoming, item_bytes);
    free(incoming);
    return result;
}

Status comm_agree(Comm *comm, Status status) {
    if (comm->size == 1) return status;
    int64_t first = status ? comm->rank : comm->size;
    comm_reduce_longs(comm, COMM_MIN, &first, 1);
    if (first == comm->size) return status;

    const bool ours = status && first == comm->rank;
    int64_t header[2] = {ours ? status->code : 0, ours ? (int64_t)strlen(status->message) : 0};
    comm_broadcast(comm, header, sizeof header, (int)first);
    char *message = BASE_NEW(char, header[1] + 1);
    if (ours) memcpy(message, status->message, (size_t)header[1]);
    comm_broadcast(comm, message, (size_t)header[1], (int)first);
    base_status_destroy(status);
    status = base_fail((StatusCode)header[0], "%s", message);
    free(message);
    return status;
}
