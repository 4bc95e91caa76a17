#include "md/compute/thermometer.h"

#include "comm/exchange.h"
#include "md/compute/group_sums.h"
#include "portability/kernel.h"

typedef struct {
    MdPositionsLean x;
    MdVelocitiesLean v;
    PortDoublesLean mass; /* for each type */
    MdThermal thermal;
    int count; /* of atoms */
    bool exact, one_mass;
} MdThermometerArgs;

/* xx, yy, zz, xy, xz and yz. */
typedef struct {
    MdSum sum[6];
} MdKineticTensor;

PORT_DECLARE_REDUCE(md_thermometer_sum_heat, MdThermometerArgs, MdHeat);
PORT_DECLARE_REDUCE(md_thermometer_sum_tensor, MdThermometerArgs, MdKineticTensor);

#ifdef PORT_TARGET

/* A block's velocities without their bias. */
typedef struct {
    PortVd v[3], mass, is_counted;
} Motion;

PORT_KERNEL_INLINE Motion motion_of(const MdThermometerArgs *a, MdBlock block) {
    Motion motion;
    PortVd mask[3];
    MD_BLOCK_LOAD(motion.v, a->v, block);
    motion.mass = md_block_look_up(a->mass, a->x, a->one_mass, block);
    motion.is_counted = md_thermal_mask(&a->thermal, a->x, block, mask);
    MD_EACH_AXIS (d) motion.v[d] *= mask[d];
    return motion;
}

PORT_KERNEL_INLINE void add_heat(const MdThermometerArgs *a, MdHeat *heat, MdBlock block) {
    const Motion m = motion_of(a, block);
    const PortVd square = m.v[0] * m.v[0] + m.v[1] * m.v[1] + m.v[2] * m.v[2];
    md_block_add(&heat->mvv, m.mass * square, a->exact, block);
    md_block_add(&heat->atoms, m.is_counted, false, block);
}

PORT_SUM(md_thermometer_sum_heat, i, a, heat) {
    MD_AT_BLOCK(i, a->count, add_heat, a, heat);
}

PORT_KERNEL_INLINE void add_tensor(const MdThermometerArgs *a, MdKineticTensor *tensor,
                                   MdBlock block) {
    const int first[6] = {0, 1, 2, 0, 0, 1}, second[6] = {0, 1, 2, 1, 2, 2};
    const Motion m = motion_of(a, block);
    PORT_UNROLL
    for (int k = 0; k < 6; k++)
        md_block_add(&tensor->sum[k], m.mass * m.v[first[k]] * m.v[second[k]], a->exact, block);
}

PORT_SUM(md_thermometer_sum_tensor, i, a, tensor) {
    MD_AT_BLOCK(i, a->count, add_tensor, a, tensor);
}

#else

MdThermometer md_thermometer_of(MdGroup group) {
    return (MdThermometer){md_subset_of(group), {true, true, true}, .extra = (double)NAN};
}

void md_thermometer_count(MdThermometer *thermometer, MdSystem *system) {
    thermometer->atoms = md_group_count(system, thermometer->subset);
}

bool md_thermometer_has_bias(const MdThermometer *thermometer) {
    const bool *axes = thermometer->axes;
    return thermometer->subset.region.count > 0 || !(axes[0] && axes[1] && axes[2]);
}

MdFreedom md_thermometer_freedom(const MdThermometer *thermometer, const MdSystem *system) {
    const int dimensions = md_space_dimensions(&system->domain.space);
    const double extra = isnan(thermometer->extra) ? dimensions : thermometer->extra;
    MdFreedom freedom = {.atoms = (double)thermometer->atoms};
    for (int d = 0; d < dimensions; d++) freedom.per_atom += thermometer->axes[d];
    freedom.extra = extra * freedom.per_atom / dimensions;
    if (thermometer->is_dynamic || thermometer->subset.region.count > 0)
        freedom.atoms = md_thermometer_is_plain(thermometer) ? (double)system->atoms.total : -1;
    return freedom;
}

MdThermal md_thermometer_thermal(const MdThermometer *thermometer, const MdSystem *system,
                                 MdGroup group) {
    const bool *axes = thermometer->axes;
    return (MdThermal){md_selector_of(&system->atoms, group, &thermometer->subset.region),
                       {axes[0], axes[1], axes[2] && !system->domain.space.is_flat}};
}

static MdThermometerArgs args_of(const MdThermometer *thermometer, const MdSystem *system) {
    const bool *axes = thermometer->axes;
    return (MdThermometerArgs){.x = system->atoms.x.lean,
                               .v = system->atoms.v.lean,
                               .mass = system->type_mass.lean,
                               .thermal = {md_selector_of(&system->atoms, thermometer->subset.group,
                                                          &thermometer->subset.region),
                                           {axes[0], axes[1], axes[2]}},
                               .count = system->atoms.count,
                               .exact = md_system_is_exact(system),
                               .one_mass = md_system_has_one_mass(system)};
}

void md_thermometer_sum(const MdThermometer *thermometer, MdSystem *system, MdHeat *heat) {
    const bool is_plain = md_thermometer_is_plain(thermometer);
    const MdThermometerArgs args = args_of(thermometer, system);
    if (is_plain)
        md_thermo_sum_mvv(system, &heat->mvv);
    else
        md_thermometer_sum_heat_into(system->exec, args.count, &args, heat);
    comm_channel_reduce_doubles(system->comm, system->exec, COMM_SUM, (double *)heat,
                                (is_plain ? 1 : 2) * MD_SUM_SLICES);
}

MdReading md_thermometer_read(const MdThermometer *thermometer, MdSystem *system) {
    double kinetic_energy = 0, totals[2] = {0};
    if (md_thermometer_is_plain(thermometer)) {
        kinetic_energy = md_thermo_kinetic_energy(system);
    } else {
        const MdThermometerArgs args = args_of(thermometer, system);
        const MdHeat own = md_thermometer_sum_heat(system->exec, args.count, &args);
        md_thermo_total(system, (MdSum[]){own.mvv, own.atoms}, 2, totals);
        kinetic_energy = 0.5 * system->units.mvv2e * totals[0];
    }
    const MdFreedom freedom = md_thermometer_freedom(thermometer, system);
    const double n = md_freedom_of(&freedom, totals[1]);
    return (MdReading){kinetic_energy, n, md_thermo_temperature(system, kinetic_energy, n)};
}

void md_thermometer_tensor(const MdThermometer *thermometer, MdSystem *system, double tensor[6]) {
    const MdThermometerArgs args = args_of(thermometer, system);
    MdKineticTensor own = md_thermometer_sum_tensor(system->exec, args.count, &args);
    md_thermo_total(system, own.sum, 6, tensor);
    for (int k = 0; k < 6; k++) tensor[k] *= system->units.mvv2e;
}

void md_thermometer_correct_pressure(const MdThermometer *thermometer, MdSystem *system,
                                     MdThermo *thermo) {
    if (md_thermometer_is_plain(thermometer)) return;
    const MdReading reading = md_thermometer_read(thermometer, system);
    thermo->pressure = md_thermo_pressure(system, reading.freedom > 0 ? reading.kinetic_energy : 0,
                                          thermo->virial);
    if (system->tallied < MD_TALLY_TENSOR) return;
    const MdThermometer plain = md_thermometer_of(MD_ALL);
    double heat[6], all[6];
    md_thermometer_tensor(thermometer, system, heat);
    md_thermometer_tensor(&plain, system, all);
    for (int k = 0; k < 6; k++)
        thermo->pressure_tensor[k] +=
            (heat[k] - all[k]) / md_system_volume(system) * system->units.nktv2p;
}

#endif
