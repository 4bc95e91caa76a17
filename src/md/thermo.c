#include "md/thermo.h"

#include "md/system.h"
#include "md/thermo_kernels.h"

static MdThermoArgs thermo_args(const MdSystem *system) {
    const MdAtoms *atoms = &system->atoms;
    return (MdThermoArgs){system->domain.box,
                          atoms->x,
                          atoms->v,
                          atoms->f,
                          atoms->id,
                          system->type_mass,
                          system->tally,
                          system->units.mvv2e,
                          md_system_is_exact(system)};
}

void md_thermo_total(MdSystem *system, MdSum *sums, int count, double *totals) {
    comm_reduce_doubles(system->comm, COMM_SUM, (double *)sums, count * MD_SUM_SLICES);
    for (int k = 0; k < count; k++) totals[k] = md_sum_value(&sums[k]);
}

double md_thermo_kinetic_energy(MdSystem *system) {
    const MdThermoArgs args = thermo_args(system);
    MdSum sum = md_thermo_sum_mvv(system->exec, system->atoms.count, &args);
    double mvv;
    md_thermo_total(system, &sum, 1, &mvv);
    return 0.5 * system->units.mvv2e * mvv;
}

void md_thermo_kinetic_tensor(MdSystem *system, double tensor[6]) {
    MdThermoArgs args = thermo_args(system);
    args.tally = (MdColumns){0};
    MdThermoTensor sums = md_thermo_sum_tensor(system->exec, system->atoms.count, &args);
    md_thermo_total(system, sums.sum, 6, tensor);
}

double md_thermo_degrees_of_freedom(const MdSystem *system) {
    return fmax(0, 3 * (double)system->atoms.total - 3);
}

double md_thermo_temperature(const MdSystem *system, double kinetic_energy) {
    const double freedom = md_thermo_degrees_of_freedom(system);
    return freedom > 0 ? 2 * kinetic_energy / (freedom * system->units.boltzmann) : 0;
}

Status md_thermo_report_lost(const MdSystem *system, int64_t id) {
    return base_fail(STATUS_RUN_FAILED,
                     "step %lld: atom %lld is lost, or has a value that is not finite%s; look for "
                     "overlapping atoms or too long a time step",
                     (long long)system->step, (long long)id,
                     md_system_is_exact(system) ? " or would overflow a reproducible sum" : "");
}

static Status report_culprit(MdSystem *system, const MdThermoArgs *args) {
    MdThermoCulprit culprit = md_thermo_find_culprit(system->exec, system->atoms.count, args);
    comm_reduce_longs(system->comm, COMM_MIN, &culprit.id, 1);
    if (culprit.id != INT64_MAX) return md_thermo_report_lost(system, culprit.id);
    return base_fail(STATUS_RUN_FAILED, "step %lld: the energy or the pressure is not finite",
                     (long long)system->step);
}

static void measure_tensor(MdSystem *system, const MdThermoArgs *args, double tensor[6]) {
    const double volume = md_box_volume(&system->domain.box);
    MdThermoTensor sums = md_thermo_sum_tensor(system->exec, system->atoms.count, args);
    md_thermo_total(system, sums.sum, 6, tensor);
    for (int k = 0; k < 6; k++) {
        const double tail = k < 3 && system->pair ? system->pair->tail_virial / volume : 0;
        tensor[k] = (tensor[k] + tail) / volume * system->units.nktv2p;
    }
}

Status md_thermo_measure(MdSystem *system, MdThermo *thermo) {
    const MdThermoArgs args = thermo_args(system);
    MdThermoScalars sums = md_thermo_sum_scalars(system->exec, system->atoms.count, &args);
    double total[MD_THERMO_SCALARS];
    md_thermo_total(system, sums.sum, MD_THERMO_SCALARS, total);

    const MdPair *pair = system->pair;
    const double volume = md_box_volume(&system->domain.box);
    *thermo = (MdThermo){.kinetic_energy = 0.5 * system->units.mvv2e * total[MD_THERMO_MVV],
                         .tail_energy = pair ? pair->tail_energy / volume : 0,
                         .virial = total[MD_THERMO_VIRIAL]};
    thermo->pair_energy = total[MD_THERMO_ENERGY] + thermo->tail_energy;
    thermo->temperature = md_thermo_temperature(system, thermo->kinetic_energy);
    const double kinetic =
        md_thermo_degrees_of_freedom(system) > 0 ? 2 * thermo->kinetic_energy : 0;
    const double tail = pair ? pair->tail_virial / volume : 0;
    thermo->pressure = ((kinetic + thermo->virial) / 3 + tail) / volume * system->units.nktv2p;
    if (system->tallied == MD_TALLY_TENSOR) measure_tensor(system, &args, thermo->pressure_tensor);

    double all = thermo->kinetic_energy + thermo->pair_energy + thermo->pressure;
    for (int k = 0; k < 6; k++) all += thermo->pressure_tensor[k];
    return isfinite(all) ? STATUS_OK : report_culprit(system, &args);
}
