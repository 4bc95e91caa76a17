#include "md/compute/thermo.h"

#include "portability/kernel.h"

typedef struct {
    MdBox box;
    MdPositions x;
    MdVelocities v;
    MdForces f;
    PortLongs id;
    PortDoubles mass; /* for each type */
    MdColumns tally;
    double mvv2e;
    bool exact;
} MdThermoArgs;

enum { MD_THERMO_MVV, MD_THERMO_ENERGY, MD_THERMO_VIRIAL, MD_THERMO_SCALARS };

/* A lost atom makes the first of these NaN. */
typedef struct {
    MdSum sum[MD_THERMO_SCALARS];
} MdThermoScalars;

/* xx, yy, zz, xy, xz and yz. */
typedef struct {
    MdSum sum[6];
} MdThermoTensor;

typedef struct {
    int64_t id;
} MdThermoCulprit;

PORT_DECLARE_REDUCE(md_thermo_sum_mvv, MdThermoArgs, MdSum);
PORT_DECLARE_REDUCE(md_thermo_sum_scalars, MdThermoArgs, MdThermoScalars);
/* The sums of m v v, plus those of the virial if `tally` is not empty. */
PORT_DECLARE_REDUCE(md_thermo_sum_tensor, MdThermoArgs, MdThermoTensor);
/* The lowest id of an atom that is lost or that spoils a sum, or INT64_MAX. */
PORT_DECLARE_REDUCE(md_thermo_find_culprit, MdThermoArgs, MdThermoCulprit);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE double mvv(const MdThermoArgs *a, int64_t i, int first, int second) {
    return PORT_AT(a->mass, MD_TYPE_OF(a->x, i)) * (double)PORT_AT(a->v, i, first) *
           (double)PORT_AT(a->v, i, second);
}

PORT_KERNEL_INLINE double mvv_trace(const MdThermoArgs *a, int64_t i) {
    return mvv(a, i, 0, 0) + mvv(a, i, 1, 1) + mvv(a, i, 2, 2);
}

PORT_KERNEL_INLINE void add_scalars(const MdThermoArgs *a, int64_t i, MdThermoScalars *scalars) {
    bool lost = false;
    for (int d = 0; d < 3; d++)
        lost |= md_box_has_lost(&a->box, d, (double)PORT_AT(a->x, i, d)) ||
                !isfinite((double)PORT_AT(a->f, i, d));
    md_sum_add(&scalars->sum[MD_THERMO_MVV], lost ? (double)NAN : mvv_trace(a, i), a->exact);
    md_sum_add(&scalars->sum[MD_THERMO_ENERGY], PORT_AT(a->tally, i, MD_TALLY_ENERGY), a->exact);
    md_sum_add(&scalars->sum[MD_THERMO_VIRIAL], PORT_AT(a->tally, i, MD_TALLY_VIRIAL), a->exact);
}

PORT_SUM(md_thermo_sum_mvv, i, a, sum) {
    md_sum_add(sum, mvv_trace(a, i), a->exact);
}

PORT_SUM(md_thermo_sum_scalars, i, a, scalars) {
    add_scalars(a, i, scalars);
}

PORT_SUM(md_thermo_sum_tensor, i, a, tensor) {
    const int first[6] = {0, 1, 2, 0, 0, 1}, second[6] = {0, 1, 2, 1, 2, 2};
    PORT_UNROLL
    for (int k = 0; k < 6; k++) {
        const double kinetic = a->mvv2e * mvv(a, i, first[k], second[k]);
        const double virial = a->tally.data ? PORT_AT(a->tally, i, MD_TALLY_XX + k) : 0;
        md_sum_add(&tensor->sum[k], kinetic + virial, a->exact);
    }
}

PORT_INLINE MdThermoCulprit no_culprit(void) {
    const MdThermoCulprit none = {INT64_MAX};
    return none;
}

PORT_INLINE void keep_lower_id(MdThermoCulprit *culprit, const MdThermoCulprit *other) {
    if (other->id < culprit->id) *culprit = *other;
}

PORT_REDUCE(md_thermo_find_culprit, no_culprit, keep_lower_id, i, a, culprit) {
    const MdThermoCulprit atom = {PORT_AT(a->id, i)};
    MdThermoScalars own = {{{{0}}}};
    add_scalars(a, i, &own);
    for (int k = 0; k < MD_THERMO_SCALARS; k++)
        if (!isfinite(md_sum_value(&own.sum[k]))) keep_lower_id(culprit, &atom);
}

#else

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

static Status report_culprit(MdSystem *system, const MdThermoArgs *args) {
    MdThermoCulprit culprit = md_thermo_find_culprit(system->exec, system->atoms.count, args);
    comm_reduce_longs(system->comm, COMM_MIN, &culprit.id, 1);
    if (culprit.id != INT64_MAX) return md_system_report_lost(system, culprit.id);
    return RUN_FAILED("step %lld: the energy or the pressure is not finite",
                      (long long)system->step);
}

static void measure_tensor(MdSystem *system, const MdThermoArgs *args, double tensor[6]) {
    const double volume = md_box_volume(&system->domain.box);
    MdThermoTensor sums = md_thermo_sum_tensor(system->exec, system->atoms.count, args);
    md_thermo_total(system, sums.sum, 6, tensor);
    for (int k = 0; k < 6; k++) {
        const double tail = k < 3 ? system->tail_virial / volume : 0;
        tensor[k] = (tensor[k] + tail) / volume * system->units.nktv2p;
    }
}

Status md_thermo_measure(MdSystem *system, MdThermo *thermo) {
    const MdThermoArgs args = thermo_args(system);
    MdThermoScalars sums = md_thermo_sum_scalars(system->exec, system->atoms.count, &args);
    double total[MD_THERMO_SCALARS];
    md_thermo_total(system, sums.sum, MD_THERMO_SCALARS, total);

    const double volume = md_box_volume(&system->domain.box);
    *thermo = (MdThermo){.kinetic_energy = 0.5 * system->units.mvv2e * total[MD_THERMO_MVV],
                         .tail_energy = system->tail_energy / volume,
                         .virial = total[MD_THERMO_VIRIAL]};
    thermo->pair_energy = total[MD_THERMO_ENERGY] + thermo->tail_energy;
    thermo->temperature = md_thermo_temperature(system, thermo->kinetic_energy);
    const double kinetic =
        md_thermo_degrees_of_freedom(system) > 0 ? 2 * thermo->kinetic_energy : 0;
    const double tail = system->tail_virial / volume;
    thermo->pressure = ((kinetic + thermo->virial) / 3 + tail) / volume * system->units.nktv2p;
    if (system->tallied == MD_TALLY_TENSOR) measure_tensor(system, &args, thermo->pressure_tensor);

    double all = thermo->kinetic_energy + thermo->pair_energy + thermo->pressure;
    for (int k = 0; k < 6; k++) all += thermo->pressure_tensor[k];
    return isfinite(all) ? STATUS_OK : report_culprit(system, &args);
}

#endif
