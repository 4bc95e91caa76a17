#include "api/machine.h"

#include "api/gpu_assignment.h"
#include "api/threads.h"
#include "base/memory.h"
#include "comm/exchange.h"
#include "formats/text/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    PortOptions port; /* its `threads` is 0 for a fair share of the cores */
    bool on_gpu;
    char *reason; /* for the header: why this back end */
} Choice;

/* --- The back end, the GPU and the number of threads. */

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

/* Shares out the node's GPUs among the ranks that want one. With `as_asked`, -d and -ng narrow the
 * choice. Counting GPUs starts their driver, which is slow, so other ranks do not. Collective. */
static ApiGpuAssignment assign_gpus(const ApiOptions *options, Comm *comm, bool wants_one,
                                    bool as_asked) {
    const int count = wants_one ? port_gpu_count() : 0;
    const int ranks = comm_node_size(comm), rank = comm_node_rank(comm);
    int64_t width = count;
    comm_reduce_longs(comm, COMM_MAX, &width, 1);
    int64_t *own = BASE_NEW(int64_t, width);
    const bool named = as_asked && options->device >= 0;
    int left = as_asked && options->gpus_in_use ? options->gpus_in_use : count;
    for (int device = 0; device < count; device++)
        if (named ? device == options->device : device != options->skipped_gpu && left-- > 0)
            own[device] = port_gpu_id(device);
    int64_t *ids = comm_node_gather(comm, own, (size_t)width * sizeof *own);
    const ApiGpuAssignment assignment = api_gpu_assign(ids, ranks, (int)width, rank);
    free(own);
    free(ids);
    return assignment;
}

/* Why the options keep --backend auto on the CPUs, in a new string; NULL if they do not. */
static char *find_option_against_gpu(const ApiOptions *options) {
    const char *gpu = port_gpu_backend();
    if (!gpu) return base_format("no GPU back end is built in");
    if (options->threads) return base_format("-t is given; --backend %s would use a GPU", gpu);
    if (!is_auto(options->isa)) return base_format("--isa is given");
    if (!md_variant_has_backend(options->variant, gpu))
        return base_format("--kernels %s does not run on %s", options->variant->engine->name, gpu);
    return NULL;
}

/* Why the node's GPUs do not suffice for --backend auto, in a new string; NULL if they do. */
static char *find_lack_of_gpus(ApiGpuAssignment seen, int node_ranks) {
    if (seen.device < 0) return base_format("no GPU was found");
    if (seen.gpus < node_ranks)
        return base_format(
            "the node has %d ranks but %d GPU%s; use mpirun -np %d, or --backend %s to share",
            node_ranks, seen.gpus, seen.gpus == 1 ? "" : "s", seen.gpus, port_gpu_backend());
    if (!seen.shared) return NULL;
    return base_format("some ranks see only the same GPU; use --backend %s to share",
                       port_gpu_backend());
}

/* Decides from the options alone. If they leave the choice open, the reason stays NULL. */
static Status choose_backend(const ApiOptions *options, Choice *choice) {
    const bool asks_for_gpu = options->device >= 0 || options->gpus_asked > 0;
    if (!is_auto(options->backend)) {
        choice->on_gpu = port_backend_is_for_gpus(options->backend);
        choice->reason = base_format("as asked");
        if (choice->on_gpu || !asks_for_gpu) return STATUS_OK;
        return BAD_INPUT("the options ask for a GPU, but also for --backend %s", options->backend);
    }
    if (asks_for_gpu && !port_gpu_backend())
        return BAD_INPUT("the options ask for a GPU, but no GPU back end is built in");
    choice->reason =
        asks_for_gpu ? base_format("a GPU is asked for") : find_option_against_gpu(options);
    choice->on_gpu = asks_for_gpu || !choice->reason;
    return STATUS_OK;
}

/* Completes the choice of back end from the GPUs that the node's ranks see. Collective. */
static Status choose_device(const ApiOptions *options, const ApiPlace *place, Choice *choice) {
    Comm *comm = place->everyone;
    const ApiGpuAssignment seen = assign_gpus(options, comm, choice->on_gpu, false);
    if (!choice->reason) {
        choice->reason = find_lack_of_gpus(seen, comm_node_size(comm));
        choice->on_gpu = !choice->reason;
        if (choice->on_gpu)
            choice->reason = base_format("the node has a GPU for each of its ranks");
    }
    if (is_auto(options->backend))
        choice->port.backend = choice->on_gpu ? port_gpu_backend() : host_backend(options->variant);

    const ApiGpuAssignment taken = assign_gpus(options, comm, choice->on_gpu, true);
    choice->port.device = options->device >= 0 ? options->device : taken.device;
    if (!choice->on_gpu) return STATUS_OK;
    const int gpus = port_gpu_count();
    if (!gpus && options->device < 0) choice->port.device = 0;
    if (taken.gpus > 1 && place->sharers > 1 && options->device < 0 && options->skipped_gpu < 0) {
        choice->port.device = place->sharer % taken.gpus;
        choice->port.sharers = (place->sharers - choice->port.device - 1) / taken.gpus + 1;
    }
    const int device = choice->port.device;
    if (is_auto(options->backend) && device >= gpus && device < port_device_count())
        return BAD_INPUT("the options ask for a GPU, but device %d is not one that can be used; "
                         "--backend %s tries it all the same",
                         device, port_gpu_backend());
    /* Where there is no GPU at all, port_exec_create has the better explanation. */
    if (!gpus) return STATUS_OK;
    if (seen.device >= 0 && seen.gpus >= options->gpus_asked) return STATUS_OK;
    return BAD_INPUT("the options ask for %d GPU(s), and this node has %d",
                     options->gpus_asked ? options->gpus_asked : 1,
                     seen.device >= 0 ? seen.gpus : 0);
}

/* OMP_NUM_THREADS may list a number for each level of nesting. */
static Status read_thread_variable(int *threads) {
    const char *text = getenv("OMP_NUM_THREADS");
    char *copy = base_format("%.*s", text ? (int)strcspn(text, ",") : 0, text ? text : "");
    char *cursor = copy;
    const char *word = format_text_next_word(&cursor);
    int64_t value = 0;
    Status status =
        word ? format_text_long(word, "OMP_NUM_THREADS", 1, PORT_MAX_CPUS, &value) : NULL;
    free(copy);
    *threads = (int)value;
    return status;
}

static Status choose_threads(const ApiOptions *options, Choice *choice) {
    const bool single = choice->on_gpu || !strcmp(choice->port.backend, "serial");
    choice->port.threads = single ? 1 : options->threads;
    if (choice->port.threads) return STATUS_OK;
    if (options->variant->threads) return read_thread_variable(&choice->port.threads);
    choice->port.threads = 1;
    return STATUS_OK;
}

/* --- The record of the choices, for the header and the JSON report. */

static ApiGroup describe_rank(const PortExec *exec, const char *reason, const char *binding,
                              double weight) {
    ApiGroup group = {.threads = exec->threads, .weight = weight, .on_device = exec->on_device};
    snprintf(group.backend, sizeof group.backend, "%s", exec->backend);
    snprintf(group.isa, sizeof group.isa, "%s", exec->isa);
    snprintf(group.device, sizeof group.device, "%s", exec->device_name);
    snprintf(group.reason, sizeof group.reason, "%s", reason);
    snprintf(group.binding, sizeof group.binding, "%s", binding);
    return group;
}

static bool run_alike(const ApiGroup *a, const ApiGroup *b) {
    return a->threads == b->threads && a->weight == b->weight && !strcmp(a->backend, b->backend) &&
           !strcmp(a->isa, b->isa) && !strcmp(a->device, b->device);
}

/* Groups the ranks that run alike. The lowest rank that is in no group yet broadcasts its
 * description, which defines the next group. So no rank has to gather all descriptions. */
static void find_groups(ApiMachine *machine, Comm *comm, const ApiGroup *own) {
    bool placed = false;
    machine->ranks = machine->other_ranks = comm_size(comm);
    while (machine->other_ranks && machine->group_count < API_MAX_GROUPS) {
        ApiGroup *group = &machine->groups[machine->group_count++];
        int64_t first = placed ? INT64_MAX : comm_rank(comm);
        comm_reduce_longs(comm, COMM_MIN, &first, 1);
        *group = *own;
        comm_broadcast(comm, group, sizeof *group, (int)first);
        int64_t members = run_alike(group, own);
        placed = placed || members;
        comm_reduce_longs(comm, COMM_SUM, &members, 1);
        group->ranks = (int)members;
        machine->other_ranks -= group->ranks;
    }
}

static Status start(ApiMachine *machine, const ApiOptions *options, const ApiPlace *place,
                    Choice *choice) {
    Comm *comm = place->comm, *everyone = place->everyone;
    TRY(comm_agree(everyone, choose_backend(options, choice)));
    TRY(comm_agree(everyone, choose_device(options, place, choice)));
    TRY(comm_agree(everyone, choose_threads(options, choice)));

    ApiThreads threads;
    api_threads_plan(&threads, place, choice->port.threads);
    machine->device = choice->port.device;
    PortOptions port = choice->port;
    port.threads = threads.count;
    port.idle_cores = threads.idle_cores;
    port.is_crowded = threads.is_crowded;
    port.cpus = threads.pinned ? threads.cpus : NULL;
    TRY(comm_agree(comm, port_exec_create(&port, &machine->exec)));
    const MdOptions system = api_options_for_system(options);
    TRY(comm_agree(comm, md_variant_check_options(&system, machine->exec)));
    TRY(comm_channel_open(comm, machine->exec, options->halo, options->loopback));

    const ApiGroup own =
        describe_rank(machine->exec, choice->reason, threads.binding, options->weight);
    find_groups(machine, comm, &own);
    machine->halo = comm_channel_name(comm);
    machine->halo_passed_over = comm_channel_passed_over(comm);
    machine->gpu_aware = comm_is_gpu_aware(comm);
    return STATUS_OK;
}

Status api_machine_create(ApiMachine *machine, const ApiOptions *options, const ApiPlace *place) {
    *machine = (ApiMachine){0};
    Choice choice = {.port = {.backend = options->backend,
                              .isa = options->isa,
                              .sharers = place->sharers,
                              .profiles = options->profile}};
    Status status = start(machine, options, place, &choice);
    free(choice.reason);
    return status;
}

void api_machine_destroy(ApiMachine *machine) {
    port_exec_destroy(machine->exec);
}
