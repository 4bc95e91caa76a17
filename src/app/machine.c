#include "app/machine.h"

#include "app/threads.h"
#include "base/memory.h"
#include "comm/exchange.h"
#include "io/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    PortOptions port; /* with 0 threads for a fair share */
    bool on_gpu;
    char *reason;
} Choice;

static bool is_auto(const char *name) {
    return !strcmp(name, "auto");
}

static const char *host_backend(const MdVariant *variant) {
    static const char *const threaded[] = {"openmp", "pthreads"};
    for (int k = 0; k < BASE_LENGTH(threaded); k++)
        if (port_backend_available(threaded[k]) && md_variant_has_backend(variant, threaded[k]))
            return threaded[k];
    return "serial";
}

static int usable_gpus(const AppOptions *options) {
    const int count = port_gpu_count();
    return count - (options->skipped_gpu >= 0 && options->skipped_gpu < count);
}

/* Why --backend auto stays on the CPUs, in a new string; NULL if it does not. Counting the GPUs
 * starts their driver, which is slow, and so comes last. */
static char *find_reason_against_gpu(const AppOptions *options, int node_ranks) {
    const char *gpu = port_gpu_backend();
    if (!gpu) return base_format("no GPU back end is built in");
    if (options->threads) return base_format("-t is given; --backend %s would use a GPU", gpu);
    if (!is_auto(options->isa)) return base_format("--isa is given");
    if (!md_variant_has_backend(options->variant, gpu))
        return base_format("--kernels %s does not run on %s", options->variant->engine->name, gpu);
    const int count = usable_gpus(options);
    if (!count) return base_format("no GPU was found");
    if (count >= node_ranks) return NULL;
    return base_format("the node has %d ranks but %d GPU%s; use mpirun -np %d, or --backend %s to "
                       "share",
                       node_ranks, count, count == 1 ? "" : "s", count, gpu);
}

static Status choose_backend(const AppOptions *options, int node_ranks, Choice *choice) {
    const bool asks_for_gpu = options->device >= 0 || options->gpus_asked > 0;
    if (!is_auto(options->backend)) {
        choice->on_gpu = !strcmp(options->backend, "cuda") || !strcmp(options->backend, "hip");
        choice->reason = base_format("as asked");
        if (choice->on_gpu || !asks_for_gpu) return STATUS_OK;
        return base_fail(STATUS_BAD_INPUT, "the options ask for a GPU, but also for --backend %s",
                         options->backend);
    }
    if (asks_for_gpu && !port_gpu_backend())
        return base_fail(STATUS_BAD_INPUT,
                         "the options ask for a GPU, but no GPU back end is built in");
    choice->reason = asks_for_gpu ? NULL : find_reason_against_gpu(options, node_ranks);
    choice->on_gpu = !choice->reason;
    choice->port.backend = choice->on_gpu ? port_gpu_backend() : host_backend(options->variant);
    if (choice->on_gpu)
        choice->reason = base_format(asks_for_gpu ? "a GPU is asked for"
                                                  : "the node has a GPU for each of its ranks");
    return STATUS_OK;
}

/* OMP_NUM_THREADS may list a number for each level of nesting. */
static Status read_thread_variable(int *threads) {
    const char *text = getenv("OMP_NUM_THREADS");
    char *copy = base_format("%.*s", text ? (int)strcspn(text, ",") : 0, text ? text : "");
    char *cursor = copy;
    const char *word = io_text_next_word(&cursor);
    int64_t value = 0;
    Status status = word ? io_text_long(word, "OMP_NUM_THREADS", 1, PORT_MAX_CPUS, &value) : NULL;
    free(copy);
    *threads = (int)value;
    return status;
}

static Status choose_threads(const AppOptions *options, Choice *choice) {
    const bool single = choice->on_gpu || !strcmp(choice->port.backend, "serial");
    choice->port.threads = single ? 1 : options->threads;
    if (choice->port.threads) return STATUS_OK;
    if (options->variant->threads) return read_thread_variable(&choice->port.threads);
    choice->port.threads = 1;
    return STATUS_OK;
}

/* This rank's number among those of its node that use a GPU. Collective. */
static int number_on_node(Comm *comm, bool on_gpu) {
    int64_t *users = BASE_NEW(int64_t, comm_node_size(comm));
    users[comm_node_rank(comm)] = on_gpu;
    comm_node_reduce_longs(comm, COMM_SUM, users, comm_node_size(comm));
    int number = 0;
    for (int rank = 0; rank < comm_node_rank(comm); rank++) number += (int)users[rank];
    free(users);
    return number;
}

/* Where there is no GPU at all, port_exec_create has the better explanation. */
static Status choose_device(const AppOptions *options, int number, Choice *choice) {
    if (!choice->on_gpu || !port_gpu_count()) return STATUS_OK;
    int count = usable_gpus(options);
    if (!count || count < options->gpus_asked)
        return base_fail(STATUS_BAD_INPUT, "the options ask for %d GPU(s), and this node has %d",
                         options->gpus_asked ? options->gpus_asked : 1, count);
    if (options->gpus_in_use && options->gpus_in_use < count) count = options->gpus_in_use;
    int device = number % count;
    if (options->skipped_gpu >= 0 && device >= options->skipped_gpu) device++;
    choice->port.device = options->device >= 0 ? options->device : device;
    return STATUS_OK;
}

static AppGroup describe_rank(const PortExec *exec, const char *reason, const char *binding,
                              double weight) {
    AppGroup group = {.threads = exec->threads, .weight = weight, .on_device = exec->on_device};
    snprintf(group.backend, sizeof group.backend, "%s", exec->backend);
    snprintf(group.isa, sizeof group.isa, "%s", exec->isa);
    snprintf(group.device, sizeof group.device, "%s", exec->device_name);
    snprintf(group.reason, sizeof group.reason, "%s", reason);
    snprintf(group.binding, sizeof group.binding, "%s", binding);
    return group;
}

static bool run_alike(const AppGroup *a, const AppGroup *b) {
    return a->threads == b->threads && a->weight == b->weight && !strcmp(a->backend, b->backend) &&
           !strcmp(a->isa, b->isa) && !strcmp(a->device, b->device);
}

/* The first rank that is in no group yet founds the next, so no rank gathers all descriptions. */
static void find_groups(AppMachine *machine, Comm *comm, const AppGroup *own) {
    bool placed = false;
    machine->ranks = machine->other_ranks = comm_size(comm);
    while (machine->other_ranks && machine->group_count < APP_MAX_GROUPS) {
        AppGroup *group = &machine->groups[machine->group_count++];
        int64_t founder = placed ? INT64_MAX : comm_rank(comm);
        comm_reduce_longs(comm, COMM_MIN, &founder, 1);
        *group = *own;
        comm_broadcast(comm, group, sizeof *group, (int)founder);
        int64_t members = run_alike(group, own);
        placed = placed || members;
        comm_reduce_longs(comm, COMM_SUM, &members, 1);
        group->ranks = (int)members;
        machine->other_ranks -= group->ranks;
    }
}

static Status start(AppMachine *machine, const AppOptions *options, Comm *comm, Choice *choice) {
    TRY(comm_agree(comm, choose_backend(options, comm_node_size(comm), choice)));
    TRY(comm_agree(comm, choose_threads(options, choice)));
    TRY(comm_agree(comm, choose_device(options, number_on_node(comm, choice->on_gpu), choice)));

    AppThreads threads;
    app_threads_plan(&threads, comm, choice->port.threads);
    PortOptions port = choice->port;
    port.threads = threads.count;
    port.cpus = threads.pinned ? threads.cpus : NULL;
    TRY(comm_agree(comm, port_exec_create(&port, &machine->exec)));
    const MdOptions system = app_options_for_system(options);
    TRY(comm_agree(comm, md_variant_check_options(&system, machine->exec)));
    TRY(comm_channel_open(comm, machine->exec, options->halo));

    const AppGroup own =
        describe_rank(machine->exec, choice->reason, threads.binding, options->weight);
    find_groups(machine, comm, &own);
    machine->halo = comm_channel_name(comm);
    machine->gpu_aware = comm_is_gpu_aware(comm);
    return STATUS_OK;
}

Status app_machine_create(AppMachine *machine, const AppOptions *options, Comm *comm) {
    *machine = (AppMachine){0};
    Choice choice = {.port = {.backend = options->backend, .isa = options->isa}};
    Status status = start(machine, options, comm, &choice);
    free(choice.reason);
    return status;
}

void app_machine_destroy(AppMachine *machine) {
    port_exec_destroy(machine->exec);
}
