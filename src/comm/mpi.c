/* The transport over MPI: the only file that knows whether the build has MPI. */
#include "comm/transport.h"

#include <stdio.h>

#ifdef COMM_HAVE_MPI

#include "base/memory.h"
#include "comm/launcher.h"

#include <mpi.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

/* Messages between two ranks arrive in the order sent, so they need no tags to tell them apart. */
enum { TAG = 0 };

typedef struct CommMpi {
    MPI_Comm node;
    bool synchronous; /* no send completes before its receive has begun */
    MPI_Request *requests;
    MPI_Status *statuses;
    int pending, capacity;
} CommMpi;

static void stop(Comm *comm) {
    MPI_Comm_free(&comm->mpi->node);
    MPI_Finalize();
    free(comm->mpi->requests);
    free(comm->mpi->statuses);
    free(comm->mpi);
}

static bool takes_device_memory(const char *backend) {
    bool cuda = false, hip = false;
#if defined(MPIX_GPU_SUPPORT_CUDA) /* MPICH and its descendants */
    int answer = 0;
    cuda = MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &answer) == MPI_SUCCESS && answer;
    hip = MPIX_GPU_query_support(MPIX_GPU_SUPPORT_HIP, &answer) == MPI_SUCCESS && answer;
#endif
#ifdef OMPI_HAVE_MPI_EXT_CUDA
    cuda = MPIX_Query_cuda_support();
#endif
#ifdef OMPI_HAVE_MPI_EXT_ROCM
    hip = MPIX_Query_rocm_support();
#endif
    return (cuda && strcmp(backend, "cuda") == 0) || (hip && strcmp(backend, "hip") == 0);
}

static void barrier(Comm *comm) {
    (void)comm;
    MPI_Barrier(MPI_COMM_WORLD);
}

static void broadcast(Comm *comm, void *data, int bytes, int root) {
    (void)comm;
    MPI_Bcast(data, bytes, MPI_BYTE, root, MPI_COMM_WORLD);
}

static void reduce(Comm *comm, CommScope scope, CommOperation operation, CommNumbers numbers,
                   void *values, int count) {
    const MPI_Op operations[] = {[COMM_SUM] = MPI_SUM, [COMM_MIN] = MPI_MIN, [COMM_MAX] = MPI_MAX};
    MPI_Allreduce(MPI_IN_PLACE, values, count, numbers == COMM_DOUBLES ? MPI_DOUBLE : MPI_INT64_T,
                  operations[operation],
                  scope == COMM_SCOPE_NODE ? comm->mpi->node : MPI_COMM_WORLD);
}

static int64_t prefix_sum(Comm *comm, int64_t value) {
    int64_t sum = 0;
    MPI_Exscan(&value, &sum, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    return comm->rank == 0 ? 0 : sum;
}

static void transpose(Comm *comm, const int64_t *sent, int64_t *received) {
    (void)comm;
    MPI_Alltoall(sent, 1, MPI_INT64_T, received, 1, MPI_INT64_T, MPI_COMM_WORLD);
}

static MPI_Request *next_request(CommMpi *mpi) {
    if (mpi->pending == mpi->capacity) {
        mpi->capacity = 2 * mpi->capacity + 64;
        mpi->requests = base_reallocate(mpi->requests, (size_t)mpi->capacity, sizeof(MPI_Request));
        mpi->statuses = base_reallocate(mpi->statuses, (size_t)mpi->capacity, sizeof(MPI_Status));
    }
    return &mpi->requests[mpi->pending++];
}

static void post_send(Comm *comm, int peer, const void *data, size_t bytes) {
    for (size_t done = 0; done < bytes; done += COMM_PIECE_BYTES)
        (comm->mpi->synchronous ? MPI_Issend : MPI_Isend)(
            (const char *)data + done, (int)comm_piece(bytes - done), MPI_BYTE, peer, TAG,
            MPI_COMM_WORLD, next_request(comm->mpi));
}

static void post_receive(Comm *comm, int peer, void *data, size_t bytes) {
    for (size_t done = 0; done < bytes; done += COMM_PIECE_BYTES)
        MPI_Irecv((char *)data + done, (int)comm_piece(bytes - done), MPI_BYTE, peer, TAG,
                  MPI_COMM_WORLD, next_request(comm->mpi));
}

static void poll_messages(Comm *comm) {
    int complete = 0;
    MPI_Testall(comm->mpi->pending, comm->mpi->requests, &complete, comm->mpi->statuses);
    if (complete) comm->mpi->pending = 0;
}

static void wait_for_messages(Comm *comm) {
    if (comm->mpi->pending)
        MPI_Waitall(comm->mpi->pending, comm->mpi->requests, comm->mpi->statuses);
    comm->mpi->pending = 0;
}

static void idle(Comm *comm) {
    (void)comm;
    int found = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, TAG, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    sched_yield();
}

static int node_rank_of(Comm *comm, int rank) {
    MPI_Group job, node;
    int node_rank = MPI_UNDEFINED;
    MPI_Comm_group(MPI_COMM_WORLD, &job);
    MPI_Comm_group(comm->mpi->node, &node);
    MPI_Group_translate_ranks(job, 1, &rank, node, &node_rank);
    MPI_Group_free(&job);
    MPI_Group_free(&node);
    return node_rank == MPI_UNDEFINED ? -1 : node_rank;
}

struct CommWindow {
    MPI_Win window;
};

static CommWindow *window_open(Comm *comm, size_t own_bytes) {
    CommWindow *shared = BASE_NEW(CommWindow, 1);
    void *own = NULL;
    MPI_Win_allocate_shared((MPI_Aint)own_bytes, 1, MPI_INFO_NULL, comm->mpi->node, &own,
                            &shared->window);
    return shared;
}

static void *window_part(CommWindow *shared, int node_rank) {
    MPI_Aint bytes = 0;
    int unit = 0;
    void *part = NULL;
    MPI_Win_shared_query(shared->window, node_rank, &bytes, &unit, &part);
    return part;
}

static void window_close(CommWindow *shared) {
    MPI_Win_free(&shared->window);
    free(shared);
}

static const CommTransport transport = {
    .stop = stop,
    .takes_device_memory = takes_device_memory,
    .barrier = barrier,
    .broadcast = broadcast,
    .reduce = reduce,
    .prefix_sum = prefix_sum,
    .transpose = transpose,
    .send = post_send,
    .receive = post_receive,
    .poll = poll_messages,
    .wait = wait_for_messages,
    .idle = idle,
    .node_rank_of = node_rank_of,
    .window_open = window_open,
    .window_part = window_part,
    .window_close = window_close,
};

void comm_mpi_start(Comm *comm, int *argc, char ***argv) {
    int provided = 0;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
    comm->transport = &transport;
    comm->mpi = BASE_NEW(CommMpi, 1);
    comm->mpi->synchronous = comm_switch_is_on("MINIMD_SYNCHRONOUS_SENDS");
    MPI_Comm_rank(MPI_COMM_WORLD, &comm->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &comm->size);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &comm->mpi->node);
    MPI_Comm_rank(comm->mpi->node, &comm->node_rank);
    MPI_Comm_size(comm->mpi->node, &comm->node_size);
}

void comm_describe(char *text, size_t size) {
    char version[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int length = 0;
    MPI_Get_library_version(version, &length);
    for (char *tab = strchr(version, '\t'); tab; tab = strchr(tab, '\t')) *tab = ' ';
    snprintf(text, size, "%.*s", (int)strcspn(version, ",\n"), version);
}

#else

void comm_describe(char *text, size_t size) {
    snprintf(text, size, "none");
}

void comm_mpi_start(Comm *comm, int *argc, char ***argv) {
    (void)comm, (void)argc, (void)argv;
}

#endif
