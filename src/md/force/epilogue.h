/* The epilogue of the force kernel. While an atom's force is still in registers, the kernel can do
 * some or all of the integrator's work, which saves a pass over memory. It rounds exactly as the
 * integrators' own kernels do, so the result does not depend on which of them ran. */
#ifndef MD_FORCE_EPILOGUE_H
#define MD_FORCE_EPILOGUE_H

#include "md/force/pack.h"

/* Prefetches what the epilogue will read, so that the team does not wait for it at the end. */
PORT_KERNEL_INLINE void epilogue_prefetch(const MdEpilogue *e, const Atoms *atoms) {
    if (!e->advances && !e->sums.rows) return;
    for (int k = 0; k < (PACK > 1 ? atoms->count : 1); k += 2) {
        if (!PORT_WIDE_TEAMS && e->advances)
            port_prefetch_to_write(MD_RECORD(e->next_x, atoms->first + k));
        PORT_UNROLL
        for (int d = 0; d < (PORT_WIDE_TEAMS ? 3 : 1); d++) {
            port_prefetch(&PORT_AT(e->v, atoms->first + k, d));
            if (e->displacement.count)
                port_prefetch(&PORT_AT(e->displacement.origin[0], atoms->first + k, d));
        }
    }
}

/* The half kick that ends this step, and the half kick and the drift that start the next. */
PORT_KERNEL_INLINE void advance_atoms(const MdTraversal *t, const Atoms *atoms, bool tally,
                                      double force[3][PACK]) {
    const MdEpilogue *e = &t->epilogue;
    double kick[3][PACK];
    for (int k = 0; k < PACK; k++) {
        const double half_kick = PORT_AT(e->half_kick, atoms->type[k]);
        PORT_UNROLL
        for (int d = 0; d < 3; d++) kick[d][k] = half_kick * force[d][k];
    }
    EACH_ATOM (atoms, k) {
        const int64_t i = (int64_t)atoms->first + k;
        /* A GPU in double precision still has the position in its registers. */
        MdRecord x = MIXED || !PORT_WIDE_TEAMS ? *MD_RECORD(t->tiles.x, i) : atoms->record;
        const MdOrigin origin = md_displacement_origin(&e->displacement, i);
        double v[4] = {0};
        PORT_UNROLL
        for (int d = 0; d < 3; d++) v[d] = (double)PORT_AT(e->v, i, d) + kick[d][k];
        PORT_UNROLL
        for (int d = 0; d < 3; d++) {
            if (tally) md_closing_keep(&e->closing, t->f, i, d, x.at[d], v[d]);
            v[d] += kick[d][k];
        }
        PORT_UNROLL
        for (int c = 0; c < MD_RECORD_WIDTH; c++) x.at[c] += e->timestep * v[c];
        md_displacement_test_atom(&e->displacement, i, origin, x.at);
        PORT_UNROLL
        for (int d = 0; d < 3; d++) PORT_AT(e->v, i, d) = (MdVelocity)v[d];
        *MD_RECORD(e->next_x, i) = x;
    }
}

/* Adds the terms of a pack's atoms to one of the half step's sums. A GPU keeps a sum for each
 * warp, and a CPU one for the tile. */
PORT_KERNEL_INLINE void epilogue_add(const MdEpilogue *e, const Atoms *atoms, int which,
                                     const double term[PACK]) {
    enum { SLICES = EXACT ? MD_SUM_SLICES : 1 };
    const int before = atoms->warp * atoms->warp_atoms;
    MdSum sum = {{0}};
    EACH_ATOM (atoms, k) md_sum_add(&sum, term[k], EXACT);
    double *to =
        PORT_ITEMS(atoms->warp_sums, (atoms->warp * e->sums.count + which) * SLICES, SLICES);
    PORT_UNROLL
    for (int slice = 0; slice < SLICES; slice++)
        port_warp_sum(&to[slice], sum.slice[slice], atoms->place - before,
                      (int)port_least(atoms->in_tile - before, atoms->warp_atoms));
}

/* Stores the tile's row of those sums, once all its atoms are done. */
PORT_KERNEL_INLINE void epilogue_store_sums(PortTeam team, const MdEpilogue *e, WarpSums warp_sums,
                                            int lanes) {
    const int columns = e->sums.count * e->sums.slices;
    const int warps = PORT_WIDE_TEAMS ? (lanes + PORT_WARP - 1) / PORT_WARP : 1;
    port_team_barrier(team);
    PORT_TEAM_RANGE (team, column, columns) {
        double sum = 0;
        for (int warp = 0; warp < warps; warp++)
            sum += PORT_ITEM(warp_sums, warp * columns + column);
        PORT_AT(e->sums.partial, team.index * columns + column) = sum;
    }
}

/* m v^2, with v as it will be after the half kick that ends this step. */
PORT_KERNEL_INLINE double closing_mvv(const MdEpilogue *e, int i, int type, const double force[3]) {
    const double scale = e->scale ? *e->scale : 1;
    double square = 0;
    PORT_UNROLL
    for (int d = 0; d < 3; d++) {
        const double v =
            ((double)PORT_AT(e->v, i, d) + PORT_AT(e->half_kick, type) * force[d]) * scale;
        square += v * v;
    }
    return PORT_AT(e->mass, type) * square;
}

/* Takes the finished forces of a pack of atoms, and either moves the atoms or stores the forces. */
PORT_KERNEL_INLINE void epilogue_run(const MdTraversal *t, const Atoms *atoms, bool tally,
                                     double force[3][PACK]) {
    if (t->epilogue.advances) {
        advance_atoms(t, atoms, tally, force);
        return;
    }
    double mvv[PACK];
    EACH_ATOM (atoms, k) {
        const double own[3] = {force[0][k], force[1][k], force[2][k]};
        if (t->epilogue.sums.rows)
            mvv[k] = closing_mvv(&t->epilogue, atoms->first + k, atoms->type[k], own);
        PORT_UNROLL
        for (int d = 0; d < 3; d++) PORT_AT(t->f, atoms->first + k, d) = (MdForce)own[d];
    }
    if (t->epilogue.sums.rows) epilogue_add(&t->epilogue, atoms, MD_SUM_MVV, mvv);
}

#endif
