/* compute pe and pressure, which offer what thermo.h measures. */
#include "md/compute/compute.h"

#include <stdlib.h>
#include <string.h>

static Status measure_energy(MdCompute *compute, MdSystem *system, MdWant want) {
    const MdPotentialEnergy *energy = (MdPotentialEnergy *)compute;
    (void)want;
    MdThermo thermo;
    TRY(md_thermo_measure(system, &thermo));
    compute->quantity.scalar = energy->of_pairs || !energy->of_fixes ? thermo.pair_energy : 0;
    return STATUS_OK;
}

static const MdArgument pe_arguments[] = {
    {"pair", NULL, MD_FLAG, MD_INTO(MdPotentialEnergy, of_pairs)},
    {"fix", NULL, MD_FLAG, MD_INTO(MdPotentialEnergy, of_fixes)},
    {0}};

const MdComputeStyle md_compute_pe = {
    .syntax = {"pe", sizeof(MdPotentialEnergy), pe_arguments,
               .unsupported = "bond angle dihedral improper kspace"},
    .shape = {.has_scalar = true, .scalar_is_extensive = true},
    .tally = {MD_TALLY_SCALARS},
    .is_recorded = {true},
    .measure = measure_energy};

static Status measure_pressure(MdCompute *compute, MdSystem *system, MdWant want) {
    MdQuantity *quantity = &compute->quantity;
    MdThermo thermo;
    TRY(md_thermo_measure(system, &thermo));
    md_thermometer_correct_pressure(compute->thermometer, system, &thermo);
    quantity->scalar = thermo.pressure;
    if (want == MD_WANT_VALUES)
        memcpy(quantity->values, thermo.pressure_tensor, sizeof thermo.pressure_tensor);
    return STATUS_OK;
}

/* Without keywords it has both parts. */
typedef struct {
    MdCompute compute;
    bool of_motion, of_pairs;
    MdThermometer blind; /* takes no motion for heat */
} Pressure;

static const MdArgument pressure_arguments[] = {
    {NULL, "temp-ID", MD_TEMPERATURE_ID, MD_INTO(MdCompute, temperature_id)},
    {"ke", NULL, MD_FLAG, MD_INTO(Pressure, of_motion)},
    {"pair", NULL, MD_FLAG, MD_INTO(Pressure, of_pairs)},
    {"virial", NULL, MD_FLAG, MD_INTO(Pressure, of_pairs)},
    {0}};

void md_pressure_leave_out_motion(MdCompute *compute) {
    free(compute->temperature_id);
    compute->temperature_id = NULL;
    compute->thermometer = &((Pressure *)compute)->blind;
}

static Status setup_pressure(MdCompute *compute, MdSystem *system) {
    Pressure *pressure = (Pressure *)compute;
    (void)system;
    if (pressure->of_motion && !pressure->of_pairs)
        return BAD_INPUT("'ke' without 'pair' or 'virial' is not supported");
    if (pressure->of_motion || !pressure->of_pairs)
        return compute->temperature_id ? STATUS_OK : BAD_INPUT("NULL needs the keyword 'virial'");
    md_pressure_leave_out_motion(compute);
    return STATUS_OK;
}

const MdComputeStyle md_compute_pressure = {
    .syntax = {"pressure", sizeof(Pressure), pressure_arguments,
               .unsupported = "bond angle dihedral improper kspace fix pair/hybrid"},
    .setup = setup_pressure,
    .shape = {.has_scalar = true, .rows = 6},
    .tally = {MD_TALLY_SCALARS, MD_TALLY_TENSOR},
    .is_recorded = {true, true},
    .measure = measure_pressure};
