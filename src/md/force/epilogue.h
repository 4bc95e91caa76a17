/* The epilogue of the force kernel. While an atom's force is still in registers, the kernel can do
 * some or all of the integrator's work, which saves a pass over memory. It rounds exactly as the
 * integrators' own kernels do, so the result does not depend on which of them ran. */
#ifndef MD_FORCE_EPILOGUE_H
#define MD_FORCE_EPILOGUE_H

#include "md/force/pack.h"

/* Prefetches what the epilogue will read, so that the team does not wait for it at the end. */
PORT_KERNEL_INLINE void epilogue_prefetch(const MdEpilogue *e, const Atoms *atoms) {
    if (!e->advances && !e->finds_kinetic) return;
    for (int k = 0; k < (PACK > 1 ? atoms->count : 1); k += 2) {
        if (!PORT_WIDE_TEAMS && e->advances)
            port_prefetch_to_write(MD_RECORD(e->next_x, atoms->first + k));
        PORT_UNROLL
        for (int d = 0; d < (PORT_WIDE_TEAMS ? 3 : 1); d++) {
            port_prefetch(&PORT_AT(e->v, atoms->first + k, d));
            if (e->displacement.tests)
                port_prefetch(&PORT_AT(e->displacement.origin, atoms->first + k, d));
        }
    }
}

/* The half kick that ends this step, and the half kick and the drift that start the next. */
PORT_KERNEL_INLINE void advance_atoms(const MdTraversal *t, const Atoms *atoms,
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
        double v[4] = {0};
        PORT_UNROLL
        for (int d = 0; d < 3; d++) v[d] = (double)PORT_AT(e->v, i, d) + kick[d][k] + kick[d][k];
        PORT_UNROLL
        for (int c = 0; c < MD_RECORD_WIDTH; c++) x.at[c] += e->timestep * v[c];
        if (e->displacement.tests)
            md_displacement_test_atom(&e->displacement, i, x.at[0], x.at[1], x.at[2]);
        PORT_UNROLL
        for (int d = 0; d < 3; d++) PORT_AT(e->v, i, d) = (MdVelocity)v[d];
        *MD_RECORD(e->next_x, i) = x;
    }
}

/* Stores m v^2, with v as it will be after the half kick that ends this step. */
PORT_KERNEL_INLINE void store_kinetic(const MdEpilogue *e, int i, int type, const double force[3]) {
    double square = 0;
    PORT_UNROLL
    for (int d = 0; d < 3; d++) {
        const double v = (double)PORT_AT(e->v, i, d) + PORT_AT(e->half_kick, type) * force[d];
        square += v * v;
    }
    PORT_AT(e->twice_kinetic, i) = PORT_AT(e->mass, type) * square;
}

/* Takes the finished forces of a pack of atoms, and either moves the atoms or stores the forces. */
PORT_KERNEL_INLINE void epilogue_run(const MdTraversal *t, const Atoms *atoms,
                                     double force[3][PACK]) {
    if (t->epilogue.advances) {
        advance_atoms(t, atoms, force);
        return;
    }
    EACH_ATOM (atoms, k) {
        const double own[3] = {force[0][k], force[1][k], force[2][k]};
        if (t->epilogue.finds_kinetic)
            store_kinetic(&t->epilogue, atoms->first + k, atoms->type[k], own);
        PORT_UNROLL
        for (int d = 0; d < 3; d++) PORT_AT(t->f, atoms->first + k, d) = (MdForce)own[d];
    }
}

#endif
