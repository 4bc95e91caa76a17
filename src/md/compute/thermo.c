#include "md/compute/thermo.h"

#include "md/domain/closing.h"
#include "portability/kernel.h"

typedef struct {
    MdBox box;
    MdPositionsLean x;
    MdVelocitiesLean v;
    MdForcesLean f;
    PortLongsLean id;
    PortDoublesLean mass; /* for each type */
    MdColumnsLean tally;
    double mvv2e;
    int count; /* of atoms */
    bool exact, has_tensor, one_mass;
    bool has_moved_on; /* v is what closing.h has kept, and x and f are no longer of this step */
} MdThermoArgs;

PORT_DECLARE_REDUCE(md_thermo_sum_kinetic, MdThermoArgs, MdSum);
/* Exact sums are five times as large, and so much slower to join that they have their own kernel.
 */
PORT_DECLARE_REDUCE(md_thermo_sum_all, MdThermoArgs, MdThermoSums);
PORT_DECLARE_REDUCE(md_thermo_sum_all_exactly, MdThermoArgs, MdThermoExactSums);

#ifdef PORT_TARGET

/* The terms of m v^2, and of the kinetic tensor in units of energy. */
typedef struct {
    PortVd mvv, tensor[6];
} Kinetic;

PORT_KERNEL_INLINE Kinetic kinetic_of(const MdThermoArgs *a, MdBlock block) {
    const int first[6] = {0, 1, 2, 0, 0, 1}, second[6] = {0, 1, 2, 1, 2, 2};
    PortVd v[3], mvv[6];
    MD_BLOCK_LOAD(v, a->v, block);
    const PortVd mass = md_block_look_up(a->mass, a->x, a->one_mass, block);
    Kinetic kinetic;
    MD_EACH_COLUMN (k, mvv) {
        mvv[k] = mass * v[first[k]] * v[second[k]];
        kinetic.tensor[k] = a->mvv2e * mvv[k];
    }
    kinetic.mvv = mvv[0] + mvv[1] + mvv[2];
    return kinetic;
}

PORT_KERNEL_INLINE void add_kinetic(const MdThermoArgs *a, MdSum *sum, MdBlock block) {
    md_block_add(sum, kinetic_of(a, block).mvv, a->exact, block);
}

PORT_SUM(md_thermo_sum_kinetic, i, a, sum) {
    MD_AT_BLOCK(i, a->count, add_kinetic, a, sum);
}

typedef struct {
    PortVd of[MD_THERMO_SUMS];
} Terms;

/* The terms of a block's atoms. The first is NaN if the atom is lost, or its force not finite. */
PORT_KERNEL_INLINE Terms terms_of(const MdThermoArgs *a, MdBlock block) {
    PortVd tally[MD_TALLY_TENSOR], scalars[MD_TALLY_XX], x[MD_MOVED_COLUMNS], f[3];
    MD_EACH_COLUMN (c, tally) tally[c] = port_vd_splat(0);
    MD_EACH_AXIS (d) x[d] = f[d] = port_vd_splat(a->box.lo[d]);
    /* The loads come first, so that a GPU waits for them all at once. */
    MD_BLOCK_LOAD(scalars, a->tally, block);
    if (a->has_tensor) MD_BLOCK_LOAD(tally, a->tally, block);
    if (!a->has_moved_on) {
        MD_BLOCK_LOAD(x, a->x, block);
        MD_BLOCK_LOAD(f, a->f, block);
    }
    const Kinetic kinetic = kinetic_of(a, block);

    Terms terms;
    terms.of[MD_THERMO_MVV] = kinetic.mvv;
    MD_EACH_AXIS (d) /* 0 f is NaN unless f is finite */
        terms.of[MD_THERMO_MVV] += md_nan_if_lost(&a->box, d, x[d], 0 * f[d]);
    MD_EACH_COLUMN (c, scalars) terms.of[MD_THERMO_ENERGY + c] = scalars[c];
    MD_EACH_COLUMN (k, kinetic.tensor)
        terms.of[MD_THERMO_XX + k] = tally[MD_TALLY_XX + k] + kinetic.tensor[k];
    return terms;
}

/* Lowers `culprit` to the id of any atom with a scalar term that is not smaller than `limit`. */
PORT_KERNEL_INLINE void find_culprit(const MdThermoArgs *a, const Terms *terms, double limit,
                                     int64_t *culprit, MdBlock block) {
    PortVd fits = port_vd_splat(-1);
    PORT_UNROLL
    for (int k = 0; k < MD_THERMO_XX; k++)
        fits = port_vd_below(port_vd_max(terms->of[k], -terms->of[k]), port_vd_splat(limit), fits);
    for (uint32_t left = ~port_vd_signs(fits) & ((1U << block.count) - 1); left; left &= left - 1)
        *culprit = port_least(*culprit, PORT_AT(a->id, block.first + port_lowest_bit(left)));
}

PORT_KERNEL_INLINE MdThermoSums no_sums(void) {
    const MdThermoSums none = {INT64_MAX, {0}};
    return none;
}

PORT_KERNEL_INLINE void join_sums(MdThermoSums *sums, const MdThermoSums *other) {
    sums->culprit = port_least(sums->culprit, other->culprit);
    port_add_doubles(sums->sum, other->sum, sizeof sums->sum);
}

PORT_KERNEL_INLINE void add_all(const MdThermoArgs *a, MdThermoSums *sums, MdBlock block) {
    const Terms terms = terms_of(a, block);
    find_culprit(a, &terms, HUGE_VAL, &sums->culprit, block);
    MD_EACH_COLUMN (k, terms.of) sums->sum[k] += md_block_total(terms.of[k], block);
}

PORT_REDUCE(md_thermo_sum_all, no_sums, join_sums, i, a, sums) {
    MD_AT_BLOCK(i, a->count, add_all, a, sums);
}

PORT_KERNEL_INLINE MdThermoExactSums no_exact_sums(void) {
    const MdThermoExactSums none = {INT64_MAX, {{{0}}}};
    return none;
}

PORT_KERNEL_INLINE void join_exact_sums(MdThermoExactSums *sums, const MdThermoExactSums *other) {
    sums->culprit = port_least(sums->culprit, other->culprit);
    port_add_doubles((double *)sums->sum, (const double *)other->sum, sizeof sums->sum);
}

PORT_KERNEL_INLINE void add_all_exactly(const MdThermoArgs *a, MdThermoExactSums *sums,
                                        MdBlock block) {
    const Terms terms = terms_of(a, block);
    find_culprit(a, &terms, MD_SUM_MOST_TERM, &sums->culprit, block);
    MD_EACH_COLUMN (k, terms.of)
        if (k < MD_THERMO_XX || a->has_tensor)
            md_block_add(&sums->sum[k], terms.of[k], true, block);
}

PORT_REDUCE(md_thermo_sum_all_exactly, no_exact_sums, join_exact_sums, i, a, sums) {
    MD_AT_BLOCK(i, a->count, add_all_exactly, a, sums);
}

#else

_Static_assert(sizeof(MdThermoSums) <= PORT_SMALL_VALUE_BYTES,
               "a record must give the same bits for the temperature as md_thermo_sum_kinetic");

static MdThermoArgs thermo_args(const MdSystem *system) {
    const MdAtoms *atoms = &system->atoms;
    const MdVelocities v = {system->keeps_closing ? atoms->f.any : atoms->v.any};
    return (MdThermoArgs){.box = md_system_yardstick(system),
                          .x = atoms->x.lean,
                          .v = v.lean,
                          .f = atoms->f.lean,
                          .id = atoms->id.lean,
                          .mass = system->type_mass.lean,
                          .tally = system->tally.lean,
                          .mvv2e = system->units.mvv2e,
                          .count = atoms->count,
                          .exact = md_system_is_exact(system),
                          .one_mass = md_system_has_one_mass(system),
                          .has_moved_on = system->keeps_closing,
                          .has_tensor = system->tallied == MD_TALLY_TENSOR};
}

void md_thermo_total(MdSystem *system, MdSum *sums, int count, double *totals) {
    comm_reduce_doubles(system->comm, COMM_SUM, (double *)sums, count * MD_SUM_SLICES);
    for (int k = 0; k < count; k++) totals[k] = md_sum_value(&sums[k]);
}

void md_thermo_sum_mvv(MdSystem *system, MdSum *sum) {
    const MdThermoArgs args = thermo_args(system);
    md_thermo_sum_kinetic_into(system->exec, system->atoms.count, &args, sum);
}

double md_thermo_kinetic_energy(MdSystem *system) {
    if (system->recorded) return 0.5 * system->units.mvv2e * system->recorded->sum[MD_THERMO_MVV];
    const MdThermoArgs args = thermo_args(system);
    /* The message is as long as a record's, so that MPI adds up the ranks in the same order. */
    MdSum sums[MD_THERMO_SUMS] = {
        [MD_THERMO_MVV] = md_thermo_sum_kinetic(system->exec, system->atoms.count, &args)};
    double totals[MD_THERMO_SUMS];
    md_thermo_total(system, sums, MD_THERMO_SUMS, totals);
    return 0.5 * system->units.mvv2e * totals[MD_THERMO_MVV];
}

double md_thermo_temperature(const MdSystem *system, double kinetic_energy, double freedom) {
    return freedom > 0 ? 2 * kinetic_energy / (freedom * system->units.boltzmann) : 0;
}

double md_thermo_pressure(const MdSystem *system, double kinetic_energy, double virial) {
    const double volume = md_system_volume(system), tail = system->tail_virial / volume;
    const int dimensions = md_space_dimensions(&system->domain.space);
    return ((2 * kinetic_energy + virial) / dimensions + tail) / volume * system->units.nktv2p;
}

void md_thermo_record(MdSystem *system, MdThermoRecord *record) {
    const MdThermoArgs args = thermo_args(system);
    if (args.exact)
        md_thermo_sum_all_exactly_into(system->exec, system->atoms.count, &args, &record->exact);
    else
        md_thermo_sum_all_into(system->exec, system->atoms.count, &args, &record->plain);
}

MdThermoSums md_thermo_total_record(MdSystem *system, const MdThermoRecord *record) {
    MdSum sums[MD_THERMO_SUMS];
    for (int k = 0; k < MD_THERMO_SUMS; k++)
        sums[k] =
            md_system_is_exact(system) ? record->exact.sum[k] : (MdSum){{record->plain.sum[k]}};
    MdThermoSums totals = {.culprit = record->plain.culprit};
    md_thermo_total(system, sums, MD_THERMO_SUMS, totals.sum);
    return totals;
}

static MdThermoSums sum_now(MdSystem *system) {
    const MdThermoArgs args = thermo_args(system);
    MdThermoRecord record;
    if (args.exact)
        record.exact = md_thermo_sum_all_exactly(system->exec, system->atoms.count, &args);
    else
        record.plain = md_thermo_sum_all(system->exec, system->atoms.count, &args);
    return md_thermo_total_record(system, &record);
}

static Status report_culprit(MdSystem *system, int64_t culprit) {
    comm_reduce_longs(system->comm, COMM_MIN, &culprit, 1);
    if (culprit != INT64_MAX) return md_system_report_lost(system, culprit);
    return RUN_FAILED("step %lld: the energy or the pressure is not finite",
                      (long long)system->step);
}

Status md_thermo_measure(MdSystem *system, MdThermo *thermo) {
    const MdThermoSums sums = system->recorded ? *system->recorded : sum_now(system);
    const double *total = sums.sum, volume = md_system_volume(system);
    *thermo = (MdThermo){.kinetic_energy = 0.5 * system->units.mvv2e * total[MD_THERMO_MVV],
                         .tail_energy = system->tail_energy / volume,
                         .virial = total[MD_THERMO_VIRIAL]};
    thermo->pair_energy = total[MD_THERMO_ENERGY] + thermo->tail_energy;
    const double freedom =
        md_space_dimensions(&system->domain.space) * ((double)system->atoms.total - 1);
    thermo->temperature = md_thermo_temperature(system, thermo->kinetic_energy, freedom);
    thermo->pressure =
        md_thermo_pressure(system, freedom > 0 ? thermo->kinetic_energy : 0, thermo->virial);
    const double tail = system->tail_virial / volume;

    double all = thermo->kinetic_energy + thermo->pair_energy + thermo->pressure;
    for (int k = 0; k < 6 && system->tallied == MD_TALLY_TENSOR; k++) {
        const double sum = total[MD_THERMO_XX + k] + (k < 3 ? tail : 0);
        all += thermo->pressure_tensor[k] = sum / volume * system->units.nktv2p;
    }
    if (system->domain.space.is_flat) thermo->pressure_tensor[2] = 0; /* it holds only rounding */
    return isfinite(all) ? STATUS_OK : report_culprit(system, sums.culprit);
}

#endif
