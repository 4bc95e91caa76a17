/* The collectives and the point-to-point messages. A job of one rank makes no MPI call here. */
#include "base/memory.h"
#include "comm/job.h"

#include <stdlib.h>
#include <string.h>

/* MPI counts in ints, so more than PIECE_BYTES go in several calls. Messages between two ranks
 * arrive in the order in which they were sent, so one tag serves them all. */
enum { PIECE_BYTES = 1 << 30, TAG = 0 };

#ifdef COMM_HAVE_MPI

static int piece(size_t bytes_left) {
    return bytes_left < PIECE_BYTES ? (int)bytes_left : PIECE_BYTES;
}

static void reduce(Comm *comm, CommOperation operation, MPI_Datatype type, void *values,
                   int count) {
    const MPI_Op operations[] = {[COMM_SUM] = MPI_SUM, [COMM_MIN] = MPI_MIN, [COMM_MAX] = MPI_MAX};
    MPI_Allreduce(MPI_IN_PLACE, values, count, type, operations[operation], comm->job);
}

static MPI_Request *next_request(Comm *comm) {
    if (comm->pending == comm->capacity) {
        comm->capacity = 2 * comm->capacity + 64;
        comm->requests =
            base_reallocate(comm->requests, (size_t)comm->capacity, sizeof(MPI_Request));
        comm->statuses =
            base_reallocate(comm->statuses, (size_t)comm->capacity, sizeof(MPI_Status));
    }
    return &comm->requests[comm->pending++];
}

#endif

void comm_send(Comm *comm, int peer, const void *data, size_t bytes) {
    comm_count_message(comm, bytes);
    for (size_t done = 0; done < bytes; done += PIECE_BYTES)
        WITH_MPI((comm->synchronous ? MPI_Issend : MPI_Isend)((const char *)data + done,
                                                              piece(bytes - done), MPI_BYTE, peer,
                                                              TAG, comm->job, next_request(comm)));
}

void comm_receive(Comm *comm, int peer, void *data, size_t bytes) {
    for (size_t done = 0; done < bytes; done += PIECE_BYTES)
        WITH_MPI(MPI_Irecv((char *)data + done, piece(bytes - done), MPI_BYTE, peer, TAG, comm->job,
                           next_request(comm)));
}

void comm_poll(Comm *comm) {
    int complete = 0;
    WITH_MPI(MPI_Testall(comm->pending, comm->requests, &complete, comm->statuses));
    if (complete) comm->pending = 0;
}

void comm_wait(Comm *comm) {
    if (comm->pending)
        WAITING(comm, WITH_MPI(MPI_Waitall(comm->pending, comm->requests, comm->statuses)));
    comm->pending = 0;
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
    if (comm->size > 1) COLLECTIVE(comm, MPI_Barrier(comm->job));
}

void comm_broadcast(Comm *comm, void *data, size_t bytes, int root) {
    if (comm->size == 1) return;
    for (size_t done = 0; done < bytes; done += PIECE_BYTES)
        COLLECTIVE(comm,
                   MPI_Bcast((char *)data + done, piece(bytes - done), MPI_BYTE, root, comm->job));
}

void comm_reduce_doubles(Comm *comm, CommOperation operation, double *values, int count) {
    if (comm->size > 1) COLLECTIVE(comm, reduce(comm, operation, MPI_DOUBLE, values, count));
}

void comm_reduce_longs(Comm *comm, CommOperation operation, int64_t *values, int count) {
    if (comm->size > 1) COLLECTIVE(comm, reduce(comm, operation, MPI_INT64_T, values, count));
}

/* The sum goes up a binomial tree to the first rank, and back down. A communicator for each such
 * group would cost more to make than the sum does. */
void comm_sum_among(Comm *comm, int first, int ranks, int64_t *values, int count) {
    const size_t bytes = (size_t)count * sizeof *values;
    const int place = comm->rank - first;
    int64_t *theirs = BASE_NEW(int64_t, count);
    int apart = 1;
    comm_finish_round(comm);
    for (; apart < ranks && !(place & apart); apart *= 2) {
        if (place + apart >= ranks) continue;
        comm_receive(comm, comm->rank + apart, theirs, bytes);
        comm_wait(comm);
        for (int k = 0; k < count; k++) values[k] += theirs[k];
    }
    if (place > 0) {
        comm_send(comm, comm->rank - apart, values, bytes);
        comm_receive(comm, comm->rank - apart, theirs, bytes);
        comm_wait(comm);
        memcpy(values, theirs, bytes);
    }
    while (apart /= 2)
        if (place + apart < ranks) comm_send(comm, comm->rank + apart, values, bytes);
    comm_wait(comm);
    free(theirs);
}

void *comm_node_gather(Comm *comm, const void *own, size_t bytes) {
    char *all = BASE_NEW(char, (size_t)comm->node_size *bytes);
    memcpy(all + (size_t)comm->node_rank * bytes, own, bytes);
    if (comm->node_size > 1)
        COLLECTIVE(comm,
                   MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, all, (int)bytes, MPI_BYTE, comm->node));
    return all;
}

/* The two halves are summed separately, so that no signed sum overflows. */
uint64_t comm_wrapping_sum(Comm *comm, uint64_t value) {
    int64_t halves[2] = {(int64_t)(value & UINT32_MAX), (int64_t)(value >> 32)};
    comm_reduce_longs(comm, COMM_SUM, halves, 2);
    return (uint64_t)halves[0] + ((uint64_t)halves[1] << 32);
}

int64_t comm_prefix_sum(Comm *comm, int64_t value) {
    int64_t sum = 0;
    if (comm->size > 1)
        COLLECTIVE(comm, MPI_Exscan(&value, &sum, 1, MPI_INT64_T, MPI_SUM, comm->job));
    return comm->rank == 0 ? 0 : sum; /* MPI leaves the first rank's sum undefined */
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
