/* Prints the header, the thermo columns and the YAML report of a run in the miniMD dialect. */
#include "script/minimd/run.h"

#include "base/memory.h"
#include "comm/exchange.h"
#include "driver/report.h"
#include "driver/thermo.h"
#include "formats/text/text.h"
#include "md/variants/variants.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define LINE SCRIPT_MINIMD_HEADER_PREFIX

enum { STEP, TEMPERATURE, ENERGY, PRESSURE, SECONDS, COLUMNS };

/* In metal units miniMD prints eV times this, and its regression script compares that column. */
static const double metal_energy_scale = 2 * 524287.985533;

static double density_of(const MdSystem *system) {
    return (double)system->atoms.total / md_box_volume(&system->domain.box);
}

static void print_system(DriverLog *log, const MdSystem *system, const ScriptMinimdInput *input) {
    const MdBox *box = &system->domain.box;
    const int no_cells[3] = {0}, *cells = input->data_file ? no_cells : input->cells;
    driver_log_printf(log, LINE "Datafile: %s\n", input->data_file ? input->data_file : "None");
    driver_log_printf(log, LINE "ForceStyle: %s\n", input->eam ? "EAM" : "LJ");
    if (!input->eam)
        driver_log_printf(log, LINE "Force Parameters: %g %g\n", input->epsilon, input->sigma);
    driver_log_printf(log, LINE "Units: %s\n", input->metal ? "METAL" : "LJ");
    if (input->metal)
        driver_log_printf(log, LINE "U column: eV for each atom, times %.6f as in miniMD\n",
                          metal_energy_scale);
    driver_log_printf(log, LINE "Atoms: %" PRId64 "\n", system->atoms.total);
    driver_log_printf(log, LINE "Atom types: %d\n", system->type_count);
    driver_log_printf(log, LINE "System size: %2.2f %2.2f %2.2f (unit cells: %i %i %i)\n",
                      md_box_length(box, 0), md_box_length(box, 1), md_box_length(box, 2), cells[0],
                      cells[1], cells[2]);
    driver_log_printf(log, LINE "Density: %f\n", density_of(system));
}

void script_minimd_print_header(DriverSession *session, const ScriptMinimdJob *job,
                                const ScriptMinimdInput *input) {
    DriverLog *log = session->log;
    const MdSystem *system = session->system;
    const int *grid = system->domain.grid;
    driver_log_printf(log, "# %s output ...\n# Systemparameters:\n%s", job->program, job->machine);
    driver_log_printf(log, LINE "MPI processes: %d\n", comm_size(system->comm));
    driver_log_printf(log, LINE "OpenMP threads: %d\n", system->exec->threads);
    driver_log_printf(log, LINE "Rank grid: %d %d %d\n", grid[0], grid[1], grid[2]);
    driver_log_printf(log, LINE "Inputfile: %s\n", job->name);
    print_system(log, system, input);
    driver_log_printf(log, LINE "Force cutoff: %f\n", input->cutoff);
    driver_log_printf(log, LINE "Neigh cutoff: %f\n", input->cutoff + input->skin);
    driver_log_printf(log, LINE "Half neighborlists: %d\n",
                      md_variant_has_half_lists(&system->options));
    driver_log_printf(log, LINE "Neighbor frequency: %d\n", input->rebuild_every);
    driver_log_printf(log, LINE "Timestep size: %f\n", input->timestep);
    driver_log_printf(log, LINE "Thermo frequency: %" PRId64 "\n", input->thermo_every);
    driver_log_printf(log, LINE "Ghost Newton: %d\n",
                      md_variant_has_ghost_newton(&system->options));
    driver_log_printf(log, LINE "Size of float: %zu\n", sizeof(MdPosition));
    driver_log_printf(log, "\n# Starting dynamics ...\n");
}

void script_minimd_set_thermo(DriverSession *session, const ScriptMinimdInput *input) {
    static const char *const names[COLUMNS] = {"step", "temp", "pe", "press", "cpu"};
    static const char *const formats[COLUMNS] = {"%i", "%e", "%e", "%e", "%6.3f"};
    DriverThermo *thermo = session->thermo;
    driver_thermo_set_columns(thermo, names, COLUMNS);
    for (int k = 0; k < COLUMNS; k++) thermo->columns[k].format = base_format("%s", formats[k]);
    if (input->metal) thermo->columns[ENERGY].scale = metal_energy_scale;
    thermo->header = "# Timestep T U P Time";
    thermo->norm = DRIVER_NORM_YES;
    thermo->schedule.every = input->thermo_every;
}

static void write_configuration(FormatDocument *yaml, const MdSystem *system,
                                const ScriptMinimdJob *job, const ScriptMinimdInput *input) {
    double lengths[3];
    for (int k = 0; k < 3; k++) lengths[k] = md_box_length(&system->domain.box, k);
    format_document_open(yaml, "run_configuration", FORMAT_DOCUMENT_MAP);
    format_document_text(yaml, "variant", job->program);
    format_document_integer(yaml, "mpi_processes", comm_size(system->comm));
    format_document_integer(yaml, "threads", system->exec->threads);
    format_document_text(yaml, "backend", system->exec->backend);
    format_document_text(yaml, "device", system->exec->device_name);
    format_document_text(yaml, "isa", system->exec->isa);
    format_document_text(yaml, "halo", comm_channel_name(system->comm));
    format_document_text(yaml, "kernels", system->options.engine->name);
    format_document_flag(yaml, "mixed_precision",
                         system->options.arithmetic == MD_ARITHMETIC_MIXED);
    format_document_integer(yaml, "float_size", sizeof(MdPosition));
    format_document_integer(yaml, "neighbor_type", md_variant_has_half_lists(&system->options));
    format_document_integer(yaml, "ghost_newton", md_variant_has_ghost_newton(&system->options));
    format_document_texts(yaml, "options_without_effect", job->without_effect);
    format_document_text(yaml, "inputfile", job->name);
    format_document_text(yaml, "datafile", input->data_file);
    format_document_text(yaml, "units", input->metal ? "METAL" : "LJ");
    format_document_integer(yaml, "atoms", system->atoms.total);
    format_document_integer(yaml, "atom_types", system->type_count);
    format_document_numbers(yaml, "system_size", lengths, 3);
    if (!input->data_file) format_document_integers(yaml, "unit_cells", input->cells, 3);
    format_document_number(yaml, "density", density_of(system));
    format_document_text(yaml, "force_type", input->eam ? "EAM" : "LJ");
    format_document_number(yaml, "force_cutoff", input->cutoff);
    if (!input->eam)
        format_document_numbers(yaml, "force_params",
                                (const double[]){input->epsilon, input->sigma}, 2);
    format_document_number(yaml, "neighbor_cutoff", input->cutoff + input->skin);
    format_document_integer(yaml, "neighbor_frequency", input->rebuild_every);
    format_document_number(yaml, "timestep_size", input->timestep);
    format_document_integer(yaml, "thermo_frequency", input->thermo_every);
    format_document_close(yaml);
}

static void write_rows(FormatDocument *yaml, const DriverRunRecord *run) {
    format_document_open(yaml, "thermodynamic_output", FORMAT_DOCUMENT_LIST);
    for (int64_t k = 0; k < run->row_count; k++) {
        const double *row = run->values + k * COLUMNS;
        format_document_open(yaml, NULL, FORMAT_DOCUMENT_MAP);
        format_document_integer(yaml, "timestep", (int64_t)row[STEP]);
        format_document_number(yaml, "T", row[TEMPERATURE]);
        format_document_number(yaml, "U", row[ENERGY]);
        format_document_number(yaml, "P", row[PRESSURE]);
        format_document_close(yaml);
    }
    format_document_close(yaml);
}

static void write_times(FormatDocument *yaml, const DriverRunRecord *run) {
    const DriverSummary *summary = &run->summary;
    format_document_open(yaml, "time", FORMAT_DOCUMENT_MAP);
    format_document_number(yaml, "total", summary->seconds);
    format_document_number(yaml, "force", summary->phases[MD_PHASE_FORCE].mean);
    format_document_number(yaml, "neigh", summary->phases[MD_PHASE_NEIGH].mean);
    format_document_number(yaml, "comm", summary->phases[MD_PHASE_COMM].mean);
    format_document_number(yaml, "other", driver_summary_other_seconds(summary));
    format_document_number(yaml, "performance", driver_summary_rate(summary, run->atoms));
    format_document_close(yaml);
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
    if (!stream) return RUN_FAILED("cannot write to %s: %s", name, strerror(errno));
    fputs(text, stream);
    return format_document_close_file(name, stream);
}

Status script_minimd_write_yaml(DriverSession *session, const ScriptMinimdJob *job,
                                const ScriptMinimdInput *input) {
    const DriverRunRecord *run = &session->report->runs[0];
    char *text = NULL;
    size_t size = 0;
    FormatDocument yaml = {.stream = format_text_stream(&text, &size), .yaml = true};
    format_document_open(&yaml, NULL, FORMAT_DOCUMENT_MAP);
    write_configuration(&yaml, session->system, job, input);
    write_rows(&yaml, run);
    write_times(&yaml, run);
    format_document_close(&yaml);

    Status status = format_document_close_file("the YAML report", yaml.stream);
    if (!status && job->flags->yaml_screen) driver_log_printf(session->log, "%s", text);
    if (!status && job->flags->yaml_level) status = write_file(text);
    free(text);
    return status;
}
