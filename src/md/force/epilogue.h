/* The epilogue of the force kernel. While an atom's force is still in registers, the kernel can do
 * some or all of the integrator's work, which saves a pass over memory. It rounds exactly as the
 * integrators' own kernels do, so the result does not depend on which of them ran. */
#ifndef MD_FORCE_EPILOGUE_H
#define MD_FORCE_EPILOGUE_H

#include "md/atoms/block.h"
#include "md/force/pairs.h"

/* Prefetches what the epilogue will touch, so that the team does not wait for it at the end. */
PORT_KERNEL_INLINE void epilogue_prefetch(const MdTraversal *t, const Atoms *atoms) {
    const MdEpilogue *e = &t->epilogue;
    if (!e->advances && !e->sums.rows) return;
    PORT_UNROLL
    for (int k = 0; k < PACK; k += MD_BLOCK) {
        MD_EACH_AXIS (d) {
            port_prefetch(PORT_ADDRESS(e->v, atoms->first + k + MD_BLOCK - 1, d));
            if (e->displacement.count)
                port_prefetch(
                    PORT_ADDRESS(e->displacement.origin[0], atoms->first + k + MD_BLOCK - 1, d));
        }
    }
    for (int d = 0; d < 3 && !PORT_WIDE_TEAMS && !e->advances; d++)
        port_prefetch_to_write(PORT_ADDRESS(t->f, atoms->first + PACK - 1, d));
    for (int k = 0; k < PACK && !PORT_WIDE_TEAMS && e->advances; k += 2)
        port_prefetch_to_write(PORT_ADDRESS(e->next_x, atoms->first + k, 0));
}

/* MPI will write the next ghosts on one thread, into rows that the other cores still have in their
 * caches. That is slow, so this thread fetches the rows for writing now, a few for each pack. */
PORT_KERNEL_INLINE void epilogue_prefetch_ghosts(const MdTraversal *t, const Atoms *atoms) {
    if (PORT_WIDE_TEAMS || atoms->first >= t->epilogue.prefetching_atoms) return;
    const MdEpilogue *e = &t->epilogue;
    const MdPosition *rows =
        PORT_ADDRESS(e->next_x, t->first_ghost + atoms->first * e->ghosts_per_atom, 0);
    for (int64_t k = 0; k < PACK * e->ghosts_per_atom; k += 2) port_prefetch_to_write(rows + 4 * k);
}

/* The same thread will pack positions that the other threads are now writing. So it follows each of
 * them through its share of the atoms, a little behind, and fetches the new rows. */
PORT_KERNEL_INLINE void epilogue_follow_threads(PORT_UNUSED const MdTraversal *t,
                                                PORT_UNUSED const Atoms *atoms) {
#if !PORT_WIDE_TEAMS
    const MdEpilogue *e = &t->epilogue;
    const int behind = atoms->first - e->share / 6;
    if (behind < 0 || atoms->first >= e->share) return;
    for (int row = behind + e->share; row + PACK <= t->first_ghost; row += e->share)
        for (int k = 0; k < PACK; k += 2)
            port_prefetch_for_later(PORT_ADDRESS(e->next_x, row + k, 0));
#endif
}

/* A pack of floats makes two blocks, and `half` tells them apart. */
PORT_KERNEL_INLINE PortVd by_type(const MdEpilogue *e, PortDoublesLean table, const Atoms *atoms,
                                  int half) {
    return md_block_by_type(table, atoms->type + half * MD_BLOCK, MD_BLOCK > 1 && e->one_mass);
}

/* The half kick that ends this step, and the half kick and the drift that start the next. */
PORT_KERNEL_INLINE void advance_atoms(const MdTraversal *t, const Atoms *atoms, bool tally,
                                      const PortVd force[3], int half, MdBlock block) {
    const MdEpilogue *e = &t->epilogue;
    PortVd x[4], v[3], kick[3];
#if PORT_WIDE_TEAMS
    /* In double precision, the position is still in registers. */
    MdRecord record = MIXED ? *MD_RECORD(t->tiles.x, block.first) : atoms->record;
    for (int c = 0; c < 4; c++) x[c] = record.at[c];
#else
    MD_BLOCK_LOAD(x, t->tiles.x, block);
#endif
    MD_BLOCK_LOAD(v, e->v, block);
    const MdOrigin origin = md_displacement_origin(&e->displacement, block);
    const PortVd half_kick = by_type(e, e->half_kick, atoms, half);
    MD_EACH_AXIS (d) {
        kick[d] = half_kick * force[d];
        v[d] += kick[d];
    }
    if (tally) md_closing_keep(&e->closing, t->f, block, x, v);
    MD_EACH_AXIS (d) {
        v[d] += kick[d];
        x[d] += e->timestep * v[d];
    }
    md_displacement_check(&e->displacement, block, origin, x);
    MD_BLOCK_STORE(e->v, block, v);
#if PORT_WIDE_TEAMS
    for (int c = 0; c < 3; c++) record.at[c] = x[c];
    record.at[MD_TYPE_COLUMN] = atoms->type[0];
    *MD_RECORD(e->next_x, block.first) = record;
#else
    MD_BLOCK_STORE(e->next_x, block, x);
#endif
}

/* A tile keeps each of the half step's sums in parts: one for each warp on a GPU, and one for each
 * lane of a vector on a CPU. */
PORT_KERNEL_INLINE double *sum_parts(WarpSums warp_sums, int column, int first,
                                     PORT_UNUSED int count) {
    return PORT_ITEMS(warp_sums, column * md_epilogue_parts(PORT_WARP) + first, count);
}

/* A CPU adds to the parts from the first block on. */
PORT_KERNEL_INLINE void epilogue_clear_sums(const MdEpilogue *e, WarpSums warp_sums) {
    for (int column = 0; !PORT_WIDE_TEAMS && column < e->sums.count * e->sums.slices; column++)
        port_vd_store(sum_parts(warp_sums, column, 0, MD_BLOCK), port_vd_splat(0));
}

enum { SLICES = EXACT ? MD_SUM_SLICES : 1 };

/* Adds the terms of a block's atoms to one of those sums. A GPU's lane only keeps its term, for
 * epilogue_sum_warp. */
PORT_KERNEL_INLINE void epilogue_add(const Atoms *atoms, MdBlock block, int which, PortVd terms) {
    if (PORT_WIDE_TEAMS) {
        port_vd_store(&atoms->terms[which], terms);
    } else if (!EXACT && block.count == MD_BLOCK) {
        double *parts = sum_parts(atoms->warp_sums, which, 0, MD_BLOCK);
        port_vd_store(parts, port_vd_load(parts) + terms);
    } else {
        MdSum sum = {{0}};
        md_block_add(&sum, terms, EXACT, block);
        PORT_UNROLL
        for (int slice = 0; slice < SLICES; slice++)
            *sum_parts(atoms->warp_sums, which * SLICES + slice, 0, 1) += sum.slice[slice];
    }
}

/* Adds up the terms of a warp's first `lanes` lanes, for one of the sums. */
PORT_KERNEL_INLINE void epilogue_sum_warp(PortTeam team, const Atoms *atoms, int which,
                                          unsigned lane, int lanes) {
    MdSum sum = {{0}};
    md_sum_add(&sum, atoms->terms[which], EXACT);
    PORT_UNROLL
    for (int slice = 0; slice < SLICES; slice++) {
        double *part =
            sum_parts(atoms->warp_sums, which * SLICES + slice, (int)(lane / PORT_WARP), 1);
        port_warp_sum(team, part, sum.slice[slice], (int)(lane % PORT_WARP), lanes);
    }
}

/* Stores the team's row of those sums, once all its atoms are done. It has no lanes if it had no
 * atoms. The rows of early teams follow the others'. */
PORT_KERNEL_INLINE void epilogue_store_sums(PortTeam team, const MdTraversal *t, WarpSums warp_sums,
                                            int lanes) {
    const MdEpilogue *e = &t->epilogue;
    const int64_t row = team.index + (port_team_is_early(team) ? t->tile_count : 0);
    const int columns = e->sums.count * e->sums.slices;
    const int parts = PORT_WIDE_TEAMS ? (lanes + PORT_WARP - 1) / PORT_WARP : lanes ? MD_BLOCK : 0;
    port_team_barrier(team);
    PORT_TEAM_RANGE (team, column, columns) {
        double sum = 0;
        for (int part = 0; part < parts; part++) sum += *sum_parts(warp_sums, column, part, 1);
        PORT_AT(e->sums.partial, row * columns + column) = sum;
    }
}

/* Adds up m v^2, with v as it will be after the half kick that ends this step. */
PORT_KERNEL_INLINE void add_closing_mvv(const MdEpilogue *e, const Atoms *atoms,
                                        const PortVd force[3], int half, MdBlock block) {
    const double scale = e->scale ? *e->scale : 1;
    PortVd v[3];
    MD_BLOCK_LOAD(v, e->v, block);
    const PortVd half_kick = by_type(e, e->half_kick, atoms, half);
    MD_EACH_AXIS (d) v[d] = (v[d] + half_kick * force[d]) * scale;
    const PortVd square = v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
    epilogue_add(atoms, block, MD_SUM_MVV, by_type(e, e->mass, atoms, half) * square);
}

#endif
