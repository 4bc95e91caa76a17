#include "md/neighbor/sort.h"

#include "md/atoms/fields.h"
#include "portability/kernel.h"

/* A counting sort counts the atoms of each cell, scans the counts, and scatters the atoms. The
 * order in which they land within a cell depends on the threads' timing, so a last kernel puts the
 * atoms of each cell back into their earlier order. */
typedef struct {
    MdCells cells;
    MdPositionsLean x;
    PortLongsLean id;
    int first;          /* the row of the first atom to sort */
    PortIntsLean start; /* for each cell: its count, and after the scan its first place */
    PortIntsLean cell, arrival, order; /* as in MdSort */
    bool are_ghosts;
} MdSortArgs;

typedef struct {
    MdSortArgs sort;
    MdFieldCopies fields;
} MdSortMoveArgs;

PORT_DECLARE_FOR(md_sort_count_atoms, MdSortArgs);
PORT_DECLARE_FOR(md_sort_count_rows, MdSortArgs);
PORT_DECLARE_FOR(md_sort_scatter, MdSortArgs);
PORT_DECLARE_FOR(md_sort_place_atoms, MdSortMoveArgs);
PORT_DECLARE_FOR(md_sort_place_rows, MdSortArgs);

#ifdef PORT_TARGET

PORT_KERNEL_INLINE int cell_within(const MdSortArgs *a, int64_t atom, int axis, int margin) {
    return md_cell_nearest(&a->cells, axis, (double)PORT_AT(a->x, atom, axis), margin);
}

PORT_KERNEL_INLINE void count(const MdSortArgs *a, int64_t i, int cell) {
    PORT_AT(a->cell, i) = cell;
    PORT_AT(a->arrival, i) = port_atomic_add_int(&PORT_AT(a->start, cell), 1);
}

PORT_FOR(md_sort_count_atoms, i, a) {
    if (PORT_AT(a->id, i) == 0) {
        PORT_AT(a->cell, i) = -1;
        return;
    }
    const int x = cell_within(a, i, 0, 0), y = cell_within(a, i, 1, 0), z = cell_within(a, i, 2, 0);
    count(a, i, md_cell_index(&a->cells, x, y, z));
}

/* Rounding can put a ghost just inside a face of the subdomain. It belongs across that face. */
PORT_KERNEL_INLINE void push_into_margin(const MdSortArgs *a, int64_t atom, int cell[3]) {
    const MdCells *cells = &a->cells;
    double nearest = (double)INFINITY;
    int axis = 0, outside = -1;
    for (int d = 0; d < 3; d++) {
        const double below = (double)PORT_AT(a->x, atom, d) - cells->origin[d];
        const double above = cells->slices[d] / cells->inverse_edge[d] - below;
        if (cells->margin[d] == 0 || fmin(below, above) >= nearest) continue;
        nearest = fmin(below, above);
        axis = d;
        outside = below < above ? -1 : cells->count[d];
    }
    PORT_UNROLL
    for (int d = 0; d < 3; d++)
        if (d == axis) cell[d] = outside;
}

PORT_FOR(md_sort_count_rows, i, a) {
    int cell[3];
    PORT_UNROLL
    for (int d = 0; d < 3; d++) cell[d] = cell_within(a, a->first + i, d, a->cells.margin[d]);
    if (a->are_ghosts && md_cell_is_owned(&a->cells, cell[0], cell[1], cell[2]))
        push_into_margin(a, a->first + i, cell);
    count(a, i, md_bin_index(&a->cells, cell[0], cell[1], cell[2]));
}

PORT_FOR(md_sort_scatter, i, a) {
    const int cell = PORT_AT(a->cell, i);
    if (cell >= 0) PORT_AT(a->order, PORT_AT(a->start, cell) + PORT_AT(a->arrival, i)) = (int)i;
}

PORT_KERNEL_INLINE int place_of(const MdSortArgs *a, int atom) {
    const int cell = PORT_AT(a->cell, atom), end = PORT_AT(a->start, cell + 1);
    int place = PORT_AT(a->start, cell);
    PORT_NO_UNROLL
    for (int k = place; k < end; k++) place += PORT_AT(a->order, k) < atom;
    return place;
}

PORT_FOR(md_sort_place_atoms, k, a) {
    const int atom = PORT_AT(a->sort.order, k);
    md_fields_copy(&a->fields, place_of(&a->sort, atom), atom);
}

PORT_FOR(md_sort_place_rows, k, a) {
    const int row = PORT_AT(a->order, k);
    PORT_AT(a->cells.binned, place_of(a, row)) = a->first + row;
}

#else

void md_sort_destroy(MdSort *sort, MdCells *cells) {
    PORT_DESTROY(&sort->cell);
    PORT_DESTROY(&sort->arrival);
    PORT_DESTROY(&sort->order);
    PORT_DESTROY(&cells->cell_of_slice);
    PORT_DESTROY(&cells->start);
    PORT_DESTROY(&cells->bin_start);
    PORT_DESTROY(&cells->binned);
}

typedef void CountKernel(PortExec *exec, int64_t count, const MdSortArgs *args);

/* Counts, scans and scatters. Fills in the work arrays of `args`. */
static void scatter(MdSort *sort, PortExec *exec, CountKernel *count_kernel, int count,
                    PortInts *start, int64_t cell_count, MdSortArgs *args) {
    PORT_RESERVE(exec, &sort->cell, "cell of atom", count);
    PORT_RESERVE(exec, &sort->arrival, "arrival in cell", count);
    PORT_RESERVE(exec, &sort->order, "atoms by cell", count);
    PORT_RESERVE(exec, start, "cell start", cell_count + 1);
    args->cell = sort->cell.lean;
    args->arrival = sort->arrival.lean;
    args->order = sort->order.lean;
    args->start = start->lean;
    port_view_zero(exec, port_view_rows(start->any, 0, cell_count + 1));
    count_kernel(exec, count, args);
    port_scan_ints(exec, *start, cell_count);
    md_sort_scatter(exec, count, args);
}

void md_sort_atoms(MdSort *sort, MdCells *cells, MdSystem *system) {
    MdAtoms *atoms = &system->atoms;
    const int64_t cell_count = (int64_t)cells->count[0] * cells->count[1] * cells->count[2];
    MdSortMoveArgs args = {{*cells, atoms->x.lean, .id = atoms->id.lean},
                           md_fields_to_spares(atoms, system->exec)};
    scatter(sort, system->exec, md_sort_count_atoms, atoms->count, &cells->start, cell_count,
            &args.sort);
    atoms->count -= atoms->departed;
    atoms->departed = atoms->ghosts = 0;
    md_sort_place_atoms(system->exec, atoms->count, &args);
    for (int k = 0; k < atoms->field_count; k++) md_field_swap(&atoms->fields[k]);
}

void md_sort_bin(MdSort *sort, MdCells *cells, PortExec *exec, MdPositions x, int first, int count,
                 bool are_ghosts) {
    int64_t cell_count = 1;
    for (int d = 0; d < 3; d++) cell_count *= cells->count[d] + 2 * cells->margin[d];
    PORT_RESERVE(exec, &cells->binned, "rows by cell", count + MD_BINNED_SPARE);
    MdSortArgs args = {*cells, x.lean, .first = first, .are_ghosts = are_ghosts};
    scatter(sort, exec, md_sort_count_rows, count, &cells->bin_start, cell_count, &args);
    md_sort_place_rows(exec, count, &args);
}

#endif
