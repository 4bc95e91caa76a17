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
PORT_KERNEL_INLINE void forces_add(Forces *forces, const MdTraversal *t, Variant variant,
                                   const Pairs *pairs, Pack force_over_r) {
    PORT_UNROLL
    for (int d = 0; d < 3; d++)
        sum_add(&forces->force[d], pairs->d[d], force_over_r, t->force_range);
    if (!EXACT) return;
    const Pack factor = variant.skips & SKIPS_DISTANCE ? force_over_r : force_over_r * pairs->r2;
    forces->force_squares = pack_fma(factor, force_over_r, forces->force_squares);
    PORT_SETTLE(forces->force_squares);
}

/* For squares that were summed without the distance: puts the cutoff in its place, which gives an
 * upper bound, and tells whether that shows the forces to be in range. */
PORT_KERNEL_INLINE bool forces_are_far_from_overflow(Forces *forces, const MdTraversal *t) {
    forces->force_squares *= pack_of(t->cutoff_squared);
    return pack_signs(
        pack_min(forces->force_squares - pack_of(t->force_range * t->force_range / 2), pack_of(1)));
}

/* The virial's sums are xx, yy, zz, xy, xz and yz. Unless they are exact, the trace takes the place
 * of zz, and is then the only one that the scalars need. */
PORT_KERNEL_INLINE bool is_summed(Variant variant, int component) {
    if (variant.skips & SKIPS_DIAGONAL) return component > 2;
    return !(variant.skips & SKIPS_TENSOR) || component == 2;
}

PORT_KERNEL_INLINE void forces_tally(Forces *forces, const MdTraversal *t, Variant variant,
                                     const Pairs *pairs, Pack force_over_r, Pack energy) {
    const int first[6] = {0, 1, 2, 0, 0, 1}, second[6] = {0, 1, 2, 1, 2, 2};
    if (!(variant.skips & SKIPS_ENERGY))
        sum_add(&forces->energy, energy, pack_of(1), t->energy_range);
    PORT_UNROLL
    for (int k = 0; k < 6; k++) {
        if (!is_summed(variant, k)) continue;
        if (!EXACT && k == 2)
            sum_add(&forces->virial[k], force_over_r, pairs->r2, t->energy_range);
        else
            sum_add(&forces->virial[k], force_over_r * pairs->d[first[k]], pairs->d[second[k]],
                    t->energy_range);
    }
    if (!EXACT) return;
    const Pack virial = force_over_r * pairs->r2;
    forces->energy_squares += pack_fma(virial, virial, energy * energy);
}

/* 1 for the atoms whose role puts them into each of the two groups of an MdBetween, and else 0. */
typedef struct {
    Pack first, second;
} Membership;

PORT_KERNEL_INLINE Membership membership_of(Pack role) {
    Membership in;
    in.second = pack_below(pack_of(MD_IN_SECOND - 0.5), role, pack_of(1));
    in.first = role - pack_of(MD_IN_SECOND) * in.second;
    return in;
}

/* Takes the place of forces_add and forces_tally where roles are staged. An atom of the second
 * group adds the reaction to its force. The forces between two atoms of both groups cancel. */
PORT_KERNEL_INLINE void forces_add_between(Forces *forces, const MdTraversal *t, Variant variant,
                                           const Atoms *atoms, const Pairs *pairs,
                                           Pack force_over_r, Pack energy) {
    const Membership own = membership_of(atoms->w), other = membership_of(pairs->w);
    const Pack acts = own.first * other.second, reacts = own.second * other.first;
    force_over_r *= acts - reacts;
    forces_add(forces, t, variant, pairs, force_over_r);
    forces_tally(forces, t, variant, pairs, force_over_r, energy * pack_max(acts, reacts));
}

/* Adds a pair to whatever the variant sums. */
PORT_KERNEL_INLINE void forces_add_pair(Forces *forces, const MdTraversal *t, Variant variant,
                                        const Atoms *atoms, const Pairs *pairs, Pack force_over_r,
                                        Pack energy) {
    if (variant.staging & MD_STAGE_ROLES) {
        forces_add_between(forces, t, variant, atoms, pairs, force_over_r, energy);
        return;
    }
    forces_add(forces, t, variant, pairs, force_over_r);
    if (variant.tally) forces_tally(forces, t, variant, pairs, force_over_r, energy);
}

/* The variant in which roles are staged. */
PORT_KERNEL_INLINE Variant variant_between(int staging, bool unordered) {
    Variant variant = variant_of(staging | MD_STAGE_BETWEEN, true, true, unordered);
    variant.skips = SKIPS_TENSOR;
    return variant;
}

/* A pack's sums over its pairs, and how to finish them. */
typedef struct {
    const MdTraversal *t;
    Variant variant;
    const Atoms *atoms;
    const Forces *forces;
    int terms;
    Factors factors;
    bool adds_energy; /* to what is already in the tally */
} Totals;

/* Each atom gets half of its pairs' energy and virial. */
PORT_KERNEL_INLINE void store_tally(const Totals *totals, int half, MdBlock block) {
    const MdTraversal *t = totals->t;
    const Forces *forces = totals->forces;
    PortVd scalars[MD_TALLY_XX], all[MD_TALLY_TENSOR], *virial = all + MD_TALLY_XX;
    PORT_UNROLL
    for (int c = 0; c < 6; c++)
        virial[c] = sum_read(forces->virial[c], half, totals->terms, t->energy_range);
    const PortVd xx_yy = virial[0] + virial[1], trace = EXACT ? xx_yy + virial[2] : virial[2];
    if (!EXACT) virial[2] -= xx_yy;

    PortVd before[1] = {port_vd_splat(0)};
    if (totals->adds_energy) MD_BLOCK_LOAD(before, t->tally, block);
    const PortVd energy = sum_check(sum_read(forces->energy, half, totals->terms, t->energy_range),
                                    forces->energy_squares, t->energy_range);
    const double share = 0.5 * totals->factors.force / (MIXED ? t->scale[0] : 1);
    all[MD_TALLY_ENERGY] = scalars[MD_TALLY_ENERGY] =
        before[0] + 0.5 * totals->factors.energy * energy;
    all[MD_TALLY_VIRIAL] = scalars[MD_TALLY_VIRIAL] = share * trace;
    PORT_UNROLL
    for (int c = 0; c < 6; c++) virial[c] *= share;
    if (totals->variant.skips & SKIPS_TENSOR || t->tally_columns < MD_TALLY_TENSOR)
        MD_BLOCK_STORE(t->tally, block, scalars);
    else
        MD_BLOCK_STORE(t->tally, block, all);
    if (t->epilogue.sums.count > MD_SUM_VIRIAL)
        epilogue_add(totals->atoms, block, MD_SUM_VIRIAL, scalars[MD_TALLY_VIRIAL]);
}

PORT_KERNEL_INLINE void store_block(const Totals *totals, int half, MdBlock block) {
    const MdTraversal *t = totals->t;
    PortVd force[3];
    MD_EACH_AXIS (d)
        force[d] = sum_read(totals->forces->force[d], half, totals->terms, t->force_range) *
                   totals->factors.force;
    force[0] = sum_check(force[0], totals->forces->force_squares, t->force_range);
    if (t->epilogue.advances) {
        advance_atoms(t, totals->atoms, totals->variant.tally, force, half, block);
    } else {
        if (t->epilogue.sums.rows) add_closing_mvv(&t->epilogue, totals->atoms, force, half, block);
        MD_BLOCK_STORE(t->f, block, force);
    }
    if (totals->variant.tally) store_tally(totals, half, block);
}

/* Either moves a pack's atoms or stores their forces, and stores any tally. */
PORT_KERNEL_INLINE void totals_store(const Totals *totals) {
    const int64_t first = totals->atoms->first;
    PORT_UNUSED const int64_t end = first + totals->atoms->count;
    MD_WITH_BLOCK(first, end, store_block, totals, 0);
    if (PACK / MD_BLOCK > 1 && first + MD_BLOCK < end)
        MD_WITH_BLOCK(first + MD_BLOCK, end, store_block, totals, 1);
}

/* The same through a call, which a CPU does not notice beside a costly term. All the variants of
 * its kernels then share this code, and so compile several times as fast. */
#if PORT_ON_GPU
#define totals_store_apart totals_store
#else
PORT_UNUSED __attribute__((noinline)) static void totals_store_copy(Totals totals, Forces forces) {
    totals.forces = &forces;
    totals_store(&totals);
}

PORT_KERNEL_INLINE void totals_store_apart(const Totals *totals) {
    Totals copy = *totals;
    copy.forces = NULL; /* so that the sums can stay in registers until now */
    totals_store_copy(copy, *totals->forces);
}
#endif

#endif
