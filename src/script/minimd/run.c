#include "script/minimd/run.h"

#include "driver/report.h"
#include "driver/run.h"
#include "formats/data/data.h"
#include "formats/potential/eam.h"
#include "formats/text/text.h"
#include "md/force/two_body.h"
#include "md/pair/styles.h"
#include "md/setup/minimd_start.h"

#include <stdlib.h>

static const char *const eam_table = "Cu_u6.eam";

/* miniMD's metal constants differ from those of LAMMPS in the seventh digit. */
static MdUnits units_of(const ScriptMinimdInput *input) {
    MdUnits units = *md_units_find(input->metal ? "metal" : "lj");
    if (!input->metal) return units;
    units.mvv2e = 1.036427e-04;
    units.ftm2v = 1 / units.mvv2e;
    units.boltzmann = 8.617343e-05;
    units.nktv2p = 1.602176e+06;
    return units;
}

/* Drops the reader's notes, which would break the form of this dialect's log. */
static Status read_data_quietly(DriverSession *session, const char *path) {
    const FormatDataReadOptions options = {.processors = session->processors};
    char *notes = NULL;
    Status status = format_data_read(session->simulation, path, options, &notes);
    free(notes);
    return comm_agree(session->system->comm, status);
}

static void use_lj(MdSimulation *simulation, const ScriptMinimdInput *input) {
    MdSystem *system = simulation->system;
    MdTwoBody *lj = md_two_body_of(md_simulation_set_pair(simulation, md_pair_find("lj/cut")));
    lj->default_cutoff = input->cutoff;
    for (int i = 0; i < system->type_count; i++) {
        if (system->mass[i] == 0) system->mass[i] = 1;
        for (int j = i; j < system->type_count; j++)
            lj->coefficients[i][j] =
                (MdCoefficients){true, {input->epsilon, input->sigma}, input->cutoff};
    }
}

/* The potential sets the cutoff. The input's cutoff plus its skin is the lists' range. */
static Status use_eam(MdSimulation *simulation, const char *input_name, ScriptMinimdInput *input) {
    MdSystem *system = simulation->system;
    FormatEamFuncflSet set = {0};
    md_simulation_set_pair(simulation, md_pair_find("eam"));
    Status status = format_eam_assign_funcfl(system, simulation->pair, &set, 0,
                                             system->type_count - 1, eam_table, input_name);
    format_eam_funcfl_set_clear(&set);
    TRY(status);
    TRY(comm_agree(system->comm, simulation->pair->style->prepare(simulation->pair, system)));
    const double reach = input->cutoff + input->skin;
    input->cutoff = simulation->pair->lists.cutoff[0][0];
    input->skin = reach - input->cutoff;
    if (input->skin >= 0) return STATUS_OK;
    return BAD_INPUT("the cutoff and the skin add up to %g, less than the %g of %s", reach,
                     input->cutoff, eam_table);
}

static Status create_system(DriverSession *session, const ScriptMinimdJob *job,
                            ScriptMinimdInput *input) {
    MdSystem *system = session->system;
    const int types = job->flags->type_count ? job->flags->type_count : 1;
    system->units = units_of(input);
    TRY(input->data_file ? read_data_quietly(session, input->data_file)
                         : md_minimd_start_fill(system, input->cells, input->density, types));
    if (input->eam)
        TRY(use_eam(session->simulation, job->name, input));
    else
        use_lj(session->simulation, input);
    if (!input->data_file) TRY(md_minimd_start_heat(system, input->temperature));

    system->timestep = input->timestep;
    MdNeighbor *neighbor = session->simulation->neighbor;
    neighbor->skin = input->skin;
    neighbor->every = input->rebuild_every;
    neighbor->delay = 0;
    neighbor->check = false;
    return md_simulation_add_fix(session->simulation, md_fix_create(&md_fix_nve, "nve"));
}

static Status simulate(DriverSession *session, const ScriptMinimdJob *job,
                       ScriptMinimdInput *input) {
    Comm *comm = session->system->comm;
    const bool reports = !comm_rank(comm) && (job->flags->yaml_level || job->flags->yaml_screen);
    if (reports && !session->report) session->report = driver_report_create();

    TRY(comm_agree(comm, create_system(session, job, input)));
    script_minimd_print_header(session, job, input);
    script_minimd_set_thermo(session, input);
    TRY(driver_run_steps(session,
                         (DriverRunPlan){.steps = input->steps, .summary = DRIVER_SUMMARY_MINIMD}));
    return reports ? script_minimd_write_yaml(session, job, input) : STATUS_OK;
}

void script_minimd_find_inputs(DriverSession *session, const ScriptMinimdJob *job) {
    ScriptMinimdInput input;
    base_status_destroy(script_minimd_parse(job->name, job->text, job->flags, &input));
    if (input.data_file)
        format_files_add_input(session->files, input.data_file, FORMAT_FILE_STATE, true);
    if (input.eam) format_potential_add_input(session->files, eam_table, job->name, true);
    free(input.data_file);
}

Status script_minimd_run(DriverSession *session, const ScriptMinimdJob *job) {
    ScriptMinimdInput input;
    Status status = script_minimd_parse(job->name, job->text, job->flags, &input);
    if (!status) status = base_status_prefix(simulate(session, job, &input), "%s: ", job->name);
    free(input.data_file);
    return comm_agree(session->system->comm, status);
}
