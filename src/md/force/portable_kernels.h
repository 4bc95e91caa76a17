/* Part of two_body_term.h: the force kernels of --kernels portable. Each index takes one atom, and
 * sums the style's pair_term over that atom's row of the list. */
#ifndef MD_FORCE_PORTABLE_KERNELS_H
#define MD_FORCE_PORTABLE_KERNELS_H

typedef struct {
    MdPosition x, y, z;
    int type;
} Atom;

typedef struct {
    MdForce dx, dy, dz;           /* from the neighbor to the atom */
    MdForce force_over_r, energy; /* both are 0 beyond the cutoff */
} Pair;

/* `typed` is a constant in all these functions, so types that are alike are never read. */
PORT_KERNEL_INLINE Atom atom_of(const MdVerletForce *a, int64_t i, bool typed) {
    const Atom atom = {PORT_READ(a->x, i, 0), PORT_READ(a->x, i, 1), PORT_READ(a->x, i, 2),
                       typed ? (int)PORT_READ(a->x, i, MD_TYPE_COLUMN) : 0};
    return atom;
}

PORT_KERNEL_INLINE Pair pair_of(const MdVerletForce *a, Atom own, int64_t j, bool typed) {
    const Atom other = atom_of(a, j, typed);
    const MdForce dx = (MdForce)(own.x - other.x), dy = (MdForce)(own.y - other.y),
                  dz = (MdForce)(own.z - other.z);
    const MdForce r2 = dx * dx + dy * dy + dz * dz;
    MdForce row[MD_TWO_BODY_COLUMNS];
    PORT_UNROLL
    for (int c = 0; c < MD_TWO_BODY_COLUMNS; c++)
        row[c] = typed ? PORT_AT(a->coefficients, own.type, other.type, c) : a->common[c];
    const PairTerm term = pair_term(distance_of(r2), row + MD_COLUMN_PARAMETERS);
    const MdForce energy = term.energy - row[MD_COLUMN_SHIFT];
    const bool within = !(r2 >= row[MD_COLUMN_CUTOFF_SQUARED]);
    const Pair pair = {dx, dy, dz, plain_keep_if(within, term.force_over_r),
                       plain_keep_if(within, energy)};
    return pair;
}

/* A full list has each pair in the rows of both its atoms, so an atom writes only its own force. */
PORT_KERNEL_INLINE void sum_full_row(const MdVerletForce *a, int64_t i, bool typed) {
    const Atom own = atom_of(a, i, typed);
    const int count = PORT_AT(a->list.count, i);
    MdForce fx = 0, fy = 0, fz = 0;
    PORT_VECTOR_SUM (k, count, fx, fy, fz) {
        const Pair pair = pair_of(a, own, PORT_AT(a->list.neighbors, i, k), typed);
        fx += pair.force_over_r * pair.dx;
        fy += pair.force_over_r * pair.dy;
        fz += pair.force_over_r * pair.dz;
    }
    PORT_AT(a->f, i, 0) = fx;
    PORT_AT(a->f, i, 1) = fy;
    PORT_AT(a->f, i, 2) = fz;
}

PORT_KERNEL_INLINE void add_force(const MdVerletForce *a, int64_t i, MdForce fx, MdForce fy,
                                  MdForce fz) {
    PORT_ATOMIC_ADD(&PORT_AT(a->f, i, 0), fx);
    PORT_ATOMIC_ADD(&PORT_AT(a->f, i, 1), fy);
    PORT_ATOMIC_ADD(&PORT_AT(a->f, i, 2), fz);
}

/* A half list has each pair once, and the neighbor gets the opposite force. Adding a zero is
 * cheaper than a branch, unless it takes a real atomic. The test for that is one comparison, as a
 * compiler could put the unpredictable one of two first. */
PORT_KERNEL_INLINE void sum_half_row(const MdVerletForce *a, int64_t i, bool typed) {
    const Atom own = atom_of(a, i, typed);
    const int count = PORT_AT(a->list.count, i);
    const MdForce skipped =
        port_atomics_are_contended() ? 0 : (MdForce)NAN; /* NaN equals nothing */
    MdForce fx = 0, fy = 0, fz = 0;
    PORT_NO_UNROLL
    for (int k = 0; k < count; k++) {
        const int j = PORT_AT(a->list.neighbors, i, k);
        const Pair pair = pair_of(a, own, j, typed);
        const MdForce scale = pair.force_over_r;
        if (scale == skipped) continue;
        fx += scale * pair.dx;
        fy += scale * pair.dy;
        fz += scale * pair.dz;
        if (j < a->list.reacting)
            add_force(a, j, -(scale * pair.dx), -(scale * pair.dy), -(scale * pair.dz));
    }
    add_force(a, i, fx, fy, fz);
}

/* The energy and the virial, of which an atom gets half where the pair is listed twice. */
PORT_KERNEL_INLINE void tally_row(const MdVerletForce *a, int64_t i, bool typed) {
    const Atom own = atom_of(a, i, typed);
    const int count = PORT_AT(a->list.count, i);
    double energy = 0, xx = 0, yy = 0, zz = 0, xy = 0, xz = 0, yz = 0;
    PORT_VECTOR_SUM (k, count, energy, xx, yy, zz, xy, xz, yz) {
        const int j = PORT_AT(a->list.neighbors, i, k);
        const Pair pair = pair_of(a, own, j, typed);
        const double share = j < a->list.reacting ? 1 : 0.5,
                     scale = share * (double)pair.force_over_r;
        energy += share * (double)pair.energy;
        xx += scale * (double)(pair.dx * pair.dx);
        yy += scale * (double)(pair.dy * pair.dy);
        zz += scale * (double)(pair.dz * pair.dz);
        xy += scale * (double)(pair.dx * pair.dy);
        xz += scale * (double)(pair.dx * pair.dz);
        yz += scale * (double)(pair.dy * pair.dz);
    }
    const double sums[MD_TALLY_COLUMNS] = {
        a->energy_factor * energy, xx + yy + zz, xx, yy, zz, xy, xz, yz};
    PORT_UNROLL
    for (int c = 0; c < MD_TALLY_COLUMNS; c++)
        if (c < a->tally_columns) PORT_AT(a->tally, i, c) = sums[c];
}

#define MD_PORTABLE_KERNEL(name, row_function) \
    PORT_FOR(name, i, a) {                     \
        if (a->types_differ)                   \
            row_function(a, i, true);          \
        else                                   \
            row_function(a, i, false);         \
    }

#define MD_TWO_BODY_DEFINE(id, ...)                           \
    MD_PORTABLE_KERNEL(md_##id##_portable_full, sum_full_row) \
    MD_PORTABLE_KERNEL(md_##id##_portable_half, sum_half_row) \
    MD_PORTABLE_KERNEL(md_##id##_portable_tally, tally_row)

#endif
