#include "md/setup/retype.h"

#include "md/math/random.h"
#include "portability/kernel.h"

typedef struct {
    MdAtomViews atoms;
    MdSelection selection;
    int type;
} MdRetypeArgs;

PORT_DECLARE_REDUCE(md_retype_chosen, MdRetypeArgs, double);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE bool is_chosen(const MdSelection *selection, const MdAtomViews *atoms,
                                  int64_t i) {
    const int64_t id = PORT_AT(atoms->id, i);
    const int type = MD_TYPE_OF(atoms->x, i);
    if (id < selection->first_id || id > selection->last_id) return false;
    if (type < selection->first_type || type > selection->last_type) return false;
    double x[3];
    md_atom_position(atoms, i, x);
    if (!md_region_holds(&selection->region, x)) return false;
    uint32_t state = md_park_miller_at(selection->seed, x);
    return md_park_miller_draw(&state) <= selection->fraction;
}

PORT_SUM(md_retype_chosen, i, a, count) {
    if (!is_chosen(&a->selection, &a->atoms, i)) return;
    PORT_AT(a->atoms.x, i, MD_TYPE_COLUMN) = (MdPosition)a->type;
    *count += 1;
}

#else

MdSelection md_selection_all(void) {
    return (MdSelection){.last_id = INT64_MAX, .last_type = MD_MAX_TYPES - 1, .fraction = 1};
}

int64_t md_retype(MdSystem *system, const MdSelection *selection, int type) {
    const MdRetypeArgs args = {md_atom_views(system), *selection, type};
    int64_t count = (int64_t)md_retype_chosen(system->exec, system->atoms.count, &args);
    comm_reduce_longs(system->comm, COMM_SUM, &count, 1);
    system->tallied = MD_TALLY_NONE;
    return count;
}

#endif
