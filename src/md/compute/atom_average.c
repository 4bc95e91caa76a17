#include "md/compute/atom_average.h"

#include "portability/kernel.h"

typedef struct {
    MdColumnsLean table;
    PortDoublesLean values;
    MdMembers members;
    int from, to; /* columns of the table; `from` is -1 for none */
    double divisor;
} MdAtomAverageArgs;

PORT_DECLARE_FOR(md_atom_average_accumulate, MdAtomAverageArgs);

#ifdef PORT_TARGET

PORT_FOR(md_atom_average_accumulate, i, a) {
    const double sum = (a->from < 0 ? 0 : PORT_AT(a->table, i, a->from)) + PORT_AT(a->values, i);
    PORT_AT(a->table, i, a->to) = md_is_member(&a->members, i) ? sum / a->divisor : 0;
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
                                    .divisor = is_last ? (double)average->samples : 1};
    md_atom_average_accumulate(system->exec, system->atoms.count, &args);
}

#endif
