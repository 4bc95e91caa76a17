/* compute msd: the mean-square displacement of the unwrapped atoms from where they were when it was
 * defined, along x, y and z and in all, in the square of the script's unit of length:
 *
 *     MSD = sum_i (x_i - x_i(0) - c)^2 / N
 *
 * c is the displacement of the centre of mass under `com yes`, and else 0. In a liquid the MSD
 * grows as 6 D t (Einstein, Ann. Phys. 322, 549). */
#include "md/compute/compute.h"
#include "md/compute/group_sums.h"
#include "md/compute/origins.h"
#include "md/domain/atom_views.h"
#include "portability/kernel.h"

typedef struct {
    MdAtomViews atoms;
    MdColumns origin;
    MdMembers members;
    int axis;
    bool comoving, exact;
} MdMsdArgs;

/* Sums over the displacements d along one axis. */
enum { MD_MSD_SQUARE, MD_MSD_PLAIN, MD_MSD_WEIGHTED, MD_MSD_MASS, MD_MSD_SUMS };
typedef struct {
    MdSum sum[MD_MSD_SUMS];
} MdMsdSums;

PORT_DECLARE_REDUCE(md_msd_sum, MdMsdArgs, MdMsdSums);

#ifdef PORT_TARGET

PORT_SUM(md_msd_sum, i, a, sums) {
    if (!md_is_member(&a->members, i)) return;
    double x[3];
    md_atom_unwrapped(&a->atoms, i, x);
    const double d = x[a->axis] - PORT_AT(a->origin, i, a->axis);
    md_sum_add(&sums->sum[MD_MSD_SQUARE], d * d, a->exact);
    if (!a->comoving) return;
    const double mass = md_atom_mass(&a->atoms, i);
    md_sum_add(&sums->sum[MD_MSD_PLAIN], d, a->exact);
    md_sum_add(&sums->sum[MD_MSD_WEIGHTED], mass * d, a->exact);
    md_sum_add(&sums->sum[MD_MSD_MASS], mass, a->exact);
}

#else

typedef struct {
    MdCompute compute;
    bool comoving;
    MdProperty *origin;
} Msd;

static const MdArgument arguments[] = {
    {"com", "yes|no", MD_YES_NO, MD_INTO(Msd, comoving)}, {"average", .kind = MD_ONLY_NO}, {0}};

static Status setup(MdCompute *compute, MdSystem *system) {
    return md_origins_mark(system, "compute", compute->id, "msd", &((Msd *)compute)->origin);
}

/* For the displacements d, the sum of (d - c)^2 is that of d^2 - 2 c d + c^2. */
static double measure_axis(const Msd *msd, MdSystem *system, int64_t atoms, int axis) {
    const MdMsdArgs args = {md_atom_views(system),
                            msd->origin->values,
                            md_members_of(&system->atoms, msd->compute.group),
                            axis,
                            msd->comoving,
                            md_system_is_exact(system)};
    MdMsdSums sums = md_msd_sum(system->exec, system->atoms.count, &args);
    double total[MD_MSD_SUMS];
    md_thermo_total(system, sums.sum, MD_MSD_SUMS, total);
    const double shift = msd->comoving ? total[MD_MSD_WEIGHTED] / total[MD_MSD_MASS] : 0;
    const double square = total[MD_MSD_SQUARE] - 2 * shift * total[MD_MSD_PLAIN];
    const double mean = square / (double)atoms + shift * shift;
    return mean < 0 ? 0 : mean;
}

static Status measure(MdCompute *compute, MdSystem *system, MdWant want) {
    (void)want;
    const Msd *msd = (Msd *)compute;
    double *values = compute->quantity.values;
    TRY(md_origins_check(system, msd->origin));
    if (msd->comoving) TRY(md_system_upload_masses(system));
    const int64_t atoms = md_group_count(system, md_subset_of(compute->group));
    for (int k = 0; k < 3; k++) values[k] = atoms ? measure_axis(msd, system, atoms, k) : 0;
    values[3] = values[0] + values[1] + values[2];
    return STATUS_OK;
}

static void release(MdCompute *compute, MdSystem *system) {
    md_atoms_remove_property(&system->atoms, ((Msd *)compute)->origin);
}

const MdComputeStyle md_compute_msd = {
    .syntax = {"msd", sizeof(Msd), .arguments = arguments, .takes_group = true},
    .shape.rows = 4,
    .setup = setup,
    .measure = measure,
    .release = release};

#endif
