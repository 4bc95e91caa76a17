/* What a three-body style is written against. Its file, md/pair/NAME.pair.c, includes this header.
 * Under MD_SITE_KERNELS it defines site_energy, which goes over the bonds of a site and reports to
 * the functions below. The frame finds the bonds, and gives the style any number of elements,
 * energies and virials, every precision and every back end. */
#ifndef MD_FORCE_THREE_BODY_TERM_H
#define MD_FORCE_THREE_BODY_TERM_H

#include "md/force/three_body.h"

#define MD_THREE_BODY_DECLARE(id)                           \
    MD_DECLARE_TRAVERSAL(md_##id##_force, MdThreeBodyArgs); \
    MD_DECLARE_TRAVERSAL(md_##id##_by_atom, MdThreeBodyArgs)

#if defined(PORT_TARGET) && !defined(MD_PAIR_PLAIN)
#define MD_SITE_KERNELS

#include "md/force/list_reader.h"

typedef MdThreeBodyArgs Args;

/* One bond of each site of a pack. A site with fewer bonds than the others is padded with bonds
 * beyond the cutoff, which must add nothing. */
typedef struct {
    Pack u[3]; /* the unit vector from the site to its neighbor */
    Pack r, inverse_r;
    int32_t kind[PACK];
    int index;
} Bond;

/* A function's value and its derivative. */
typedef struct {
    Pack value, slope;
} Curve;

/* The energy, and then the virial's xx, yy, zz, xy, xz and yz. */
typedef struct {
    Pack at[MD_SHARES];
} Share;

/* A style reads the first five members, and leaves the rest to the functions below. */
typedef struct {
    int count; /* of bonds */
    int features;
    bool is_pure;    /* there is one element */
    bool has_kinds;  /* a constant, as is the next: parameters are looked up by element */
    bool has_shares; /* each atom is to get its own share of the energy and of the virial */

    const Args *a;
    const Slots *slots;
    const Pack *position;
    const Bond *bond;              /* only on a CPU */
    const uint16_t (*entry)[PACK]; /* of the list, for each bond */
    Share *share;                  /* for each bond */
    int32_t kind[PACK];
    Pack force[3], push_squares;
    Share own;
} Site;

/* Adds the energy of each site of a pack, and the forces that follow from it. */
PORT_KERNEL_INLINE void site_energy(Site *site);

/* Bond j, from 0. */
PORT_KERNEL_INLINE Bond site_bond(const Site *site, int j);

/* The parameters for the site's own element, and those at the ends of two bonds. The compiler drops
 * the loads of those that are not used, four at a time. */
PORT_KERNEL_INLINE void site_parameters(const Site *site, const Bond *j, const Bond *k,
                                        Pack parameter[MD_TRIPLET_PARAMETERS]) {
    enum { QUADS = MD_TRIPLET_PARAMETERS / 4 };
    const Args *a = site->a;
    if (!site->has_kinds) {
        PORT_UNROLL
        for (int c = 0; c < MD_TRIPLET_PARAMETERS; c++)
            parameter[c] = MIXED ? pack_of(a->only_float_row[c]) : pack_of(a->only_row[c]);
        return;
    }
    int row[PACK];
    PORT_UNROLL
    for (int n = 0; n < PACK; n++)
        row[n] = (site->kind[n] * a->kinds + j->kind[n]) * a->kinds + k->kind[n];
    PORT_UNROLL
    for (int q = 0; q < QUADS; q++) {
        const Real *at[PACK];
        PORT_UNROLL
        for (int n = 0; n < PACK; n++)
            at[n] = TABLE_AT(Quad, a->traversal, a->traversal.table, row[n] * QUADS + q).at;
        pack_records(at, parameter + 4 * q);
    }
}

PORT_KERNEL_INLINE Pack dot(const Pack a[3], const Pack b[3]) {
    return pack_fma(a[2], b[2], pack_fma(a[1], b[1], a[0] * b[0]));
}

/* The force on the neighbor of one bond, from an energy with these derivatives by the length of
 * that bond and by the cosine of its angle with another. */
PORT_KERNEL_INLINE void angle_force(const Bond *bond, const Bond *other, Pack cosine, Pack by_r,
                                    Pack by_cosine, Pack force[3]) {
    const Pack across = -by_cosine * bond->inverse_r, along = -pack_fma(across, cosine, by_r);
    PORT_UNROLL
    for (int d = 0; d < 3; d++) force[d] = pack_fma(along, bond->u[d], across * other->u[d]);
}

/* Adds a part of the virial of a force on the bond's neighbor. */
PORT_KERNEL_INLINE void add_virial(Share *share, double part, const Bond *bond,
                                   const Pack force[3]) {
    const int first[6] = {0, 1, 2, 0, 0, 1}, second[6] = {0, 1, 2, 1, 2, 2};
    const Pack length = pack_of(part) * bond->r;
    PORT_UNROLL
    for (int c = 0; c < 6; c++)
        share->at[1 + c] = pack_fma(length * bond->u[first[c]], force[second[c]], share->at[1 + c]);
}

/* Reports a pair energy U and its slope. The site at the other end reports the same, so each takes
 * its own force and half of U. */
PORT_KERNEL_INLINE void site_add_pair(Site *site, const Bond *bond, Pack energy, Pack slope) {
    Pack force[3];
    PORT_UNROLL
    for (int d = 0; d < 3; d++) site->force[d] += force[d] = slope * bond->u[d];
    site->own.at[0] += pack_of(0.5) * energy;
    if (site->a->traversal.tally_columns) add_virial(&site->own, -0.5, bond, force);
}

/* Reports an energy that belongs to this site alone. Its forces go to site_push. */
PORT_KERNEL_INLINE void site_add_energy(Site *site, Pack energy) {
    site->own.at[0] += energy;
}

/* A value in the units of the pushes. It is bounded, so that even NaN becomes an integer. */
PORT_KERNEL_INLINE void to_fixed_point(const Args *a, Pack value, int64_t whole[PACK]) {
    const Pack most = pack_of(0x1p60);
    Real lanes[PACK];
    pack_store(lanes, pack_max(pack_min(value * pack_of(a->per_unit), most), -most));
    PORT_UNROLL
    for (int n = 0; n < PACK; n++) whole[n] = (int64_t)lanes[n];
}

PORT_KERNEL_INLINE void push_slot(const Args *a, MdStagedAtoms staged, int slot, int column,
                                  int64_t push) {
    if (!push) return;
    port_atomic_add_long(&PORT_AT(a->pushes, md_staged_atom(PORT_ITEM(staged, slot)), column),
                         push);
}

/* Pushes the neighbor of a bond, and the site the other way. A CPU first adds up a tile's pushes in
 * its slots, where it needs no atomics. */
PORT_KERNEL_INLINE void site_push(Site *site, const Bond *bond, const Pack force[3]) {
    int64_t whole[3][PACK];
    PORT_UNROLL
    for (int d = 0; d < 3; d++) {
        site->force[d] -= force[d]; /* NOLINT(clang-analyzer-core.*): see tersoff.pair.c */
        to_fixed_point(site->a, force[d], whole[d]);
    }
    site->push_squares += dot(force, force);
    if (site->a->traversal.tally_columns) add_virial(&site->own, 1, bond, force);
    PORT_UNROLL
    for (int n = 0; n < PACK; n++) {
        const int slot = site->entry[bond->index][n] / MD_ENTRY_STEP;
        PORT_UNROLL
        for (int d = 0; d < 3; d++)
            if (PORT_WIDE_TEAMS)
                push_slot(site->a, site->slots->staged, slot, d, whole[d][n]);
            else
                PORT_ITEM(site->slots->pushes, slot).at[d] += whole[d][n];
    }
}

/* The next two decide only whose energy and virial a term counts as, in the way of LAMMPS. This one
 * gives the neighbor half of a term that the site has reported, with this slope along the bond. */
PORT_KERNEL_INLINE void site_share_bond(Site *site, const Bond *bond, Pack energy, Pack slope) {
    if (!site->has_shares) return;
    const Pack force[3] = {-slope * bond->u[0], -slope * bond->u[1], -slope * bond->u[2]};
    site->share[bond->index].at[0] += pack_of(0.5) * energy;
    add_virial(&site->share[bond->index], 0.5, bond, force);
}

/* Gives each of two neighbors a third of a term, which puts these forces on them. */
PORT_KERNEL_INLINE void site_share_angle(Site *site, const Bond *j, const Bond *k, Pack energy,
                                         const Pack force_j[3], const Pack force_k[3]) {
    if (!site->has_shares) return;
    Share third;
    PORT_UNROLL
    for (int c = 0; c < MD_SHARES; c++) third.at[c] = c ? pack_of(0) : pack_of(1.0 / 3) * energy;
    add_virial(&third, 1.0 / 3, j, force_j);
    add_virial(&third, 1.0 / 3, k, force_k);
    PORT_UNROLL
    for (int c = 0; c < MD_SHARES; c++) {
        site->share[j->index].at[c] += third.at[c];
        site->share[k->index].at[c] += third.at[c];
    }
}

#include "md/force/three_body_kernels.h"
#endif

#endif
