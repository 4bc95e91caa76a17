/* A library that test_communication.py preloads. Through MPI's profiling interface it counts the
 * bytes that each rank sends, and leaves the count in the file sent.RANK. */
#ifdef COMM_HAVE_MPI
#include <mpi.h>
#include <stdio.h>

static long long bytes_sent;

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request) {
    int size = 0;
    PMPI_Type_size(datatype, &size);
    bytes_sent += (long long)count * size;
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

int MPI_Finalize(void) {
    int rank = 0;
    char name[32];
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    snprintf(name, sizeof name, "sent.%d", rank);
    FILE *file = fopen(name, "w");
    if (!file) return MPI_ERR_IO;
    fprintf(file, "%lld\n", bytes_sent);
    fclose(file);
    return PMPI_Finalize();
}
#endif
