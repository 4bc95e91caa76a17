#include "md/compute/group_sums.h"

#include "md/compute/thermo.h"
#include "md/domain/atom_views.h"
#include "portability/kernel.h"

typedef struct {
    MdAtomViews atoms;
    MdForces f;
    MdSelector selector;
    MdMembers also; /* a second group that the counted atoms must be in */
    MdCenterQuantity quantity;
    const MdBox *device_box; /* if it is to take the place of the atoms' */
    bool exact;
} MdGroupArgs;

PORT_DECLARE_REDUCE(md_group_count_atoms, MdGroupArgs, double);
PORT_DECLARE_REDUCE(md_group_sum_center, MdGroupArgs, MdCenterSums);
PORT_DECLARE_REDUCE(md_group_find_bounds, MdGroupArgs, MdBox);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE bool counts(const MdGroupArgs *a, int64_t i) {
    return md_is_selected(&a->selector, a->atoms.x.lean, i);
}

PORT_SUM(md_group_count_atoms, i, a, count) {
    *count += counts(a, i) && md_is_member(&a->also, i);
}

PORT_SUM(md_group_sum_center, i, a, center) {
    if (!counts(a, i)) return;
    const double mass = md_atom_mass(&a->atoms, i);
    double x[3];
    md_atom_position(&a->atoms, i, x);
    const MdBox *box = a->device_box ? a->device_box : &a->atoms.box;
    for (int k = 0; k < 3; k++) x[k] += PORT_AT(a->atoms.image, i, k) * md_box_length(box, k);
    PORT_UNROLL
    for (int k = 0; k < 3; k++) {
        const double term = a->quantity == MD_CENTER_POSITION ? mass * x[k]
                            : a->quantity == MD_CENTER_VELOCITY
                                ? mass * (double)PORT_AT(a->atoms.v, i, k)
                                : (double)PORT_AT(a->f, i, k);
        md_sum_add(&center->sum[k], term, a->exact);
    }
    md_sum_add(&center->sum[MD_CENTER_MASS], mass, a->exact);
}

PORT_KERNEL_INLINE MdBox no_bounds(void) {
    const MdBox none = {{1e20, 1e20, 1e20}, {-1e20, -1e20, -1e20}};
    return none;
}

PORT_KERNEL_INLINE void widen(MdBox *bounds, const MdBox *other) {
    PORT_UNROLL
    for (int k = 0; k < 3; k++) {
        bounds->lo[k] = fmin(bounds->lo[k], other->lo[k]);
        bounds->hi[k] = fmax(bounds->hi[k], other->hi[k]);
    }
}

PORT_REDUCE(md_group_find_bounds, no_bounds, widen, i, a, bounds) {
    MdBox point;
    md_atom_position(&a->atoms, i, point.lo);
    md_atom_position(&a->atoms, i, point.hi);
    if (counts(a, i)) widen(bounds, &point);
}

#else

static MdGroupArgs args_of(const MdSystem *system, MdSubset subset) {
    return (MdGroupArgs){.atoms = md_atom_views(system),
                         .f = system->atoms.f,
                         .selector = md_selector_of(&system->atoms, subset.group, &subset.region),
                         .exact = md_system_is_exact(system)};
}

static int64_t count_in(MdSystem *system, MdSubset subset, MdGroup also) {
    if (md_subset_is_all(&subset) && also == MD_ALL) return system->atoms.total;
    MdGroupArgs args = args_of(system, subset);
    args.also = md_members_of(&system->atoms, also);
    int64_t count = (int64_t)md_group_count_atoms(system->exec, system->atoms.count, &args);
    comm_reduce_longs(system->comm, COMM_SUM, &count, 1);
    return count;
}

int64_t md_group_count(MdSystem *system, MdSubset subset) {
    return count_in(system, subset, MD_ALL);
}

int64_t md_group_count_shared(MdSystem *system, MdGroup one, MdGroup other) {
    return count_in(system, md_subset_of(one), other);
}

double md_group_center(MdSystem *system, MdSubset subset, MdCenterQuantity quantity,
                       double vector[3]) {
    MdGroupArgs args = args_of(system, subset);
    args.quantity = quantity;
    MdCenterSums own = md_group_sum_center(system->exec, system->atoms.count, &args);
    double totals[MD_CENTER_SUMS];
    md_thermo_total(system, own.sum, MD_CENTER_SUMS, totals);
    const double mass = totals[MD_CENTER_MASS];
    for (int k = 0; k < 3; k++)
        vector[k] = quantity == MD_CENTER_FORCE || mass == 0 ? totals[k] : totals[k] / mass;
    return mass;
}

void md_group_sum_positions(MdSystem *system, MdGroup group, MdCenterSums *sums) {
    MdGroupArgs args = args_of(system, md_subset_of(group));
    args.quantity = MD_CENTER_POSITION;
    args.device_box = system->device_box.data;
    md_group_sum_center_into(system->exec, system->atoms.count, &args, sums);
}

MdBox md_group_bounds(MdSystem *system, MdSubset subset) {
    const MdGroupArgs args = args_of(system, subset);
    MdBox bounds = md_group_find_bounds(system->exec, system->atoms.count, &args);
    comm_reduce_doubles(system->comm, COMM_MIN, bounds.lo, 3);
    comm_reduce_doubles(system->comm, COMM_MAX, bounds.hi, 3);
    return bounds;
}

#endif
