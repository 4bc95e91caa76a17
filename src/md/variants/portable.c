/* The portable engine: simple kernels with one atom for each index, written once through views. To
 * build the list, each atom tests those in the cells around it. To get its force, it sums the pair
 * term of lj.h over its row of the list.
 *
 * A half list has each pair once, and adds the opposite force to the neighbor, if that is among the
 * first `list.reacting` atoms and ghosts. Where ghosts react, both ranks of a pair see it, and a
 * `one_sided` test on its direction gives it to one of them. */
#include "md/variants/variants.h"
#include "md/variants/verlet.h"

PORT_DECLARE_FOR(md_portable_build, MdVerletBuild);
PORT_DECLARE_FOR(md_portable_full, MdVerletForce);
PORT_DECLARE_FOR(md_portable_full_tally, MdVerletForce);
PORT_DECLARE_FOR(md_portable_half, MdVerletForce);
PORT_DECLARE_FOR(md_portable_half_tally, MdVerletForce);

#ifdef PORT_TARGET

/* The atom whose row is being filled. */
typedef struct {
    int index, count;
    MdPosition at[3];
} Atom;

PORT_KERNEL_INLINE void consider(const MdVerletBuild *a, Atom *atom, int j, bool one_sided) {
    const MdPosition dx = atom->at[0] - PORT_READ(a->x, j, 0);
    const MdPosition dy = atom->at[1] - PORT_READ(a->x, j, 1);
    const MdPosition dz = atom->at[2] - PORT_READ(a->x, j, 2);
    if (!(dx * dx + dy * dy + dz * dz <= a->reach_squared) || j == atom->index) return;
    if (one_sided && !md_search_takes_ghost(dx, dy, dz)) return;
    if (atom->count < a->list.capacity) PORT_AT(a->list.neighbors, atom->index, atom->count) = j;
    atom->count++;
}

PORT_KERNEL_INLINE void list_owned(const MdVerletBuild *a, Atom *atom, const MdCellBlock *block) {
    const int first = a->list.reacting ? atom->index + 1 : 0;
    for (int y = block->lo[1]; y <= block->hi[1]; y++)
        for (int x = block->lo[0]; x <= block->hi[0]; x++) {
            const int column = md_search_column(&a->cells, x, y);
            const int begin = PORT_AT(a->cells.start, column + block->lo[2]);
            const int end = PORT_AT(a->cells.start, column + block->hi[2] + 1);
            for (int j = begin > first ? begin : first; j < end; j++) consider(a, atom, j, false);
        }
}

PORT_KERNEL_INLINE void list_ghosts(const MdVerletBuild *a, Atom *atom, const MdCellBlock *block) {
    for (int z = block->lo[2]; z <= block->hi[2]; z++)
        for (int y = block->lo[1]; y <= block->hi[1]; y++) {
            const int row = md_bin_index(&a->cells, 0, y, z);
            const int end = PORT_AT(a->cells.bin_start, row + block->hi[0] + 1);
            PORT_NO_UNROLL
            for (int k = PORT_AT(a->cells.bin_start, row + block->lo[0]); k < end; k++) {
                const int j = PORT_AT(a->cells.binned, k);
                consider(a, atom, j, j < a->list.reacting);
            }
        }
}

PORT_FOR(md_portable_build, i, a) {
    Atom atom = {(int)i, 0, {PORT_READ(a->x, i, 0), PORT_READ(a->x, i, 1), PORT_READ(a->x, i, 2)}};
    const MdSearch search = md_search_around(&a->cells, atom.at, a->reach);
    list_owned(a, &atom, &search.owned);
    list_ghosts(a, &atom, &search.ghosts);
    PORT_AT(a->list.count, i) = atom.count;
    if (atom.count > a->list.capacity) port_atomic_max_int(&PORT_AT(a->needed, 0), atom.count);
}

PORT_KERNEL_INLINE void add_force(const MdVerletForce *a, int64_t i, MdForce fx, MdForce fy,
                                  MdForce fz) {
    PORT_ATOMIC_ADD(&PORT_AT(a->f, i, 0), fx);
    PORT_ATOMIC_ADD(&PORT_AT(a->f, i, 1), fy);
    PORT_ATOMIC_ADD(&PORT_AT(a->f, i, 2), fz);
}

/* `half` and `tally` are constants, so each kernel holds only the code that it needs. */
PORT_KERNEL_INLINE void sum_row(const MdVerletForce *a, int64_t i, bool half, bool tally) {
    const MdPosition x = PORT_READ(a->x, i, 0), y = PORT_READ(a->x, i, 1),
                     z = PORT_READ(a->x, i, 2);
    const int count = PORT_AT(a->list.count, i);
    MdForce fx = 0, fy = 0, fz = 0;
    double sums[MD_TALLY_COLUMNS] = {0};
    PORT_NO_UNROLL
    for (int k = 0; k < count; k++) {
        const int j = PORT_AT(a->list.neighbors, i, k);
        const MdForce dx = (MdForce)(x - PORT_READ(a->x, j, 0));
        const MdForce dy = (MdForce)(y - PORT_READ(a->x, j, 1));
        const MdForce dz = (MdForce)(z - PORT_READ(a->x, j, 2));
        const MdForce r2 = dx * dx + dy * dy + dz * dz;
        if (r2 >= a->lj.cutoff_squared) continue;
        const MdForce scale = md_simple_lj_force(&a->lj, r2);
        const bool reacts = half && j < a->list.reacting;
        fx += scale * dx;
        fy += scale * dy;
        fz += scale * dz;
        if (tally) md_simple_lj_tally(&a->lj, dx, dy, dz, reacts ? 1 : 0.5, sums);
        if (reacts) add_force(a, j, -(scale * dx), -(scale * dy), -(scale * dz));
    }
    if (half) {
        add_force(a, i, fx, fy, fz);
    } else {
        PORT_AT(a->f, i, 0) = fx;
        PORT_AT(a->f, i, 1) = fy;
        PORT_AT(a->f, i, 2) = fz;
    }
    PORT_UNROLL
    for (int c = 0; c < MD_TALLY_COLUMNS; c++)
        if (tally && c < a->tally_columns) PORT_AT(a->tally, i, c) = sums[c];
}

PORT_FOR(md_portable_full, i, a) {
    sum_row(a, i, false, false);
}

PORT_FOR(md_portable_full_tally, i, a) {
    sum_row(a, i, false, true);
}

PORT_FOR(md_portable_half, i, a) {
    sum_row(a, i, true, false);
}

PORT_FOR(md_portable_half_tally, i, a) {
    sum_row(a, i, true, true);
}

#else

const MdVerletEngine md_engine_portable = {{.name = "portable",
                                            .lists = &md_verlet_lists,
                                            .check = md_variant_check_run,
                                            .force = md_verlet_force},
                                           md_portable_build,
                                           md_portable_full,
                                           md_portable_full_tally,
                                           md_portable_half,
                                           md_portable_half_tally};

#endif
