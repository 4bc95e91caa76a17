/* compute vacf: the velocity autocorrelation, along x, y and z and in all:
 *
 *     C = sum_i v_i v_i(0) / N
 *
 * v_i(0) is the velocity when the compute was defined. In d dimensions, the integral of C over time
 * is d times the diffusion coefficient (Allen and Tildesley, Computer Simulation of Liquids,
 * chapter 2). */
#include "md/compute/compute.h"
#include "md/compute/group_sums.h"
#include "md/compute/origins.h"
#include "portability/kernel.h"

typedef struct {
    MdVelocitiesLean v;
    MdColumnsLean first_v;
    MdMembers members;
    int count; /* of atoms */
    bool exact;
} MdVacfArgs;

typedef struct {
    MdSum sum[3];
} MdVacfSums;

PORT_DECLARE_REDUCE(md_vacf_sum, MdVacfArgs, MdVacfSums);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE void add_block(const MdVacfArgs *a, MdVacfSums *sums, MdBlock block) {
    PortVd v[3], first_v[3];
    MD_BLOCK_LOAD(v, a->v, block);
    MD_BLOCK_LOAD(first_v, a->first_v, block);
    const PortVd members = md_block_members(&a->members, block);
    MD_EACH_AXIS (d) md_block_add(&sums->sum[d], members * v[d] * first_v[d], a->exact, block);
}

PORT_SUM(md_vacf_sum, i, a, sums) {
    MD_AT_BLOCK(i, a->count, add_block, a, sums);
}

#else

typedef struct {
    MdCompute compute;
    MdProperty *first_v;
} Vacf;

static Status setup(MdCompute *compute, MdSystem *system) {
    return md_origins_mark_velocities(system, "compute", compute->id, "vacf",
                                      &((Vacf *)compute)->first_v);
}

static Status measure(MdCompute *compute, MdSystem *system, MdWant want) {
    (void)want;
    const MdProperty *first_v = ((Vacf *)compute)->first_v;
    TRY(md_origins_check(system, first_v));
    const MdAtoms *atoms = &system->atoms;
    const MdVacfArgs args = {atoms->v.lean, first_v->values.lean,
                             md_members_of(atoms, compute->group), atoms->count,
                             md_system_is_exact(system)};
    MdVacfSums sums = md_vacf_sum(system->exec, atoms->count, &args);
    double *values = compute->quantity.values;
    md_thermo_total(system, sums.sum, 3, values);
    const int64_t members = md_group_count(system, md_subset_of(compute->group));
    for (int d = 0; d < 3 && members; d++) values[d] /= (double)members;
    values[3] = values[0] + values[1] + values[2];
    return STATUS_OK;
}

static void release(MdCompute *compute, MdSystem *system) {
    md_atoms_remove_property(&system->atoms, ((Vacf *)compute)->first_v);
}

const MdComputeStyle md_compute_vacf = {.syntax = {"vacf", sizeof(Vacf), .takes_group = true},
                                        .shape.rows = 4,
                                        .setup = setup,
                                        .measure = measure,
                                        .release = release};

#endif
