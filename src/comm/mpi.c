/* Starts and stops MPI, and asks the MPI library and the launcher about themselves. */
#include "base/memory.h"
#include "comm/channel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

/* The variables in which launchers such as mpirun and srun pass the rank and the number of ranks.
 * One launcher may run inside another, as mpirun does inside Slurm, so inner ones come first. */
static const struct {
    const char *rank, *size;
} variables[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"},
    {"PMI_RANK", "PMI_SIZE"},
    {"PMI_ID", "PMI_SIZE"},
    {"PALS_RANKID", "PALS_LOCAL_SIZE"},
    {"FLUX_TASK_RANK", "FLUX_JOB_SIZE"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
    {"PMIX_RANK", NULL},
    {"ALPS_APP_PE", NULL},
};

typedef struct {
    bool present;
    long rank, size;
} Launcher;

bool comm_switch_is_on(const char *name) {
    const char *value = getenv(name);
    return value && *value && strcmp(value, "0") != 0;
}

static long number_in(const char *name, long otherwise) {
    const char *text = name ? getenv(name) : NULL;
    return text ? strtol(text, NULL, 10) : otherwise;
}

static Launcher find_launcher(void) {
    for (int i = 0; i < BASE_LENGTH(variables); i++) {
        const long rank = number_in(variables[i].rank, -1);
        /* A batch script has a SLURM_PROCID too, but srun did not start it. */
        if (!strcmp(variables[i].rank, "SLURM_PROCID") && !getenv(variables[i].size)) continue;
        if (rank >= 0) return (Launcher){true, rank, number_in(variables[i].size, rank + 1)};
    }
    return (Launcher){comm_switch_is_on("MINIMD_FORCE_MPI"), 0, 1};
}

#ifdef COMM_HAVE_MPI

static void attach(Comm *comm, MPI_Comm communicator) {
    comm->uses_mpi = true;
    comm->synchronous = comm_switch_is_on("MINIMD_SYNCHRONOUS_SENDS");
    MPI_Comm_dup(communicator, &comm->job);
    /* The caller's error handler may return error codes, which nothing here checks. */
    MPI_Comm_set_errhandler(comm->job, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_rank(comm->job, &comm->rank);
    MPI_Comm_size(comm->job, &comm->size);
    MPI_Comm_split_type(comm->job, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &comm->node);
    MPI_Comm_rank(comm->node, &comm->node_rank);
    MPI_Comm_size(comm->node, &comm->node_size);
}

static void start(Comm *comm, int *argc, char ***argv) {
    int provided = 0;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
    attach(comm, MPI_COMM_WORLD);
    comm->finalizes = true;
}

static void stop(Comm *comm) {
    int stopped = 0; /* by a host that has not closed its simulations first */
    MPI_Finalized(&stopped);
    if (!stopped) MPI_Comm_free(&comm->node);
    if (!stopped) MPI_Comm_free(&comm->job);
    if (comm->finalizes) MPI_Finalize();
    free(comm->requests);
    free(comm->statuses);
}

/* Replaces the weak definition in base/status.c. If a rank merely exits, some launchers, Slurm's
 * among them, leave the others waiting for it. But only the main thread may call MPI_Abort. */
void base_abort(int status) {
    int started = 0, stopped = 0, is_main = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&stopped);
    if (started && !stopped) MPI_Is_thread_main(&is_main);
    if (is_main) MPI_Abort(MPI_COMM_WORLD, status);
    _Exit(status);
}

#endif

Comm *comm_create_from(const void *communicator) {
    Comm *comm = BASE_NEW(Comm, 1);
    *comm = (Comm){.size = 1, .node_size = 1, .channel = &comm_channel_messages};
    if (communicator) WITH_MPI(attach(comm, *(const MPI_Comm *)communicator));
    return comm;
}

Status comm_check_communicator(const void *communicator) {
    if (!communicator) return STATUS_OK;
#ifdef COMM_HAVE_MPI
    int started = 0, stopped = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&stopped);
    if (!started || stopped) return BAD_INPUT("a communicator is given, but MPI is not running");
    if (*(const MPI_Comm *)communicator != MPI_COMM_NULL) return STATUS_OK;
    return BAD_INPUT("the communicator is MPI_COMM_NULL");
#else
    return BAD_INPUT("a communicator is given, but this build has no MPI");
#endif
}

Comm *comm_split(Comm *comm, int part) {
    Comm *own = comm_create_from(NULL);
#ifdef COMM_HAVE_MPI
    MPI_Comm ranks;
    MPI_Comm_split(comm->job, part, comm->rank, &ranks);
    attach(own, ranks);
    MPI_Comm_free(&ranks);
#endif
    return own;
}

Status comm_create(int *argc, char ***argv, Comm **comm) {
    *comm = comm_create_from(NULL);
    const Launcher launcher = find_launcher();
    /* Starting MPI takes longer than a small run does, so a process on its own goes without. */
    if (launcher.present) WITH_MPI(start(*comm, argc, argv));
    if (launcher.size <= 1 || (*comm)->size > 1) return STATUS_OK;

    /* The ranks cannot reach each other, so each would run the whole input and write its files. */
    const char *reason = (*comm)->uses_mpi
                             ? "by a launcher that does not belong to this build's MPI"
                             : "built without MPI: run it without a launcher, or "
                               "install MPI and build it again";
    comm_destroy(*comm);
    *comm = NULL;
    /* If the others failed too, the launcher could kill rank 0 before it has printed the error. */
    if (launcher.rank > 0) exit(EXIT_SUCCESS);
    return BAD_INPUT("started as one of %ld ranks, but %s", launcher.size, reason);
}

Status comm_require_mpi(Comm *comm) {
#ifdef COMM_HAVE_MPI
    int started = 0;
    MPI_Initialized(&started);
    if (!comm->uses_mpi && started) attach(comm, MPI_COMM_SELF);
    if (!comm->uses_mpi) start(comm, NULL, NULL);
#endif
    return comm->uses_mpi ? STATUS_OK : BAD_INPUT("this build has no MPI");
}

void comm_destroy(Comm *comm) {
    if (!comm) return;
    comm_channel_close(comm);
    if (comm->uses_mpi) WITH_MPI(stop(comm));
    free(comm);
}

void comm_describe(char *text, size_t size) {
    snprintf(text, size, "none");
#ifdef COMM_HAVE_MPI
    char version[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int length = 0;
    MPI_Get_library_version(version, &length);
    for (char *tab = strchr(version, '\t'); tab; tab = strchr(tab, '\t')) *tab = ' ';
    snprintf(text, size, "%.*s", (int)strcspn(version, ",\n"), version);
#endif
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

bool comm_mpi_takes_device_memory(const char *backend) {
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
