/* compute heat/flux: the heat flux times the volume, in the units of an energy times a velocity:
 *
 *     J = sum_i (K_i + U_i) v_i - sum_i S_i v_i
 *
 * K, U and the stress S come from three other computes (Irving and Kirkwood, J. Chem. Phys. 18,
 * 817). The vector has J along x, y and z, and then the same for the first, convective, sum. */
#include "base/memory.h"
#include "md/compute/compute.h"
#include "portability/kernel.h"

#include <stdlib.h>

typedef struct {
    MdVelocitiesLean v;
    MdColumnsLean kinetic, potential, stress;
    MdMembers members;
    double stress_to_energy;
    int count; /* of atoms */
    bool exact;
} MdHeatFluxArgs;

typedef struct {
    MdSum sum[6];
} MdHeatFluxSums;

PORT_DECLARE_REDUCE(md_heat_flux_sum, MdHeatFluxArgs, MdHeatFluxSums);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE void add_block(const MdHeatFluxArgs *a, MdHeatFluxSums *sums, MdBlock block) {
    const int at[3][3] = {{0, 3, 4}, {3, 1, 5}, {4, 5, 2}}; /* the stress's column for two axes */
    PortVd v[3], kinetic[1], potential[1], stress[6];
    MD_BLOCK_LOAD(v, a->v, block);
    MD_BLOCK_LOAD(kinetic, a->kinetic, block);
    MD_BLOCK_LOAD(potential, a->potential, block);
    MD_BLOCK_LOAD(stress, a->stress, block);
    const PortVd members = md_block_members(&a->members, block);
    MD_EACH_AXIS (d) {
        const PortVd carried = members * (kinetic[0] + potential[0]) * v[d];
        const PortVd work =
            stress[at[d][0]] * v[0] + stress[at[d][1]] * v[1] + stress[at[d][2]] * v[2];
        md_block_add(&sums->sum[d], carried - members * a->stress_to_energy * work, a->exact,
                     block);
        md_block_add(&sums->sum[3 + d], carried, a->exact, block);
    }
}

PORT_SUM(md_heat_flux_sum, i, a, sums) {
    MD_AT_BLOCK(i, a->count, add_block, a, sums);
}

#else

enum { KINETIC, POTENTIAL, STRESS, INPUTS };

typedef struct {
    MdCompute compute;
    char *ids[INPUTS];
} HeatFlux;

static const MdArgument arguments[] = {{NULL, "ke-ID", MD_WORD, MD_INTO(HeatFlux, ids[KINETIC])},
                                       {NULL, "pe-ID", MD_WORD, MD_INTO(HeatFlux, ids[POTENTIAL])},
                                       {NULL, "stress-ID", MD_WORD, MD_INTO(HeatFlux, ids[STRESS])},
                                       {0}};

static Status find_input(const MdCompute *compute, int input, MdCompute **found) {
    const MdComputeStyle *const styles[] = {&md_compute_ke_atom, &md_compute_pe_atom,
                                            &md_compute_stress_atom};
    return md_computes_require_style(compute->lookup.computes,
                                     ((const HeatFlux *)compute)->ids[input], styles[input], found);
}

static Status setup(MdCompute *compute, MdSystem *system) {
    (void)system;
    for (int k = 0; k < INPUTS; k++) TRY(find_input(compute, k, &(MdCompute *){NULL}));
    return STATUS_OK;
}

/* Looking up one column brings all of that compute's up to date. */
static Status measure_input(const MdCompute *compute, int input, MdColumnsLean *values) {
    MdCompute *found = NULL;
    TRY(find_input(compute, input, &found));
    char *name = base_format("c_%s%s", found->id, input == STRESS ? "[1]" : "");
    Status status = compute->lookup.column(compute->lookup.context, name, &(MdAtomColumn){0});
    free(name);
    *values = found->quantity.atom_values.lean;
    return status;
}

static Status measure(MdCompute *compute, MdSystem *system, MdWant want) {
    (void)want;
    MdHeatFluxArgs args = {.v = system->atoms.v.lean,
                           .members = md_members_of(&system->atoms, compute->group),
                           .stress_to_energy = 1 / system->units.nktv2p,
                           .count = system->atoms.count,
                           .exact = md_system_is_exact(system)};
    TRY(measure_input(compute, STRESS, &args.stress));
    TRY(measure_input(compute, POTENTIAL, &args.potential));
    TRY(measure_input(compute, KINETIC, &args.kinetic));
    MdHeatFluxSums sums = md_heat_flux_sum(system->exec, args.count, &args);
    md_thermo_total(system, sums.sum, 6, compute->quantity.values);
    return STATUS_OK;
}

static const bool extensive[6] = {true, true, true, true, true, true};

const MdComputeStyle md_compute_heat_flux = {
    .syntax = {"heat/flux", sizeof(HeatFlux), arguments, .takes_group = true},
    .shape = {.rows = 6, .extensive = extensive},
    .setup = setup,
    .measure = measure};

#endif
