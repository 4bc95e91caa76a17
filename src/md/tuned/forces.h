/* Sums a pack's forces, energies and virials, and then stores them or takes the atoms' next step.
 */
#ifndef MD_TUNED_FORCES_H
#define MD_TUNED_FORCES_H

#include "md/tuned/pack.h"

typedef struct {
    Sum force[3], energy, virial[6];
    Pack force_squares, energy_squares; /* of the terms, to see that exact sums hold them */
} Forces;

/* What a pair term left out of its forces and energies, to apply once to the sums. */
typedef struct {
    double force, energy;
} Factors;

PORT_KERNEL_INLINE Forces forces_zero(void) {
    const Sum zero = sum_zero();
    const Forces forces = {
        {zero, zero, zero}, zero, {zero, zero, zero, zero, zero, zero}, pack_of(0), pack_of(0)};
    return forces;
}

/* `push` is the force along the pair over its length: positive where it repels. */
PORT_KERNEL_INLINE void forces_add(Forces *forces, const MdTraversal *t, const Pairs *pairs,
                                   Pack push) {
    PORT_UNROLL
    for (int d = 0; d < 3; d++) sum_add(&forces->force[d], pairs->d[d], push, t->force_range);
    if (EXACT) forces->force_squares = pack_fma(push * pairs->r2, push, forces->force_squares);
}

PORT_KERNEL_INLINE void forces_tally(Forces *forces, const MdTraversal *t, const Pairs *pairs,
                                     Pack push, Pack energy) {
    const int first[6] = {0, 1, 2, 0, 0, 1}, second[6] = {0, 1, 2, 1, 2, 2};
    sum_add(&forces->energy, energy, pack_of(1), t->energy_range);
    PORT_UNROLL
    for (int k = 0; k < 6; k++)
        sum_add(&forces->virial[k], push * pairs->d[first[k]], pairs->d[second[k]],
                t->energy_range);
    if (!EXACT) return;
    const Pack virial = push * pairs->r2;
    forces->energy_squares += pack_fma(virial, virial, energy * energy);
}

/* With `adds`, the energy goes on top of what is in the tally. */
PORT_KERNEL_INLINE void forces_store_tally(const Forces *forces, const MdTraversal *t,
                                           const Atoms *atoms, int terms, Factors factors,
                                           bool adds) {
    double energy[PACK], virial[6][PACK];
    sum_read(forces->energy, terms, t->energy_range, energy);
    sum_check(forces->energy_squares, t->energy_range, energy);
    PORT_UNROLL
    for (int c = 0; c < 6; c++) sum_read(forces->virial[c], terms, t->energy_range, virial[c]);

    const double half = 0.5 * factors.force / (MIXED ? t->scale[0] : 1);
    EACH_ATOM (atoms, k) {
        const int i = atoms->first + k;
        const double before = adds ? PORT_AT(t->tally, i, MD_TALLY_ENERGY) : 0;
        PORT_AT(t->tally, i, MD_TALLY_ENERGY) = before + 0.5 * factors.energy * energy[k];
        PORT_AT(t->tally, i, MD_TALLY_VIRIAL) = half * (virial[0][k] + virial[1][k] + virial[2][k]);
        if (t->tally_columns < MD_TALLY_TENSOR) continue;
        PORT_UNROLL
        for (int c = 0; c < 6; c++) PORT_AT(t->tally, i, MD_TALLY_XX + c) = half * virial[c][k];
    }
}

/* Two half kicks and a drift, with the very roundings of the separate kernels. */
PORT_KERNEL_INLINE void advance_atoms(const MdTraversal *t, const Atoms *atoms,
                                      double force[3][PACK]) {
    double kick[3][PACK];
    for (int k = 0; k < PACK; k++) {
        const double half_kick = PORT_AT(t->half_kick, atoms->type[k]);
        PORT_UNROLL
        for (int d = 0; d < 3; d++) kick[d][k] = half_kick * force[d][k];
    }
    EACH_ATOM (atoms, k) {
        const int64_t i = (int64_t)atoms->first + k;
        /* A GPU in double precision has the record in its registers anyway. */
        MdRecord x = MIXED || !PORT_WIDE_TEAMS ? *MD_RECORD(t->tiles.x, i) : atoms->record;
        double v[4] = {0};
        PORT_UNROLL
        for (int d = 0; d < 3; d++) v[d] = (double)PORT_AT(t->v, i, d) + kick[d][k] + kick[d][k];
        PORT_UNROLL
        for (int c = 0; c < MD_RECORD_WIDTH; c++) x.at[c] += t->timestep * v[c];
        if (t->watch.tests) md_watch_atom(&t->watch, i, x.at[0], x.at[1], x.at[2]);
        PORT_UNROLL
        for (int d = 0; d < 3; d++) PORT_AT(t->v, i, d) = (MdVelocity)v[d];
        *MD_RECORD(t->next_x, i) = x;
    }
}

PORT_KERNEL_INLINE void store_mvv(const MdTraversal *t, int i, int type, const double force[3]) {
    double square = 0;
    PORT_UNROLL
    for (int d = 0; d < 3; d++) {
        const double v = (double)PORT_AT(t->v, i, d) + PORT_AT(t->half_kick, type) * force[d];
        square += v * v;
    }
    PORT_AT(t->mvv, i) = PORT_AT(t->mass, type) * square;
}

PORT_KERNEL_INLINE void forces_store(const Forces *forces, const MdTraversal *t, const Atoms *atoms,
                                     int terms, Factors factors) {
    double force[3][PACK];
    PORT_UNROLL
    for (int d = 0; d < 3; d++) {
        sum_read(forces->force[d], terms, t->force_range, force[d]);
        for (int k = 0; k < PACK; k++) force[d][k] *= factors.force;
    }
    sum_check(forces->force_squares, t->force_range, force[0]);
    if (t->fuse) {
        advance_atoms(t, atoms, force);
        return;
    }
    EACH_ATOM (atoms, k) {
        const double own[3] = {force[0][k], force[1][k], force[2][k]};
        if (t->finds_mvv) store_mvv(t, atoms->first + k, atoms->type[k], own);
        PORT_UNROLL
        for (int d = 0; d < 3; d++) PORT_AT(t->f, atoms->first + k, d) = (MdForce)own[d];
    }
}

#endif
