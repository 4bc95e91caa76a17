/* A library that test_account.py preloads. Through MPI's profiling interface it counts each rank's
 * messages, bytes and collectives, and leaves the counts in the file tally.RANK. The ranks whose
 * digits are in the variable DELAYED_RANKS leave each MPI_Allreduce 5 ms late, and are on a host
 * whose name needs escaping. */
#ifdef COMM_HAVE_MPI
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

static long long messages, bytes, collectives, reductions;

/* A persistent send is counted each time that it is started. */
enum { MOST_PERSISTENT = 4096 };
static struct {
    MPI_Request request;
    long long bytes; /* 0 if the slot is free */
} persistent[MOST_PERSISTENT];

static int own_rank(void) {
    int rank = 0;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

/* Call this only while MPI runs. */
static int is_delayed(void) {
    const char *ranks = getenv("DELAYED_RANKS");
    return ranks && strchr(ranks, '0' + own_rank());
}

int gethostname(char *name, size_t len) {
    struct utsname names;
    if (uname(&names)) return -1;
    snprintf(name, len, "%s", reductions && is_delayed() ? "the \"slow\" one\\" : names.nodename);
    return 0;
}

static long long bytes_of(int count, MPI_Datatype datatype) {
    int size = 0;
    PMPI_Type_size(datatype, &size);
    return (long long)count * size;
}

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request) {
    messages++;
    bytes += bytes_of(count, datatype);
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

int MPI_Send_init(const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                  MPI_Comm comm, MPI_Request *request) {
    const int code = PMPI_Send_init(buf, count, datatype, dest, tag, comm, request);
    int slot = 0;
    while (persistent[slot].bytes)
        if (++slot == MOST_PERSISTENT) abort();
    persistent[slot].request = *request;
    persistent[slot].bytes = bytes_of(count, datatype);
    return code;
}

int MPI_Request_free(MPI_Request *request) {
    for (int slot = 0; slot < MOST_PERSISTENT; slot++)
        if (persistent[slot].request == *request) persistent[slot].bytes = 0;
    return PMPI_Request_free(request);
}

int MPI_Start(MPI_Request *request) {
    for (int slot = 0; slot < MOST_PERSISTENT; slot++) {
        if (persistent[slot].request != *request || !persistent[slot].bytes) continue;
        messages++;
        bytes += persistent[slot].bytes;
    }
    return PMPI_Start(request);
}

int MPI_Startall(int count, MPI_Request array_of_requests[]) {
    for (int k = 0; k < count; k++) MPI_Start(&array_of_requests[k]);
    return MPI_SUCCESS;
}

int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm) {
    collectives++;
    reductions++;
    const int code = PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
    if (is_delayed()) nanosleep(&(const struct timespec){.tv_nsec = 5000000}, NULL);
    return code;
}

int MPI_Iallreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                   MPI_Comm comm, MPI_Request *request) {
    collectives++;
    return PMPI_Iallreduce(sendbuf, recvbuf, count, datatype, op, comm, request);
}

int MPI_Bcast(void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm) {
    collectives++;
    return PMPI_Bcast(buffer, count, datatype, root, comm);
}

int MPI_Barrier(MPI_Comm comm) {
    collectives++;
    return PMPI_Barrier(comm);
}

int MPI_Finalize(void) {
    char name[32];
    snprintf(name, sizeof name, "tally.%d", own_rank());
    FILE *file = fopen(name, "w");
    if (!file) return MPI_ERR_IO;
    fprintf(file,
            "{\"messages\": %lld, \"bytes\": %lld, \"collectives\": %lld, \"reductions\": %lld}\n",
            messages, bytes, collectives, reductions);
    fclose(file);
    reductions = 0; /* so that gethostname makes no more MPI calls */
    return PMPI_Finalize();
}
#endif
