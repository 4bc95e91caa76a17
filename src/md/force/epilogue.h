/* The epilogue of the force kernel. While an atom's force is still in registers, the kernel can do
 * some or all of the integrator's work, which saves a pass over memory. It rounds exactly as the
 * integrators' own kernels do, so the result does not depend on which of them ran. */
#ifndef MD_FORCE_EPILOGUE_H
#define MD_FORCE_EPILOGUE_H

#include "md/atoms/block.h"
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
    const int first = atoms->first, count = PACK > 1 ? atoms->count : 1;
    double x[4][PACK], v[3][PACK], origin[3][PACK], half_kick[PACK];
#if PORT_WIDE_TEAMS
    /* In double precision, the position is still in registers. */
    MdRecord record = MIXED ? *MD_RECORD(t->tiles.x, first) : atoms->record;
    for (int c = 0; c < 4; c++) x[c][0] = record.at[c];
#else
    MD_BLOCK_LOAD(x, t->tiles.x, first, count);
#endif
    MD_BLOCK_LOAD(v, e->v, first, count);
    MD_DISPLACEMENT_LOAD(origin, &e->displacement, first, count);
    for (int k = 0; k < PACK; k++) half_kick[k] = PORT_AT(e->half_kick, atoms->type[k]);

    for (int k = 0; tally && e->closing.is_kept && k < count; k++)
        for (int d = 0; d < 3; d++)
            md_closing_keep(&e->closing, t->f, first + k, d, x[d][k],
                            v[d][k] + half_kick[k] * force[d][k]);
    EACH_LANE (k) {
        PORT_UNROLL
        for (int d = 0; d < 3; d++) {
            const double kick = half_kick[k] * force[d][k];
            v[d][k] = v[d][k] + kick + kick;
            x[d][k] += e->timestep * v[d][k];
        }
    }
    MD_DISPLACEMENT_TEST(&e->displacement, first, count, origin, x)
    MD_BLOCK_STORE(e->v, first, count, v);
#if PORT_WIDE_TEAMS
    for (int c = 0; c < 3; c++) record.at[c] = x[c][0];
    *MD_RECORD(e->next_x, first) = record;
#else
    MD_BLOCK_STORE(e->next_x, first, count, x);
#endif
}

/* Adds the terms of a pack's atoms to one of the half step's sums. A GPU keeps a sum for each
 * warp, and a CPU one for the tile. */
PORT_KERNEL_INLINE void epilogue_add(const MdEpilogue *e, const Atoms *atoms, int which,
                                     const double term[PACK]) {
    enum { SLICES = EXACT ? MD_SUM_SLICES : 1 };
    const int before = atoms->warp * atoms->warp_atoms;
    MdSum sum = {{0}};
    if (PACK == 1 || atoms->count == PACK) {
        PORT_UNROLL
        for (int k = 0; k < PACK; k++) md_sum_add(&sum, term[k], EXACT);
    } else {
        EACH_ATOM (atoms, k) md_sum_add(&sum, term[k], EXACT);
    }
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

/* Adds up m v^2, with v as it will be after the half kick that ends this step. */
PORT_KERNEL_INLINE void add_closing_mvv(const MdEpilogue *e, const Atoms *atoms,
                                        double force[3][PACK]) {
    const double scale = e->scale ? *e->scale : 1;
    double v[3][PACK], half_kick[PACK], mass[PACK], mvv[PACK];
    MD_BLOCK_LOAD(v, e->v, atoms->first, atoms->count);
    for (int k = 0; k < PACK; k++) {
        half_kick[k] = PORT_AT(e->half_kick, atoms->type[k]);
        mass[k] = PORT_AT(e->mass, atoms->type[k]);
    }
    EACH_LANE (k) {
        double square = 0;
        PORT_UNROLL
        for (int d = 0; d < 3; d++) {
            const double closing = (v[d][k] + half_kick[k] * force[d][k]) * scale;
            square += closing * closing;
        }
        mvv[k] = mass[k] * square;
    }
    epilogue_add(e, atoms, MD_SUM_MVV, mvv);
}

/* Takes the finished forces of a pack of atoms, and either moves the atoms or stores the forces. */
PORT_KERNEL_INLINE void epilogue_run(const MdTraversal *t, const Atoms *atoms, bool tally,
                                     double force[3][PACK]) {
    if (t->epilogue.advances) {
        advance_atoms(t, atoms, tally, force);
        return;
    }
    if (t->epilogue.sums.rows) add_closing_mvv(&t->epilogue, atoms, force);
    MD_BLOCK_STORE(t->f, atoms->first, atoms->count, (*(double(*)[3][PACK])force));
}

#endif
