#include "md/fix/heat_sums.h"

#include "comm/exchange.h"
#include "portability/kernel.h"

typedef struct {
    MdMotion motion;
    MdThermal counted, scaled;
    const double *strain;
    MdColumnsLean tally;
    int virial_columns; /* 1 for the trace, 3 for the diagonal, or 0 for MD_HEAT_SCALED */
    bool kicks, has_axes;
} MdHeatArgs;

typedef struct {
    double sum[MD_HEAT_SUMS];
} MdHeatSums;

typedef struct {
    MdSum sum[MD_HEAT_SUMS];
} MdHeatExactSums;

/* Exact sums are so much slower to join that they have their own kernel. */
PORT_DECLARE_REDUCE(md_heat_sum_atoms, MdHeatArgs, MdHeatSums);
PORT_DECLARE_REDUCE(md_heat_sum_atoms_exactly, MdHeatArgs, MdHeatExactSums);

#ifdef PORT_TARGET

typedef struct {
    PortVd of[MD_HEAT_SUMS];
} Terms;

PORT_KERNEL_INLINE void load_virial(const MdHeatArgs *a, MdBlock block, PortVd virial[3]) {
    PortVd scalars[MD_TALLY_XX], diagonal[MD_TALLY_XY];
    if (a->virial_columns == 1) {
        MD_BLOCK_LOAD(scalars, a->tally, block);
        MD_EACH_AXIS (d) virial[d] = d == 0 ? scalars[MD_TALLY_VIRIAL] : port_vd_splat(0);
    } else {
        MD_BLOCK_LOAD(diagonal, a->tally, block);
        MD_EACH_AXIS (d) virial[d] = diagonal[MD_TALLY_XX + d];
    }
}

PORT_KERNEL_INLINE Terms terms_of(const MdHeatArgs *a, MdBlock block) {
    const MdMotion *motion = &a->motion;
    Terms terms;
    PortVd v[3], f[3], counted[3], scaled[3];
    /* The loads come first, so that a GPU waits for them all at once. */
    MD_BLOCK_LOAD(v, motion->v, block);
    MD_BLOCK_LOAD(f, motion->f, block);
    const PortVd mass = md_block_look_up(motion->mass, motion->x, motion->one_mass, block);
    const PortVd half_kick =
        md_motion_half_kicks(motion, block) * md_block_members(&motion->members, block);
    terms.of[MD_HEAT_ATOMS] = md_thermal_mask(&a->counted, motion->x, block, counted);
    MD_EACH_AXIS (d) scaled[d] = port_vd_splat(0);
    if (a->has_axes) md_thermal_mask(&a->scaled, motion->x, block, scaled);

    PortVd *mvv = &terms.of[MD_HEAT_AXES];
    MD_EACH_AXIS (d) {
        if (a->kicks) v[d] += half_kick * f[d];
        if (a->strain) v[d] *= md_block_factor(scaled[d], a->strain[d]);
        mvv[d] = counted[d] * mass * v[d] * v[d];
        terms.of[MD_HEAT_SCALED + d] = scaled[d] * mvv[d];
    }
    terms.of[MD_HEAT_MVV] = mvv[0] + mvv[1] + mvv[2];
    if (a->virial_columns) load_virial(a, block, &terms.of[MD_HEAT_VIRIAL]);
    return terms;
}

PORT_KERNEL_INLINE void add_terms(const MdHeatArgs *a, MdHeatSums *sums, MdBlock block) {
    const Terms terms = terms_of(a, block);
    MD_EACH_COLUMN (k, terms.of)
        if (k < MD_HEAT_AXES || a->has_axes) sums->sum[k] += md_block_total(terms.of[k], block);
}

PORT_SUM(md_heat_sum_atoms, i, a, sums) {
    MD_AT_BLOCK(i, a->motion.count, add_terms, a, sums);
}

PORT_KERNEL_INLINE void add_terms_exactly(const MdHeatArgs *a, MdHeatExactSums *sums,
                                          MdBlock block) {
    const Terms terms = terms_of(a, block);
    MD_EACH_COLUMN (k, terms.of)
        if (k < MD_HEAT_AXES || a->has_axes) md_block_add(&sums->sum[k], terms.of[k], true, block);
}

PORT_SUM(md_heat_sum_atoms_exactly, i, a, sums) {
    MD_AT_BLOCK(i, a->motion.count, add_terms_exactly, a, sums);
}

#else

static MdHeatArgs args_of(const MdFix *fix, const MdSystem *system, const MdHeatRequest *request,
                          bool has_virial) {
    const MdThermometer *thermometer = request->thermometer;
    const bool has_axes = request->count > MD_HEAT_AXES;
    const int columns = fix->tally == MD_TALLY_TENSOR ? 3 : 1;
    return (MdHeatArgs){.motion = md_motion_of(system, fix->group),
                        .counted =
                            md_thermometer_thermal(thermometer, system, thermometer->subset.group),
                        .scaled = md_thermometer_thermal(fix->thermometer, system, fix->group),
                        .strain = request->strain,
                        .tally = system->tally.lean,
                        .virial_columns = has_axes && has_virial ? columns : 0,
                        .kicks = request->closes,
                        .has_axes = has_axes};
}

void md_heat_sum(const MdFix *fix, MdSystem *system, const MdHeatRequest *request, double *sums) {
    const MdHeatArgs args = args_of(fix, system, request, request->closes);
    const int atoms = system->atoms.count;
    if (md_system_is_exact(system))
        md_heat_sum_atoms_exactly_into(system->exec, atoms, &args, (MdHeatExactSums *)sums);
    else
        md_heat_sum_atoms_into(system->exec, atoms, &args, (MdHeatSums *)sums);
    comm_channel_reduce_doubles(system->comm, system->exec, COMM_SUM, sums,
                                request->count * md_heat_slices(system));
}

void md_heat_read(const MdFix *fix, MdSystem *system, double totals[MD_HEAT_SUMS]) {
    const MdHeatRequest request = {fix->thermometer, .count = MD_HEAT_SUMS};
    const MdHeatArgs args = args_of(fix, system, &request, true);
    if (md_system_is_exact(system)) {
        MdHeatExactSums own = md_heat_sum_atoms_exactly(system->exec, system->atoms.count, &args);
        md_thermo_total(system, own.sum, MD_HEAT_SUMS, totals);
        return;
    }
    const MdHeatSums own = md_heat_sum_atoms(system->exec, system->atoms.count, &args);
    for (int k = 0; k < MD_HEAT_SUMS; k++) totals[k] = own.sum[k];
    comm_reduce_doubles(system->comm, COMM_SUM, totals, MD_HEAT_SUMS);
}

#endif
