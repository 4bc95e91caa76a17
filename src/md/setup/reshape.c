#include "md/setup/reshape.h"

#include "md/domain/atom_views.h"
#include "portability/kernel.h"

typedef struct {
    MdAtomViews atoms;
    MdMembers members;
    MdBox from;
    int dimensions, axis;
} MdReshapeArgs;

PORT_DECLARE_FOR(md_reshape_remap_atoms, MdReshapeArgs);
PORT_DECLARE_FOR(md_reshape_clear_images, MdReshapeArgs);

#ifdef PORT_TARGET

PORT_FOR(md_reshape_remap_atoms, i, a) {
    if (!md_is_member(&a->members, i)) return;
    const MdBox *from = &a->from, *to = &a->atoms.box;
    for (int d = 0; d < a->dimensions; d++) {
        const double offset = (double)PORT_AT(a->atoms.x, i, d) - from->lo[d];
        const double fraction = 1 / md_box_length(from, d) * offset;
        PORT_AT(a->atoms.x, i, d) = (MdPosition)(md_box_length(to, d) * fraction + to->lo[d]);
    }
}

PORT_FOR(md_reshape_clear_images, i, a) {
    PORT_AT(a->atoms.image, i, a->axis) = 0;
}

#else

Status md_reshape_axis(MdSystem *system, int axis, double lo, double hi, const bool give_way[3]) {
    MdDomain *domain = &system->domain;
    const double volume = md_system_volume(system);
    MdBox box = domain->box;
    box.lo[axis] = lo;
    box.hi[axis] = hi;
    if (!(lo < hi)) return BAD_INPUT("%clo would not lie below %chi", 'x' + axis, 'x' + axis);
    TRY(md_domain_set_box(domain, box));
    const int others = give_way[0] + give_way[1] + give_way[2];
    if (others == 0) return STATUS_OK;

    const double ratio = volume / md_system_volume(system);
    box = domain->box;
    for (int d = 0; d < 3; d++) {
        if (!give_way[d]) continue;
        const double middle = 0.5 * (box.lo[d] + box.hi[d]);
        const double half = 0.5 * md_box_length(&box, d) * (others == 2 ? sqrt(ratio) : ratio);
        box.lo[d] = middle - half;
        box.hi[d] = middle + half;
    }
    return md_domain_set_box(domain, box);
}

Status md_reshape_boundaries(MdSystem *system, MdSpace space) {
    MdDomain *domain = &system->domain;
    TRY(md_space_check(&space));
    for (int d = 0; d < 3; d++) {
        const MdReshapeArgs args = {md_atom_views(system), .axis = d};
        if (md_space_wraps(&domain->space, d) && !md_space_wraps(&space, d))
            md_reshape_clear_images(system->exec, system->atoms.count, &args);
    }
    domain->space = space;
    return md_domain_set_box(domain, domain->box);
}

void md_reshape_remap(MdSystem *system, MdGroup group, MdBox from) {
    const MdReshapeArgs args = {md_atom_views(system), md_members_of(&system->atoms, group),
                                .from = from,
                                .dimensions = md_space_dimensions(&system->domain.space)};
    md_reshape_remap_atoms(system->exec, system->atoms.count, &args);
}

#endif
