#include "md/math/random.h"
#include "md/setup/fill_kernels.h"

/* How far a walk along a row has come. */
typedef struct {
    bool writes;
    int64_t slot, id; /* of the next atom */
} Walk;

PORT_KERNEL_INLINE void visit_site(const MdFillArgs *a, Walk *walk, const double x[3], int type) {
    if (!md_fill_box_holds(&a->box, x) || !md_region_holds(&a->region, x)) return;
    const int64_t id = walk->id++;
    if (!md_fill_box_holds(&a->own, x) || id > a->last_id) return;
    if (walk->writes) md_atom_place(&a->atoms, walk->slot, id, type, x);
    walk->slot++;
}

PORT_KERNEL_INLINE void walk_lattice_row(const MdFillArgs *a, Walk *walk, int64_t row) {
    const MdLatticeRange *all = &a->cells, *own = &a->own_cells;
    const int64_t rows_in_plane = all->last[1] - all->first[1] + 1;
    const int64_t j = all->first[1] + row % rows_in_plane, k = all->first[2] + row / rows_in_plane;
    if (j < own->first[1] || j > own->last[1] || k < own->first[2] || k > own->last[2]) return;
    /* The ids depend on other ranks' atoms earlier in the row; the count does not. */
    for (int64_t i = walk->writes ? all->first[0] : own->first[0]; i <= own->last[0]; i++) {
        for (int b = 0; b < a->lattice.basis_count; b++) {
            const double *basis = a->lattice.basis[b];
            const double cell[3] = {(double)i + basis[0], (double)j + basis[1],
                                    (double)k + basis[2]};
            double x[3];
            md_lattice_to_box(&a->lattice, cell, x);
            visit_site(a, walk, x, a->types[b]);
        }
    }
}

PORT_KERNEL_INLINE void walk_random_row(const MdFillArgs *a, Walk *walk, int64_t row) {
    const int warm_up = 30; /* draws that LAMMPS discards */
    uint32_t state = md_park_miller_skip(a->seed, warm_up + row * MD_RANDOM_ROW_SITES * 3);
    for (int site = 0; site < MD_RANDOM_ROW_SITES; site++) {
        double x[3];
        for (int k = 0; k < 3; k++)
            x[k] = a->bounds.lo[k] + md_park_miller_draw(&state) * md_box_length(&a->bounds, k);
        visit_site(a, walk, x, a->types[0]);
    }
}

PORT_KERNEL_INLINE void walk_row(const MdFillArgs *a, Walk *walk, int64_t row) {
    if (a->seed)
        walk_random_row(a, walk, a->first_row + row);
    else
        walk_lattice_row(a, walk, a->first_row + row);
}

PORT_FOR(md_fill_count_rows, row, a) {
    Walk walk = {false, 0, INT64_MIN}; /* no id is known yet, so none may be past the last */
    walk_row(a, &walk, row);
    PORT_AT(a->own_before, row) = walk.slot;
}

PORT_SUM(md_fill_write_rows, row, a, made) {
    const int64_t before = PORT_AT(a->own_before, row), first_slot = a->first_slot + before;
    Walk walk = {true, first_slot, a->first_id + PORT_AT(a->all_before, row)};
    if (PORT_AT(a->own_before, row + 1) > before) walk_row(a, &walk, row);
    *made += (double)(walk.slot - first_slot);
}

PORT_FOR(md_fill_copy_atoms, i, a) {
    const MdAtomViews *atoms = &a->atoms;
    const int64_t id = PORT_AT(atoms->id, i), nx = a->copies[0], ny = a->copies[1];
    const int type = MD_TYPE_OF(atoms->x, i);
    double origin[3];
    MdVelocity v[3];
    md_atom_unwrapped(atoms, i, origin);
    for (int k = 0; k < 3; k++) v[k] = PORT_AT(atoms->v, i, k);
    for (int64_t copy = 0; copy < nx * ny * a->copies[2]; copy++) {
        const int64_t shift[3] = {copy % nx, copy / nx % ny, copy / nx / ny};
        const int64_t slot = copy * a->count + i;
        double x[3];
        for (int k = 0; k < 3; k++)
            x[k] = origin[k] + (double)shift[k] * md_box_length(&atoms->box, k);
        md_atom_place(atoms, slot, id + copy * a->highest_id, type, x);
        for (int k = 0; k < 3; k++) PORT_AT(atoms->v, slot, k) = v[k];
    }
}

PORT_INLINE int64_t no_id(void) {
    return 0;
}

PORT_INLINE void keep_higher(int64_t *highest, const int64_t *id) {
    if (*id > *highest) *highest = *id;
}

PORT_REDUCE(md_fill_find_highest_id, no_id, keep_higher, i, atoms, highest) {
    keep_higher(highest, &PORT_AT(atoms->id, i));
}
