/* Sums the forces, energies and virials of a pack of atoms over their pairs, and stores them. */
#ifndef MD_FORCE_SUMS_H
#define MD_FORCE_SUMS_H

#include "md/force/epilogue.h"

typedef struct {
    Sum force[3], energy, virial[6];
    Sum density; /* all that a traversal sums if it is not directed */
    Pack force_squares, energy_squares,
        density_squares; /* the sums of the squared terms, for sum_check */
} Forces;

/* Constant factors that a pair term leaves out, since it is cheaper to apply them to the sums. */
typedef struct {
    double force, energy;
} Factors;

PORT_KERNEL_INLINE Forces forces_zero(void) {
    const Sum zero = sum_zero();
    const Forces forces = {
        {zero, zero, zero}, zero,      {zero, zero, zero, zero, zero, zero}, zero, pack_of(0),
        pack_of(0),         pack_of(0)};
    return forces;
}

/* `force_over_r` is -(dU/dr) / r, which is positive where the pair repels. */
PORT_KERNEL_INLINE void forces_add(Forces *forces, const MdTraversal *t, const Pairs *pairs,
                                   Pack force_over_r) {
    PORT_UNROLL
    for (int d = 0; d < 3; d++)
        sum_add(&forces->force[d], pairs->d[d], force_over_r, t->force_range);
    if (EXACT)
        forces->force_squares =
            pack_fma(force_over_r * pairs->r2, force_over_r, forces->force_squares);
}

/* The virial's sums are xx, yy, zz, xy, xz and yz. Unless they are exact, the trace takes the place
 * of zz, and is then the only one that the scalars need. */
PORT_KERNEL_INLINE bool is_summed(Variant variant, int component) {
    return !(variant.skips & SKIPS_TENSOR) || component == 2;
}

PORT_KERNEL_INLINE void forces_tally(Forces *forces, const MdTraversal *t, Variant variant,
                                     const Pairs *pairs, Pack force_over_r, Pack energy) {
    const int first[6] = {0, 1, 2, 0, 0, 1}, second[6] = {0, 1, 2, 1, 2, 2};
    if (!(variant.skips & SKIPS_ENERGY))
        sum_add(&forces->energy, energy, pack_of(1), t->energy_range);
    PORT_UNROLL
    for (int k = 0; k < 6; k++) {
        if (!EXACT && k == 2)
            sum_add(&forces->virial[k], force_over_r, pairs->r2, t->energy_range);
        else if (is_summed(variant, k))
            sum_add(&forces->virial[k], force_over_r * pairs->d[first[k]], pairs->d[second[k]],
                    t->energy_range);
    }
    if (!EXACT) return;
    const Pack virial = force_over_r * pairs->r2;
    forces->energy_squares += pack_fma(virial, virial, energy * energy);
}

/* Each atom gets half of its pairs' energy and virial. With `adds`, the energy is added to what is
 * already in the tally. */
PORT_KERNEL_INLINE void forces_store_tally(const Forces *forces, const MdTraversal *t,
                                           Variant variant, const Atoms *atoms, int terms,
                                           Factors factors, bool adds) {
    double energy[PACK], virial[6][PACK], trace[PACK];
    sum_read(forces->energy, terms, t->energy_range, energy);
    sum_check(forces->energy_squares, t->energy_range, energy);
    PORT_UNROLL
    for (int c = 0; c < 6; c++) sum_read(forces->virial[c], terms, t->energy_range, virial[c]);

    const double half = 0.5 * factors.force / (MIXED ? t->scale[0] : 1);
    EACH_ATOM (atoms, k) {
        const int i = atoms->first + k;
        const double before = adds ? PORT_AT(t->tally, i, MD_TALLY_ENERGY) : 0;
        PORT_AT(t->tally, i, MD_TALLY_ENERGY) = before + 0.5 * factors.energy * energy[k];
        const double xx_yy = virial[0][k] + virial[1][k];
        trace[k] = half * (EXACT ? xx_yy + virial[2][k] : virial[2][k]);
        if (!EXACT) virial[2][k] -= xx_yy;
        PORT_AT(t->tally, i, MD_TALLY_VIRIAL) = trace[k];
        if (variant.skips & SKIPS_TENSOR || t->tally_columns < MD_TALLY_TENSOR) continue;
        PORT_UNROLL
        for (int c = 0; c < 6; c++) PORT_AT(t->tally, i, MD_TALLY_XX + c) = half * virial[c][k];
    }
    if (t->epilogue.sums.count > MD_SUM_VIRIAL)
        epilogue_add(&t->epilogue, atoms, MD_SUM_VIRIAL, trace);
}

PORT_KERNEL_INLINE void forces_store(const Forces *forces, const MdTraversal *t, Variant variant,
                                     const Atoms *atoms, int terms, Factors factors) {
    double force[3][PACK];
    PORT_UNROLL
    for (int d = 0; d < 3; d++) {
        sum_read(forces->force[d], terms, t->force_range, force[d]);
        EACH_LANE (k) force[d][k] *= factors.force;
    }
    sum_check(forces->force_squares, t->force_range, force[0]);
    epilogue_run(t, atoms, variant.tally, force);
}

#endif
