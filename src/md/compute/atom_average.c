#include "md/compute/atom_average.h"

#include "portability/kernel.h"

typedef struct {
    MdColumnsLean table;
    PortDoublesLean values;
    MdMembers members;
    int from, to; /* columns of the table; `from` is -1 for none */
    bool is_last;
    double samples;
} MdAtomAverageArgs;

PORT_DECLARE_FOR(md_atom_average_accumulate, MdAtomAverageArgs);

#ifdef PORT_TARGET

PORT_FOR(md_atom_average_accumulate, i, a) {
    double sum = PORT_AT(a->values, i);
    if (a->from >= 0) sum += PORT_AT(a->table, i, a->from);
    if (a->is_last) sum = md_is_member(&a->members, i) ? sum / a->samples : 0;
    PORT_AT(a->table, i, a->to) = sum;
}

#else

Status md_atom_average_create(MdAtomAverage *average, MdSystem *system) {
    const int columns = average->samples > 1 ? 2 * average->count : average->count;
    return md_atoms_add_property(&system->atoms, system->exec, NULL, columns, &average->property);
}

void md_atom_average_add(const MdAtomAverage *average, MdSystem *system, int index,
                         PortDoubles values, bool is_first, bool is_last) {
    const int sum = average->count + index;
    const MdAtomAverageArgs args = {average->property->values.lean,
                                    values.lean,
                                    md_members_of(&system->atoms, average->group),
                                    .from = is_first ? -1 : sum,
                                    .to = is_last ? index : sum,
                                    .is_last = is_last,
                                    .samples = (double)average->samples};
    md_atom_average_accumulate(system->exec, system->atoms.count, &args);
}

#endif
