/* The transport over MPI, and its stand-in for a build without MPI. */
#include "comm/transport.h"

#include <stdio.h>

#ifdef COMM_HAVE_MPI

#include "base/memory.h"
#include "comm/launcher.h"
#include "comm/mpi_job.h"

#include <stdlib.h>
#include <string.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

/* Messages between two ranks arrive in the order sent, so they need no tags to tell them apart. */
enum { TAG = 0 };

static void stop(Comm *comm) {
    MPI_Comm_free(&comm->mpi->node);
    MPI_Comm_free(&comm->mpi->job);
    if (comm->mpi->finalizes) MPI_Finalize();
    free(comm->mpi->requests);
    free(comm->mpi->statuses);
    free(comm->mpi);
}

#if defined(OMPI_HAVE_MPI_EXT_CUDA) && OMPI_MAJOR_VERSION < 5
/* Before version 5, Open MPI's query tells only how the library was built. This setting tells
 * whether its CUDA support is on; conda-forge's package, for one, ships with it off. */
static bool cuda_support_is_on(void) {
    int provided = 0, index = 0, count = 0;
    int64_t value = 0; /* room for a bool or an int, as the type differs between versions */
    MPI_T_cvar_handle handle;
    if (MPI_T_init_thread(MPI_THREAD_FUNNELED, &provided) != MPI_SUCCESS) return false;
    if (MPI_T_cvar_get_index("opal_cuda_support", &index) == MPI_SUCCESS &&
        MPI_T_cvar_handle_alloc(index, NULL, &handle, &count) == MPI_SUCCESS) {
        MPI_T_cvar_read(handle, &value);
        MPI_T_cvar_handle_free(&handle);
    }
    MPI_T_finalize();
    return value != 0;
}
#endif

static bool takes_device_memory(const char *backend) {
    int cuda = 0, hip = 0;
#ifdef MPIX_GPU_SUPPORT_CUDA /* MPICH and its descendants */
    MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &cuda);
#endif
#ifdef MPIX_GPU_SUPPORT_HIP /* which Intel MPI lacks */
    MPIX_GPU_query_support(MPIX_GPU_SUPPORT_HIP, &hip);
#endif
#if defined(OMPI_HAVE_MPI_EXT_CUDA) && OMPI_MAJOR_VERSION < 5
    cuda = MPIX_Query_cuda_support() && cuda_support_is_on();
#elif defined(OMPI_HAVE_MPI_EXT_CUDA)
    cuda = MPIX_Query_cuda_support();
#endif
#ifdef OMPI_HAVE_MPI_EXT_ROCM
    hip = MPIX_Query_rocm_support();
#endif
    return (cuda && strcmp(backend, "cuda") == 0) || (hip && strcmp(backend, "hip") == 0);
}

static void barrier(Comm *comm) {
    MPI_Barrier(comm->mpi->job);
}

static void broadcast(Comm *comm, void *data, int bytes, int root) {
    MPI_Bcast(data, bytes, MPI_BYTE, root, comm->mpi->job);
}

static void reduce(Comm *comm, CommScope scope, CommOperation operation, CommNumbers numbers,
                   void *values, int count) {
    const MPI_Op operations[] = {[COMM_SUM] = MPI_SUM, [COMM_MIN] = MPI_MIN, [COMM_MAX] = MPI_MAX};
    MPI_Allreduce(MPI_IN_PLACE, values, count, numbers == COMM_DOUBLES ? MPI_DOUBLE : MPI_INT64_T,
                  operations[operation],
                  scope == COMM_SCOPE_NODE ? comm->mpi->node : comm->mpi->job);
}

static int64_t prefix_sum(Comm *comm, int64_t value) {
    int64_t sum = 0;
    MPI_Exscan(&value, &sum, 1, MPI_INT64_T, MPI_SUM, comm->mpi->job);
    return comm->rank == 0 ? 0 : sum;
}

static void transpose(Comm *comm, const int64_t *sent, int64_t *received) {
    MPI_Alltoall(sent, 1, MPI_INT64_T, received, 1, MPI_INT64_T, comm->mpi->job);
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
            comm->mpi->job, next_request(comm->mpi));
}

static void post_receive(Comm *comm, int peer, void *data, size_t bytes) {
    for (size_t done = 0; done < bytes; done += COMM_PIECE_BYTES)
        MPI_Irecv((char *)data + done, (int)comm_piece(bytes - done), MPI_BYTE, peer, TAG,
                  comm->mpi->job, next_request(comm->mpi));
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
};

void comm_mpi_attach(Comm *comm, const void *communicator) {
    comm->transport = &transport;
    comm->mpi = BASE_NEW(CommMpi, 1);
    MPI_Comm_dup(*(const MPI_Comm *)communicator, &comm->mpi->job);
    /* The caller's handler may return errors, which nothing here looks for. */
    MPI_Comm_set_errhandler(comm->mpi->job, MPI_ERRORS_ARE_FATAL);
    comm->mpi->synchronous = comm_switch_is_on("MINIMD_SYNCHRONOUS_SENDS");
    MPI_Comm_rank(comm->mpi->job, &comm->rank);
    MPI_Comm_size(comm->mpi->job, &comm->size);
    MPI_Comm_split_type(comm->mpi->job, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &comm->mpi->node);
    MPI_Comm_rank(comm->mpi->node, &comm->node_rank);
    MPI_Comm_size(comm->mpi->node, &comm->node_size);
}

/* Only the program's own start and an abort concern every process of the launch. */
static MPI_Comm all_processes(void) {
    return MPI_COMM_WORLD;
}

void comm_mpi_start(Comm *comm, int *argc, char ***argv) {
    int provided = 0;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm all = all_processes();
    comm_mpi_attach(comm, &all);
    comm->mpi->finalizes = true;
}

/* Replaces the weak definition in base/status.c. If a rank merely exits, some launchers, Slurm's
 * among them, leave the others waiting for it. */
void base_abort(int status) {
    int started = 0, stopped = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&stopped);
    if (started && !stopped) MPI_Abort(all_processes(), status);
    _Exit(status);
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

void comm_mpi_attach(Comm *comm, const void *communicator) {
    (void)comm, (void)communicator;
}

void comm_mpi_start(Comm *comm, int *argc, char ***argv) {
    (void)comm, (void)argc, (void)argv;
}

#endif
