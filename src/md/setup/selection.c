#include "md/setup/selection.h"

#include "md/compute/digest.h"
#include "md/domain/atom_views.h"
#include "md/math/random.h"
#include "portability/kernel.h"

typedef struct {
    PortInts marks;
    MdAtomViews atoms;
    MdMembers members;
    MdCriterion criterion;
    MdSelectMode mode;
} MdSelectArgs;

PORT_DECLARE_FOR(md_selection_apply, MdSelectArgs);

typedef struct {
    PortInts marks;
    MdAtomViews atoms;
    double probability;
    uint32_t seed;
} MdChanceArgs;

PORT_DECLARE_FOR(md_selection_draw, MdChanceArgs);

typedef struct {
    PortInts marks;
    PortLongs id;
    uint64_t salt, limit;
} MdLotArgs;

PORT_DECLARE_REDUCE(md_selection_count_lots, MdLotArgs, double);
PORT_DECLARE_FOR(md_selection_keep_lots, MdLotArgs);

PORT_DECLARE_REDUCE(md_selection_sum_marks, PortInts, double);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE bool meets_criterion(const MdSelectArgs *a, int64_t i) {
    const MdSequence *sequence = &a->criterion.sequence;
    const int64_t number =
        a->criterion.by_type ? MD_TYPE_OF(a->atoms.x, i) + 1 : PORT_AT(a->atoms.id, i);
    if (number < sequence->first || number > sequence->last) return false;
    if (sequence->stride > 1 && (number - sequence->first) % sequence->stride) return false;
    if (a->criterion.test.data && PORT_AT(a->criterion.test, i) == 0) return false;
    double x[3];
    md_atom_position(&a->atoms, i, x);
    return md_is_member(&a->members, i) && md_region_holds(&a->criterion.subset.region, x);
}

PORT_FOR(md_selection_apply, i, a) {
    if (meets_criterion(a, i) != (a->mode == MD_SELECT_ONLY))
        PORT_AT(a->marks, i) = a->mode == MD_SELECT_ALSO;
}

PORT_FOR(md_selection_draw, i, a) {
    if (!PORT_AT(a->marks, i)) return;
    double x[3];
    md_atom_position(&a->atoms, i, x);
    uint32_t state = md_park_miller_at(a->seed, x);
    PORT_AT(a->marks, i) = md_park_miller_draw(&state) <= a->probability;
}

/* An atom's lot is a hash of its id, which no two atoms share. */
PORT_KERNEL_INLINE bool has_low_lot(const MdLotArgs *a, int64_t i) {
    return PORT_AT(a->marks, i) & (md_digest_mix((uint64_t)PORT_AT(a->id, i) + a->salt) < a->limit);
}

PORT_SUM(md_selection_count_lots, i, a, count) {
    *count += has_low_lot(a, i);
}

PORT_FOR(md_selection_keep_lots, i, a) {
    PORT_AT(a->marks, i) = has_low_lot(a, i);
}

PORT_SUM(md_selection_sum_marks, i, marks, count) {
    *count += PORT_AT(*marks, i);
}

#else

MdSelection md_selection_create(MdSystem *system) {
    MdSelection selection = {.system = system};
    PORT_CREATE(system->exec, &selection.marks, "selection", system->atoms.count);
    return selection;
}

void md_selection_destroy(MdSelection *selection) {
    PORT_DESTROY(&selection->marks);
}

MdSelection md_selection_copy(const MdSelection *selection) {
    const MdSelection copy = md_selection_create(selection->system);
    port_view_deep_copy(copy.system->exec, copy.marks.any, selection->marks.any);
    return copy;
}

void md_select(MdSelection *selection, MdSelectMode mode, MdCriterion criterion) {
    const MdSystem *system = selection->system;
    const MdSelectArgs args = {selection->marks, md_atom_views(system),
                               md_members_of(&system->atoms, criterion.subset.group), criterion,
                               mode};
    md_selection_apply(system->exec, system->atoms.count, &args);
}

void md_select_by_chance(MdSelection *selection, double probability, uint32_t seed) {
    const MdSystem *system = selection->system;
    const MdChanceArgs args = {selection->marks, md_atom_views(system), probability, seed};
    md_selection_draw(system->exec, system->atoms.count, &args);
}

/* The atoms with the lowest lots stay. Bisection finds the lot below which there are just enough.
 */
void md_select_exactly(MdSelection *selection, int64_t count, uint32_t seed) {
    MdSystem *system = selection->system;
    MdLotArgs args = {selection->marks, system->atoms.id, .salt = md_digest_mix(seed)};
    for (uint64_t bit = UINT64_C(1) << 63; bit; bit >>= 1) {
        args.limit += bit;
        int64_t below = (int64_t)md_selection_count_lots(system->exec, system->atoms.count, &args);
        comm_reduce_longs(system->comm, COMM_SUM, &below, 1);
        if (below == count) break;
        if (below > count) args.limit -= bit;
    }
    md_selection_keep_lots(system->exec, system->atoms.count, &args);
}

int64_t md_selection_count(const MdSelection *selection) {
    const MdSystem *system = selection->system;
    int64_t count =
        (int64_t)md_selection_sum_marks(system->exec, system->atoms.count, &selection->marks);
    comm_reduce_longs(system->comm, COMM_SUM, &count, 1);
    return count;
}

#endif
