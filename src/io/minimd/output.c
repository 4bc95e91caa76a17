#include "io/minimd/output.h"

#include "base/memory.h"
#include "io/report.h"
#include "io/thermo.h"
#include "md/variants/variants.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define LINE IO_MINIMD_HEADER_PREFIX

enum { STEP, TEMPERATURE, ENERGY, PRESSURE, SECONDS, COLUMNS };

/* In metal units miniMD prints eV times this, and its regression script compares that column. */
static const double metal_energy_scale = 2 * 524287.985533;

static double density_of(const MdSystem *system) {
    return (double)system->atoms.total / md_box_volume(&system->domain.box);
}

static bool has_half_lists(const MdSystem *system) {
    return strstr(md_variant_describe_lists(&system->options), "half") != NULL;
}

static bool has_ghost_newton(const MdSystem *system) {
    return strstr(md_variant_describe_lists(&system->options), "newton on") != NULL;
}

static void print_system(IoLog *log, const MdSystem *system, const IoMinimdInput *input) {
    const MdBox *box = &system->domain.box;
    const int no_cells[3] = {0}, *cells = input->data_file ? no_cells : input->cells;
    io_log_printf(log, LINE "Datafile: %s\n", input->data_file ? input->data_file : "None");
    io_log_printf(log, LINE "ForceStyle: %s\n", input->eam ? "EAM" : "LJ");
    if (!input->eam)
        io_log_printf(log, LINE "Force Parameters: %g %g\n", input->epsilon, input->sigma);
    io_log_printf(log, LINE "Units: %s\n", input->metal ? "METAL" : "LJ");
    if (input->metal)
        io_log_printf(log, LINE "U column: eV for each atom, times %.6f as in miniMD\n",
                      metal_energy_scale);
    io_log_printf(log, LINE "Atoms: %" PRId64 "\n", system->atoms.total);
    io_log_printf(log, LINE "Atom types: %d\n", system->type_count);
    io_log_printf(log, LINE "System size: %2.2f %2.2f %2.2f (unit cells: %i %i %i)\n",
                  md_box_length(box, 0), md_box_length(box, 1), md_box_length(box, 2), cells[0],
                  cells[1], cells[2]);
    io_log_printf(log, LINE "Density: %f\n", density_of(system));
}

static void print_method(IoLog *log, const MdSystem *system, const IoMinimdInput *input) {
    io_log_printf(log, LINE "Force cutoff: %f\n", input->cutoff);
    io_log_printf(log, LINE "Neigh cutoff: %f\n", input->cutoff + input->skin);
    io_log_printf(log, LINE "Half neighborlists: %d\n", has_half_lists(system));
    io_log_printf(log, LINE "Neighbor frequency: %d\n", input->rebuild_every);
    io_log_printf(log, LINE "Timestep size: %f\n", input->timestep);
    io_log_printf(log, LINE "Thermo frequency: %" PRId64 "\n", input->thermo_every);
    io_log_printf(log, LINE "Ghost Newton: %d\n", has_ghost_newton(system));
    io_log_printf(log, LINE "Size of float: %zu\n", sizeof(MdPosition));
}

void io_minimd_print_header(IoSession *session, const IoMinimdJob *job,
                            const IoMinimdInput *input) {
    IoLog *log = session->log;
    const MdSystem *system = session->system;
    const int *grid = system->domain.grid;
    io_log_printf(log, "# %s output ...\n# Systemparameters:\n%s", job->program, job->machine);
    io_log_printf(log, LINE "MPI processes: %d\n", comm_size(system->comm));
    io_log_printf(log, LINE "OpenMP threads: %d\n", system->exec->threads);
    io_log_printf(log, LINE "Rank grid: %d %d %d\n", grid[0], grid[1], grid[2]);
    io_log_printf(log, LINE "Inputfile: %s\n", job->name);
    print_system(log, system, input);
    print_method(log, system, input);
    io_log_printf(log, "\n# Starting dynamics ...\n");
}

void io_minimd_set_thermo(IoSession *session, const IoMinimdInput *input) {
    static const char *const names[COLUMNS] = {"step", "temp", "pe", "press", "cpu"};
    static const char *const formats[COLUMNS] = {"%i", "%e", "%e", "%e", "%6.3f"};
    IoThermo *thermo = session->thermo;
    io_thermo_set_columns(thermo, names, COLUMNS);
    for (int k = 0; k < COLUMNS; k++) thermo->columns[k].format = base_format("%s", formats[k]);
    if (input->metal) thermo->columns[ENERGY].scale = metal_energy_scale;
    thermo->header = "# Timestep T U P Time";
    thermo->norm = IO_NORM_YES;
    thermo->schedule.every = input->thermo_every;
}

static void write_machine(IoDocument *yaml, const MdSystem *system, const IoMinimdJob *job) {
    io_document_text(yaml, "variant", job->program);
    io_document_integer(yaml, "mpi_processes", comm_size(system->comm));
    io_document_integer(yaml, "threads", system->exec->threads);
    io_document_text(yaml, "backend", system->exec->backend);
    io_document_text(yaml, "device", system->exec->device_name);
    io_document_text(yaml, "isa", system->exec->isa);
    io_document_text(yaml, "kernels", system->options.engine->name);
    io_document_flag(yaml, "mixed_precision", system->options.arithmetic == MD_ARITHMETIC_MIXED);
    io_document_integer(yaml, "float_size", sizeof(MdPosition));
    io_document_integer(yaml, "neighbor_type", has_half_lists(system));
    io_document_integer(yaml, "ghost_newton", has_ghost_newton(system));
}

static void write_configuration(IoDocument *yaml, const MdSystem *system, const IoMinimdJob *job,
                                const IoMinimdInput *input) {
    double lengths[3];
    for (int k = 0; k < 3; k++) lengths[k] = md_box_length(&system->domain.box, k);
    io_document_open(yaml, "run_configuration", IO_DOCUMENT_MAP);
    write_machine(yaml, system, job);
    io_document_text(yaml, "inputfile", job->name);
    io_document_text(yaml, "datafile", input->data_file);
    io_document_text(yaml, "units", input->metal ? "METAL" : "LJ");
    io_document_integer(yaml, "atoms", system->atoms.total);
    io_document_integer(yaml, "atom_types", system->type_count);
    io_document_numbers(yaml, "system_size", lengths, 3);
    if (!input->data_file) io_document_integers(yaml, "unit_cells", input->cells, 3);
    io_document_number(yaml, "density", density_of(system));
    io_document_text(yaml, "force_type", input->eam ? "EAM" : "LJ");
    io_document_number(yaml, "force_cutoff", input->cutoff);
    if (!input->eam)
        io_document_numbers(yaml, "force_params", (const double[]){input->epsilon, input->sigma},
                            2);
    io_document_number(yaml, "neighbor_cutoff", input->cutoff + input->skin);
    io_document_integer(yaml, "neighbor_frequency", input->rebuild_every);
    io_document_number(yaml, "timestep_size", input->timestep);
    io_document_integer(yaml, "thermo_frequency", input->thermo_every);
    io_document_close(yaml);
}

static void write_rows(IoDocument *yaml, const IoRunRecord *run) {
    io_document_open(yaml, "thermodynamic_output", IO_DOCUMENT_LIST);
    for (int64_t k = 0; k < run->row_count; k++) {
        const double *row = run->values + k * COLUMNS;
        io_document_open(yaml, NULL, IO_DOCUMENT_MAP);
        io_document_integer(yaml, "timestep", (int64_t)row[STEP]);
        io_document_number(yaml, "T", row[TEMPERATURE]);
        io_document_number(yaml, "U", row[ENERGY]);
        io_document_number(yaml, "P", row[PRESSURE]);
        io_document_close(yaml);
    }
    io_document_close(yaml);
}

static void write_times(IoDocument *yaml, const IoRunRecord *run) {
    const IoSummary *summary = &run->summary;
    io_document_open(yaml, "time", IO_DOCUMENT_MAP);
    io_document_number(yaml, "total", summary->seconds);
    io_document_number(yaml, "force", summary->phases[MD_PHASE_FORCE].mean);
    io_document_number(yaml, "neigh", summary->phases[MD_PHASE_NEIGH].mean);
    io_document_number(yaml, "comm", summary->phases[MD_PHASE_COMM].mean);
    io_document_number(yaml, "other", io_summary_other_seconds(summary));
    io_document_number(yaml, "performance", io_summary_rate(summary, run->atoms));
    io_document_close(yaml);
}

/* The file is always a new one: runs that end within one second get a number each. */
static Status write_file(const char *text) {
    char stamp[32], name[64];
    const time_t now = time(NULL);
    struct tm local;
    strftime(stamp, sizeof stamp, "%Y-%m-%d-%H-%M-%S", localtime_r(&now, &local));
    snprintf(name, sizeof name, "miniMD-%s.yaml", stamp);
    FILE *stream = NULL;
    for (int number = 2; !(stream = fopen(name, "wx")) && errno == EEXIST; number++)
        snprintf(name, sizeof name, "miniMD-%s-%d.yaml", stamp, number);
    if (!stream)
        return base_fail(STATUS_RUN_FAILED, "cannot write to %s: %s", name, strerror(errno));
    fputs(text, stream);
    return io_document_close_file(name, stream);
}

Status io_minimd_write_yaml(IoSession *session, const IoMinimdJob *job,
                            const IoMinimdInput *input) {
    const IoRunRecord *run = &session->report->runs[0];
    char *text = NULL;
    size_t size = 0;
    IoDocument yaml = {.stream = open_memstream(&text, &size), .yaml = true};
    if (!yaml.stream) base_die("out of memory: cannot hold the YAML report");
    io_document_open(&yaml, NULL, IO_DOCUMENT_MAP);
    write_configuration(&yaml, session->system, job, input);
    write_rows(&yaml, run);
    write_times(&yaml, run);
    io_document_close(&yaml);

    Status status = io_document_close_file("the YAML report", yaml.stream);
    if (!status && job->flags->yaml_screen) io_log_printf(session->log, "%s", text);
    if (!status && job->flags->yaml_level) status = write_file(text);
    free(text);
    return status;
}
