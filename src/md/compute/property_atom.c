/* compute property/atom: attributes of the atoms, as the columns of a compute. Atoms outside the
 * group get 0. */
#include "md/compute/compute.h"

typedef struct {
    MdCompute compute;
    MdNames names;
} Properties;

static const MdArgument arguments[] = {{NULL, "attribute...", MD_NAMES, MD_INTO(Properties, names)},
                                       {0}};

static Status setup(MdCompute *compute, MdSystem *system) {
    (void)system;
    const MdNames *names = &((Properties *)compute)->names;
    for (int k = 0; k < names->count; k++) {
        if (md_attribute_find(names->name[k]) < 0)
            return BAD_INPUT("'%.80s' is not an attribute of the atoms", names->name[k]);
        compute->reads_forces |= names->name[k][0] == 'f';
    }
    compute->quantity.atom_columns = names->count > 1 ? names->count : 0;
    return STATUS_OK;
}

static Status measure(MdCompute *compute, MdSystem *system, MdWant want) {
    (void)want;
    const MdNames *names = &((Properties *)compute)->names;
    for (int k = 0; k < names->count; k++)
        TRY(md_attribute_write(system, md_attribute_find(names->name[k]), compute->group,
                               md_column_of(compute->quantity.atom_values, k)));
    return STATUS_OK;
}

const MdComputeStyle md_compute_property_atom = {
    .syntax = {"property/atom", sizeof(Properties), arguments, .takes_group = true},
    .shape.has_atom_values = true,
    .setup = setup,
    .measure = measure};
