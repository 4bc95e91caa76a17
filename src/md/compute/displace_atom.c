/* compute displace/atom: how far each unwrapped atom has moved since the compute was defined,
 *
 *     d_i = x_i - x_i(0)
 *
 * along x, y and z, and then the length of that. Atoms outside the group get 0. */
#include "md/compute/compute.h"
#include "md/compute/origins.h"
#include "md/domain/atom_views.h"
#include "portability/kernel.h"

typedef struct {
    MdAtomViews atoms;
    MdColumnsLean origin, values;
    MdMembers members;
} MdDisplaceAtomArgs;

PORT_DECLARE_FOR(md_displace_atom_measure, MdDisplaceAtomArgs);

#ifdef PORT_TARGET

PORT_FOR(md_displace_atom_measure, i, a) {
    const bool is_member = md_is_member(&a->members, i);
    double d[3];
    md_atom_unwrapped(&a->atoms, i, d);
    MD_EACH_AXIS (k) d[k] = is_member ? d[k] - PORT_AT(a->origin, i, k) : 0;
    MD_EACH_AXIS (k) PORT_AT(a->values, i, k) = d[k];
    PORT_AT(a->values, i, 3) = sqrt(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]);
}

#else

typedef struct {
    MdCompute compute;
    MdProperty *origin;
} Displacement;

static Status setup(MdCompute *compute, MdSystem *system) {
    return md_origins_mark(system, "compute", compute->id, "displace/atom",
                           &((Displacement *)compute)->origin);
}

static Status measure(MdCompute *compute, MdSystem *system, MdWant want) {
    (void)want;
    const MdProperty *origin = ((Displacement *)compute)->origin;
    TRY(md_origins_check(system, origin));
    const MdDisplaceAtomArgs args = {md_atom_views(system), origin->values.lean,
                                     compute->quantity.atom_values.lean,
                                     md_members_of(&system->atoms, compute->group)};
    md_displace_atom_measure(system->exec, system->atoms.count, &args);
    return STATUS_OK;
}

static void release(MdCompute *compute, MdSystem *system) {
    md_atoms_remove_property(&system->atoms, ((Displacement *)compute)->origin);
}

const MdComputeStyle md_compute_displace_atom = {
    .syntax = {"displace/atom", sizeof(Displacement), .unsupported = "refresh",
               .takes_group = true},
    .shape = {.has_atom_values = true, .atom_columns = 4},
    .setup = setup,
    .measure = measure,
    .release = release};

#endif
