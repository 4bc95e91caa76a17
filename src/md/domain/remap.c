#include "md/domain/remap.h"

#include "portability/kernel.h"

typedef struct {
    MdPositionsLean x, shifts;
    MdOriginsLean origins;
    MdMembers members;
    MdBox box, *device_box;
    double old_lo[3], factor[3];
    int axes, count; /* of atoms */
} MdRemapArgs;

/* For an index for each atom, and at least one for each periodic shift. */
PORT_DECLARE_FOR(md_remap_atoms, MdRemapArgs);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE double remapped(const MdRemapArgs *a, int axis, double x) {
    return (x - a->old_lo[axis]) * a->factor[axis] + a->box.lo[axis];
}

PORT_FOR(md_remap_atoms, i, a) {
    const bool moves = i < a->count && md_is_member(&a->members, i);
    PORT_UNROLL
    for (int d = 0; d < 3; d++) {
        if (!md_axes_have(a->axes, d)) continue;
        if (moves) {
            const double x = (double)PORT_AT(a->x, i, d);
            if (a->origins.data)
                PORT_AT(a->origins, i, d) = remapped(a, d, PORT_AT(a->origins, i, d));
            PORT_AT(a->x, i, d) = (MdPosition)remapped(a, d, x);
        }
        if (i < MD_SHIFTS) PORT_AT(a->shifts, i, d) = (MdPosition)md_box_shift(&a->box, (int)i, d);
    }
    if (i == 0) md_box_copy_axes(a->device_box, &a->box, a->axes);
}

#else

void md_remap(MdSystem *system, const MdRemap *remap) {
    const MdBox *old = &system->domain.box;
    MdRemapArgs args = {.x = system->atoms.x.lean,
                        .shifts = system->shifts.lean,
                        .origins = remap->origins,
                        .members = md_members_of(&system->atoms, remap->group),
                        .box = remap->box,
                        .device_box = system->device_box.data,
                        .axes = remap->axes,
                        .count = remap->moves_atoms ? system->atoms.count : 0};
    for (int d = 0; d < 3; d++) {
        args.old_lo[d] = old->lo[d];
        args.factor[d] = md_box_length(&remap->box, d) / md_box_length(old, d);
    }
    md_remap_atoms(system->exec, args.count > MD_SHIFTS ? args.count : MD_SHIFTS, &args);
    md_system_adopt_box(system, &remap->box, remap->axes);
}

#endif
