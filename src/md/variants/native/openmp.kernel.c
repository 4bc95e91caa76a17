/* The native engine on a CPU: OpenMP loops over plain arrays. */
#include "md/variants/native/native.h"

#if !PORT_ON_GPU

/* One atom's row of the list, while it is filled. */
typedef struct {
    int32_t *entries;
    int count, capacity;
} Row;

PORT_INLINE void append(Row *row, int j) {
    if (row->count < row->capacity) row->entries[row->count] = j;
    row->count++;
}

PORT_INLINE void list_owned(const MdVerletBuild *a, int i, const MdCellBlock *block, Row *row) {
    const MdPosition *x = a->x.data, *own = x + 4L * i;
    const int first = a->list.reacting ? i + 1 : 0;
    for (int cy = block->lo[1]; cy <= block->hi[1]; cy++)
        for (int cx = block->lo[0]; cx <= block->hi[0]; cx++) {
            const int32_t *start = a->cells.start.data + md_search_column(&a->cells, cx, cy);
            const int begin = start[block->lo[2]], end = start[block->hi[2] + 1];
            for (int j = begin > first ? begin : first; j < end; j++) {
                const MdPosition *other = x + 4L * j;
                const MdPosition dx = own[0] - other[0], dy = own[1] - other[1];
                const MdPosition dz = own[2] - other[2];
                if (dx * dx + dy * dy + dz * dz <= a->reach_squared && j != i) append(row, j);
            }
        }
}

PORT_INLINE void list_ghosts(const MdVerletBuild *a, int i, const MdCellBlock *block, Row *row) {
    const MdPosition *x = a->x.data, *own = x + 4L * i;
    for (int cz = block->lo[2]; cz <= block->hi[2]; cz++)
        for (int cy = block->lo[1]; cy <= block->hi[1]; cy++) {
            const int32_t *start = a->cells.bin_start.data + md_bin_index(&a->cells, 0, cy, cz);
            for (int k = start[block->lo[0]], end = start[block->hi[0] + 1]; k < end; k++) {
                const int j = a->cells.binned.data[k];
                const MdPosition *ghost = x + 4L * j;
                const MdPosition dx = own[0] - ghost[0], dy = own[1] - ghost[1];
                const MdPosition dz = own[2] - ghost[2];
                if (!(dx * dx + dy * dy + dz * dz <= a->reach_squared)) continue;
                if (j >= a->list.reacting || md_search_takes_ghost(dx, dy, dz)) append(row, j);
            }
        }
}

PORT_BY_HAND(md_native_build, exec, launch, args) {
    const MdVerletBuild a = *args;
    int longest = a.needed.data[0];
#pragma omp parallel for num_threads(exec->threads) schedule(static) firstprivate(a) \
    reduction(max                                                                    \
              : longest)
    for (int i = 0; i < (int)launch->count; i++) {
        Row row = {a.list.neighbors.data + i * a.list.neighbors.any.stride[0], 0, a.list.capacity};
        const MdSearch search = md_search_around(&a.cells, a.x.data + 4L * i, a.reach);
        list_owned(&a, i, &search.owned, &row);
        list_ghosts(&a, i, &search.ghosts, &row);
        a.list.count.data[i] = row.count;
        if (row.count > longest) longest = row.count;
    }
    a.needed.data[0] = longest;
}

/* How a loop writes its forces. A single thread needs no atomics. */
typedef enum { STORE, ADD, ADD_ATOMICALLY } Update;

PORT_INLINE void update(MdForce *at, MdForce value, Update how) {
    if (how == ADD_ATOMICALLY) {
#pragma omp atomic
        *at += value;
    } else {
        *at = how == ADD ? *at + value : value;
    }
}

PORT_INLINE void sum_row(const MdVerletForce *a, int64_t i, Update how, bool tally) {
    const MdPosition *x = a->x.data;
    const MdPosition xi = x[4 * i], yi = x[4 * i + 1], zi = x[4 * i + 2];
    const int32_t *row = a->list.neighbors.data + i * a->list.neighbors.any.stride[0];
    MdForce *f = a->f.data, sum[3] = {0};
    const int64_t column = a->f.any.stride[1];
    double tallies[MD_TALLY_COLUMNS] = {0};
    for (int k = 0, count = a->list.count.data[i]; k < count; k++) {
        const int64_t j = row[k];
        const MdForce d[3] = {(MdForce)(xi - x[4 * j]), (MdForce)(yi - x[4 * j + 1]),
                              (MdForce)(zi - x[4 * j + 2])};
        const MdForce r2 = d[0] * d[0] + d[1] * d[1] + d[2] * d[2];
        if (r2 >= a->lj.cutoff_squared) continue;
        const MdForce scale = md_simple_lj_force(&a->lj, r2);
        const bool reacts = how != STORE && j < a->list.reacting;
        for (int axis = 0; axis < 3; axis++) sum[axis] += scale * d[axis];
        if (tally) md_simple_lj_tally(&a->lj, d[0], d[1], d[2], reacts ? 1 : 0.5, tallies);
        if (!reacts) continue;
        for (int axis = 0; axis < 3; axis++) update(&f[axis * column + j], -(scale * d[axis]), how);
    }
    for (int axis = 0; axis < 3; axis++) update(&f[axis * column + i], sum[axis], how);
    for (int c = 0; c < MD_TALLY_COLUMNS; c++)
        if (tally && c < a->tally_columns)
            a->tally.data[c * a->tally.any.stride[1] + i] = tallies[c];
}

/* Called by every thread of a parallel region, whose end is the barrier. */
PORT_INLINE void sum_rows(const MdVerletForce *args, int64_t atoms, Update how, bool tally) {
    const MdVerletForce a = *args;
#pragma omp for schedule(static) nowait
    for (int64_t i = 0; i < atoms; i++) sum_row(&a, i, how, tally);
}

PORT_BY_HAND(md_native_full, exec, launch, args) {
#pragma omp parallel num_threads(exec->threads)
    sum_rows(args, launch->count, STORE, false);
}

PORT_BY_HAND(md_native_full_tally, exec, launch, args) {
#pragma omp parallel num_threads(exec->threads)
    sum_rows(args, launch->count, STORE, true);
}

PORT_BY_HAND(md_native_half, exec, launch, args) {
#pragma omp parallel num_threads(exec->threads)
    if (exec->threads > 1)
        sum_rows(args, launch->count, ADD_ATOMICALLY, false);
    else
        sum_rows(args, launch->count, ADD, false);
}

PORT_BY_HAND(md_native_half_tally, exec, launch, args) {
#pragma omp parallel num_threads(exec->threads)
    if (exec->threads > 1)
        sum_rows(args, launch->count, ADD_ATOMICALLY, true);
    else
        sum_rows(args, launch->count, ADD, true);
}

PORT_INLINE void step_atoms(const MdNativeStep *args, int64_t atoms, bool drift) {
    const MdNativeStep a = *args;
#pragma omp for schedule(static) nowait
    for (int64_t i = 0; i < atoms; i++) {
        MdPosition *x = a.x + 4 * i;
        MdVelocity *v = a.v + i;
        const MdForce *f = a.f + i;
        const MdVelocity half_kick = (MdVelocity)a.half_kick[(int)x[MD_TYPE_COLUMN]];
        MdVelocity kicked[3];
        for (int k = 0; k < 3; k++)
            kicked[k] = v[k * a.v_stride] + half_kick * (MdVelocity)f[k * a.f_stride];
        for (int k = 0; k < 3 && drift; k++) x[k] += (MdPosition)a.timestep * (MdPosition)kicked[k];
        for (int k = 0; k < 3; k++) v[k * a.v_stride] = kicked[k];
    }
}

PORT_BY_HAND(md_native_kick_drift, exec, launch, args) {
#pragma omp parallel num_threads(exec->threads)
    step_atoms(args, launch->count, true);
}

PORT_BY_HAND(md_native_kick, exec, launch, args) {
#pragma omp parallel num_threads(exec->threads)
    step_atoms(args, launch->count, false);
}

#endif
