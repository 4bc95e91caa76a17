#include "api/about.h"

#include "base/memory.h"
#include "build_info.h"
#include "portability/topology.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

static const struct {
    const char *key, *label, *value;
} build[] = {{"version", NULL, MINIMD_VERSION},
             {"commit", NULL, MINIMD_COMMIT},
             {"compiler", "Compiler", MINIMD_COMPILER},
             {"flags", "Flags", MINIMD_FLAGS},
             {"gpu_flags", "GPU flags", MINIMD_GPU_FLAGS},
             {"gpu_arch", "GPU architectures", MINIMD_GPU_ARCH},
             {"targets", "Targets", MINIMD_TARGETS}};

const char *api_about_version(void) {
    return MINIMD_VERSION;
}

const char *api_about_program(void) {
    return "minimd " MINIMD_VERSION " (" MINIMD_COMMIT ")";
}

void api_about_print_version(FILE *stream) {
    char mpi[256];
    comm_describe(mpi, sizeof mpi);
    fprintf(stream, "%s\n", api_about_program());
    for (int k = 0; k < BASE_LENGTH(build); k++)
        if (build[k].label && build[k].value[0])
            fprintf(stream, "  %s: %s\n", build[k].label, build[k].value);
    fprintf(stream, "  MPI: %s\n", mpi);
}

void api_about_write_build(FormatDocument *json) {
    char mpi[256];
    comm_describe(mpi, sizeof mpi);
    format_document_open(json, "build", FORMAT_DOCUMENT_MAP);
    for (int k = 0; k < BASE_LENGTH(build); k++)
        format_document_text(json, build[k].key, build[k].value);
    format_document_text(json, "mpi", mpi);
    format_document_close(json);
}

/* `names` are separated by bars. */
static void print_available(FILE *stream, const char *label, const char *names,
                            bool (*available)(const char *)) {
    char *copy = base_format("%s", names), *rest = copy;
    fputs(label, stream);
    for (const char *name; (name = strsep(&rest, "|"));)
        if (available(name)) fprintf(stream, " %s", name);
    fputc('\n', stream);
    free(copy);
}

static void print_gpus(FILE *stream) {
    const int gpus = port_gpu_count(), devices = port_device_count();
    if (!port_gpu_backend())
        fputs("GPUs: no GPU back end is built in\n", stream);
    else if (!gpus)
        fprintf(stream, "GPUs: none found by %s\n", port_gpu_backend());
    for (int device = 0; device < devices; device++) {
        char text[512];
        port_gpu_describe(device, text, sizeof text);
        fprintf(stream, "%s %d: %s\n", device < gpus ? "GPU" : "Device", device, text);
    }
}

Status api_about_print_devices(FILE *stream) {
    PortTopology topology;
    port_topology_find(&topology);
    PortExec *host = NULL;
    TRY(port_exec_create(&(const PortOptions){.backend = "serial", .threads = 1}, &host));
    fprintf(stream, "CPU: %s, %d core(s) and %d hardware thread(s) to use\n", host->device_name,
            topology.core_count, topology.cpu_count);
    port_exec_destroy(host);
    print_available(stream, "Instruction sets:", PORT_ISAS, port_isa_available);
    print_available(stream, "Back ends:", PORT_BACKENDS, port_backend_available);
    print_gpus(stream);
    return STATUS_OK;
}

static void add_group(char **text, const char *prefix, const ApiGroup *group) {
    base_append(text, "%sRanks x threads: %d x %d\n", prefix, group->ranks, group->threads);
    base_append(text, "%sBack end: %s (%s)\n", prefix, group->backend, group->reason);
    base_append(text, "%sDevice: %s\n", prefix, group->device);
    base_append(text, "%sInstruction set: %s\n", prefix, group->isa);
    if (!group->on_device) base_append(text, "%sBinding: %s\n", prefix, group->binding);
    if (group->weight > 0) base_append(text, "%sWeight: %g\n", prefix, group->weight);
}

static void add_channel(char **text, const char *prefix, const ApiMachine *machine, bool loopback) {
    base_append(text, "%sHalo channel: %s%s\n", prefix, machine->halo,
                loopback ? ", with loopback" : "");
    if (machine->halo_passed_over)
        base_append(text, "%sPassed over: %s\n", prefix, machine->halo_passed_over);
    bool on_device = false;
    for (int k = 0; k < machine->group_count; k++) on_device |= machine->groups[k].on_device;
    if (on_device && (machine->ranks > 1 || loopback) && !strcmp(machine->halo, "messages"))
        base_append(text, "%sHalos: %s\n", prefix,
                    machine->gpu_aware ? "straight from device memory, as MPI is GPU-aware"
                                       : "through pinned host memory, as MPI is not GPU-aware");
}

static void add_inert(char **text, const char *prefix, const ApiInertOptions *inert) {
    if (!inert->words[0]) return;
    base_append(text, "%sOptions without effect:", prefix);
    for (const char *const *word = inert->words; *word; word++) base_append(text, " %s", *word);
    base_append(text, "\n");
    if (inert->has_list_kind)
        base_append(text,
                    "%sThese kernels have one kind of list; to compare half lists with full ones, "
                    "add --kernels portable\n",
                    prefix);
}

char *api_about_header(const ApiMachine *machine, const ApiOptions *options,
                       const ApiInertOptions *inert, const char *prefix) {
    char *text = NULL;
    for (int k = 0; k < machine->group_count; k++) add_group(&text, prefix, &machine->groups[k]);
    if (machine->other_ranks)
        base_append(&text, "%sRanks of other kinds: %d\n", prefix, machine->other_ranks);
    add_channel(&text, prefix, machine, options->loopback);

    const MdOptions system = api_options_for_system(options);
    base_append(&text, "%sPrecision: %s%s\n", prefix, options->precision,
                options->reproducible ? ", reproducible" : "");
    if (sizeof(MdPosition) != 8 || sizeof(MdVelocity) != 8 || sizeof(MdForce) != 8)
        base_append(&text, "%sBytes of a position, velocity and force component: %zu, %zu, %zu\n",
                    prefix, sizeof(MdPosition), sizeof(MdVelocity), sizeof(MdForce));
    base_append(&text, "%sKernels: %s; lists: %s\n", prefix, system.engine->name,
                md_variant_describe_lists(&system));
    add_inert(&text, prefix, inert);
    return text;
}

static void write_group(FormatDocument *json, const ApiGroup *group) {
    format_document_open(json, NULL, FORMAT_DOCUMENT_MAP);
    format_document_integer(json, "ranks", group->ranks);
    format_document_integer(json, "threads", group->threads);
    format_document_text(json, "backend", group->backend);
    format_document_text(json, "isa", group->isa);
    format_document_text(json, "device", group->device);
    format_document_number(json, "weight", group->weight);
    format_document_close(json);
}

void api_about_write_machine(FormatDocument *json, const ApiMachine *machine) {
    struct utsname names = {0};
    uname(&names);
    char *system = base_format("%s %s %s", names.sysname, names.release, names.machine);
    format_document_open(json, "machine", FORMAT_DOCUMENT_MAP);
    format_document_text(json, "host", names.nodename);
    format_document_text(json, "system", system);
    format_document_text(json, "device", machine->exec->device_name);
    format_document_flag(json, "gpu_aware_mpi", machine->gpu_aware);
    format_document_open(json, "groups", FORMAT_DOCUMENT_LIST);
    for (int k = 0; k < machine->group_count; k++) write_group(json, &machine->groups[k]);
    format_document_close(json);
    format_document_close(json);
    free(system);
}
