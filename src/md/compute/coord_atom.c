/* compute coord/atom: how many atoms lie within a cutoff of each atom. It may count only those of a
 * second group, and has a column for each range of types. Atoms outside the group get 0. */
#include "md/compute/compute.h"
#include "md/neighbor/range.h"
#include "portability/kernel.h"

typedef struct {
    MdRange range;
    MdMembers members;
    MdColumnsLean values;
    uint64_t types[MD_MAX_TYPE_PAIRS]; /* for each column, a bit for each type that it counts */
    int columns;
} MdCoordAtomArgs;

PORT_DECLARE_FOR(md_coord_atom_count, MdCoordAtomArgs);

#ifdef PORT_TARGET

PORT_FOR(md_coord_atom_count, i, a) {
    const MdRange *range = &a->range;
    int first = 0; /* the first column, which is often the only one, stays in a register */
    for (int c = 1; c < a->columns; c++) PORT_AT(a->values, i, c) = 0;
    if (md_is_member(&a->members, i)) {
        MD_EACH_IN_RANGE (pair, range, (int)i) {
            if (!md_range_is_member(range, pair.row) ||
                md_range_is_excluded(range, (int)i, pair.row))
                continue;
            const int type = MD_TYPE_OF(range->x, pair.row);
            first += (int)(a->types[0] >> type & 1);
            for (int c = 1; c < a->columns; c++)
                PORT_AT(a->values, i, c) += (double)(a->types[c] >> type & 1);
        }
    }
    PORT_AT(a->values, i, 0) = first;
}

#else

typedef struct {
    MdCompute compute;
    int style;
    double cutoff;
    MdTypePairs types;
    MdRangeSearch search;
} Coordination;

static const MdArgument arguments[] = {
    {NULL, "cutoff", MD_CHOICE, MD_INTO(Coordination, style), .words = "cutoff",
     .lacking = "orientorder"},
    {NULL, "Rcut", MD_POSITIVE, MD_INTO(Coordination, cutoff)},
    {NULL, "[type]...", MD_TYPE_RANGES, MD_INTO(Coordination, types)},
    {"group", "group2-ID", MD_GROUP_ID, MD_INTO(Coordination, search.range.group)},
    {"group", "[type]...", MD_TYPE_RANGES, MD_INTO(Coordination, types)},
    {0}};

static Status setup(MdCompute *compute, MdSystem *system) {
    MdTypePairs *types = &((Coordination *)compute)->types;
    if (types->count == 0) types->pair[types->count++].last[0] = system->type_count - 1;
    compute->quantity.atom_columns = types->count > 1 ? types->count : 0;
    return STATUS_OK;
}

static Status measure(MdCompute *compute, MdSystem *system, MdWant want) {
    (void)want;
    Coordination *self = (Coordination *)compute;
    TRY(md_range_check_distance(system, self->cutoff, "the cutoff of compute coord/atom"));
    TRY(md_range_search_update(&self->search, system, self->cutoff));
    MdCoordAtomArgs args = {self->search.range, md_members_of(&system->atoms, compute->group),
                            compute->quantity.atom_values.lean, .columns = self->types.count};
    for (int c = 0; c < args.columns; c++)
        for (int type = self->types.pair[c].first[0]; type <= self->types.pair[c].last[0]; type++)
            args.types[c] |= UINT64_C(1) << type;
    md_coord_atom_count(system->exec, system->atoms.count, &args);
    return STATUS_OK;
}

static void release(MdCompute *compute, MdSystem *system) {
    (void)system;
    md_range_search_destroy(&((Coordination *)compute)->search);
}

const MdComputeStyle md_compute_coord_atom = {
    .syntax = {"coord/atom", sizeof(Coordination), arguments, .takes_group = true},
    .shape.has_atom_values = true,
    .setup = setup,
    .measure = measure,
    .release = release};

#endif
