/* What comm/ asks of MPI itself. Some of MPI's functions are replaced here. Ranks: 3 */
#include "check.h"
#include "comm/job.h"

#ifdef COMM_HAVE_MPI

#include <mpi.h>
#include <setjmp.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

/* The odd and the even ranks each form a job, while the caller has a message of its own waiting. */
static void test_callers_communicator(int rank, int size) {
    MPI_Comm half;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
    Comm *comm = comm_create_from(&half);
    const int members = (size + 1 - rank % 2) / 2;
    CHECK(comm_rank(comm) == rank / 2);
    CHECK_EQUAL(comm_size(comm), members);
    CHECK_EQUAL(comm_node_size(comm), members);
    CHECK_EQUAL(comm_wrapping_sum(comm, 1), members);

    MPI_Request request;
    int stray = 0, arrived = 0, *items = calloc((size_t)members, sizeof *items);
    MPI_Irecv(&stray, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &request);
    int64_t counts[] = {1, 1, 1}, received = 0;
    CHECK(members <= 3);
    free(comm_all_to_all(comm, items, counts, sizeof(int), &received));
    free(items);
    CHECK_EQUAL(received, members);
    MPI_Test(&request, &arrived, MPI_STATUS_IGNORE);
    CHECK(!arrived);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);

    comm_destroy(comm);
    int stopped = 1;
    MPI_Finalized(&stopped);
    CHECK(!stopped);
    MPI_Comm_free(&half);
}

static jmp_buf after_abort;

int MPI_Abort(MPI_Comm comm, int errorcode) {
    CHECK(comm == MPI_COMM_WORLD);
    CHECK_EQUAL(errorcode, STATUS_RUN_FAILED);
    longjmp(after_abort, 1);
}

/* If base_die exits instead, its status fails the test. */
static void test_fatal_error_aborts(void) {
    if (!setjmp(after_abort)) base_die("this error is expected");
}

#if defined(OMPI_HAVE_MPI_EXT_CUDA) && OMPI_MAJOR_VERSION < 5

/* Open MPI 4 as if it had been built with CUDA, and its support were switched on or off. */
static bool cuda_is_on;

int MPIX_Query_cuda_support(void) {
    return 1;
}

int MPI_T_cvar_read(MPI_T_cvar_handle handle, void *buf) {
    const int code = PMPI_T_cvar_read(handle, buf);
    *(bool *)buf = cuda_is_on;
    return code;
}

static void test_cuda_query(void) {
    CHECK(!comm_mpi_takes_device_memory("cuda"));
    cuda_is_on = true;
    CHECK(comm_mpi_takes_device_memory("cuda"));
    CHECK(!comm_mpi_takes_device_memory("hip"));
}

#endif

int main(int argc, char **argv) {
    int rank = 0, size = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    test_callers_communicator(rank, size);
    if (rank == size - 1) test_fatal_error_aborts();
#if defined(OMPI_HAVE_MPI_EXT_CUDA) && OMPI_MAJOR_VERSION < 5
    test_cuda_query();
#endif
    MPI_Finalize();
    return 0;
}

#else

int main(void) {
    check_skip("built without MPI");
}

#endif
