/* scaling.py links these into the simulated program, in place of three calls that SimGrid 3.32
 * takes hours to simulate on a thousand ranks. */
#include <assert.h>
#include <mpi.h>
#include <stdint.h>
#include <stdlib.h>

/* SMPI's own sends a message between every two ranks. This one does only what minimd asks for. */
int __wrap_MPI_Exscan(const int64_t *value, int64_t *sum, int count, MPI_Datatype type,
                      MPI_Op operation, MPI_Comm comm) {
    int rank = 0, size = 0;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    int64_t *values = calloc((size_t)size, sizeof *values);
    assert(values && count == 1 && type == MPI_INT64_T && operation == MPI_SUM);
    const int status = MPI_Allgather(value, 1, type, values, 1, type, comm);
    *sum = 0;
    for (int lower = 0; lower < rank; lower++) *sum += values[lower];
    free(values);
    return status;
}

/* SMPI's own looks at every request again each time that one completes. */
int __wrap_MPI_Waitall(int count, MPI_Request *requests, MPI_Status *statuses) {
    for (int k = 0; k < count; k++) MPI_Wait(&requests[k], &statuses[k]);
    return MPI_SUCCESS;
}

/* minimd polls only to let messages move, and simulated messages move by themselves. */
int __wrap_MPI_Testall(int count, MPI_Request *requests, int *complete, MPI_Status *statuses) {
    (void)requests, (void)statuses;
    *complete = count == 0;
    return MPI_SUCCESS;
}
