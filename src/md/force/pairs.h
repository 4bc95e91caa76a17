/* What a traversal holds of a pack of atoms while it walks their lists: the atoms, their pairs, and
 * the sums over those. */
#ifndef MD_FORCE_PAIRS_H
#define MD_FORCE_PAIRS_H

#include "md/force/pack.h"
#include "md/force/traversal.h"

/* One neighbor of each atom of a pack. */
typedef struct {
    Pack d[3], r2;      /* from the neighbor to the atom */
    Pack w;             /* the staged sign or value, or else the type */
    int32_t type[PACK]; /* if they are staged, as the traversal's kinds */
} Pairs;

typedef PORT_SPAN(double) WarpSums; /* in scratch: see epilogue_add */

/* The atoms of a pack. If there are fewer than PACK, the last one is repeated. */
typedef struct {
    int first, count;
    WarpSums warp_sums;
    double *terms;   /* only on a GPU: the atom's term of each of the half step's sums */
    MdRecord record; /* only on a GPU: the atom's position */
    Pack w;          /* the sign or value, as in Pairs */
    int32_t type[PACK];
    const void *table; /* the traversal's, or its copy in scratch */
} Atoms;

/* Element i of a traversal's table, or of its copy, taken as an array of this type. */
#define TABLE_AT(Type, traversal, table, i) \
    ((const Type *)(table))[PORT_INDEX("pair table", i, 1, (traversal).table_bytes / sizeof(Type))]

/* A loop that is left whole, so that the compiler makes vector instructions of it. */
#define EACH_LANE(k) \
    PORT_NO_UNROLL   \
    for (int k = 0; k < PACK; k++)

/* Parts of the tally, and the distance in the check that exact forces are in range. */
enum { SKIPS_ENERGY = 1, SKIPS_TENSOR = 2, SKIPS_DIAGONAL = 4, SKIPS_DISTANCE = 8 };

/* Compile-time constants, so that each variant of a traversal has only the code that it needs. */
typedef struct {
    int staging;
    bool directed;  /* the term looks at a pair's direction, and not just at its length */
    bool tally;     /* it also sums the energy and the virial */
    bool unordered; /* its table has one row for a pair of staged types in either order */
    bool selects;   /* it finds that row by pack_select, with the types in w */
    bool is_linear; /* the pieces of its table are straight, so it loads only half of each */
    int skips;      /* what it leaves out of the sums; only the walk sets this */
} Variant;

PORT_KERNEL_INLINE Variant variant_of(int staging, bool directed, bool tally, bool unordered) {
    const Variant variant = {staging, directed, tally, unordered, false, false, 0};
    return variant;
}

/* A Duo or a Quad is aligned, so that a GPU lane needs few loads for it. */
typedef struct __attribute__((aligned(2 * sizeof(Real)))) {
    Real at[2];
} Duo;

typedef union __attribute__((aligned(16))) {
    Real at[4];
#if defined(PORT_TARGET) && !PORT_WIDE_TEAMS
    Real all __attribute__((vector_size(4 * sizeof(Real)), aligned(16), packed));
#endif
} Quad;

#ifdef MD_PAIR_EXACT
enum { EXACT = 1 };

/* Only correctly rounded operations give the same bits everywhere. */
PORT_KERNEL_INLINE void pack_reciprocals_below(const Pack x[2], const Pack limit[2], Pack out[2]) {
    PORT_UNROLL
    for (int k = 0; k < 2; k++)
#if PORT_WIDE_TEAMS
        out[k] = pack_below(x[k], limit[k], port_reciprocal(x[k]));
#else
        out[k] = pack_below(x[k], limit[k], pack_of(1) / x[k]);
#endif
}

/* A term lies within +-range, a power of 2. Adding 3 * range gives a double with a fixed exponent,
 * whose bits are the term in fixed point plus a constant. Integers add up the same in any order. */
typedef PortVu Sum;

PORT_KERNEL_INLINE Sum sum_zero(void) {
    return port_vd_bits(pack_of(0));
}

PORT_KERNEL_INLINE void sum_add(Sum *sum, Pack a, Pack b, double range) {
    *sum += port_vd_bits(pack_fma(a, b, pack_of(3 * range)));
    PORT_SETTLE(*sum);
}

PORT_KERNEL_INLINE PortVd sum_read(Sum sum, PORT_UNUSED int half, int terms, double range) {
    sum -= port_vd_bits(pack_of(3 * range)) * (uint64_t)terms;
    int64_t units[PACK];
    double lanes[PACK];
    __builtin_memcpy(units, &sum, sizeof units);
    EACH_LANE (k) lanes[k] = (double)units[k];
    return port_vd_load(lanes) * (range * 0x1p-51);
}

/* Makes a sum NaN if its terms, whose squares add up to `squares`, may be out of range. */
PORT_KERNEL_INLINE PortVd sum_check(PortVd sum, Pack squares, double range) {
    const Pack fits = pack_below(squares, pack_of(0.99 * range * range), pack_of(-1));
    return pack_pick(fits, pack_of(NAN), sum);
}
#else
enum { EXACT = 0 };

#define pack_reciprocals_below PACK_FUNCTION(reciprocals_below)

typedef Pack Sum;

PORT_KERNEL_INLINE Sum sum_zero(void) {
    return pack_of(0);
}

PORT_KERNEL_INLINE void sum_add(Sum *sum, Pack a, Pack b, PORT_UNUSED double range) {
    *sum = pack_fma(a, b, *sum);
    PORT_SETTLE(*sum);
}

/* The sums of one block of the pack, which in mixed precision is its first or its second half. */
PORT_KERNEL_INLINE PortVd sum_read(Sum sum, PORT_UNUSED int half, PORT_UNUSED int terms,
                                   PORT_UNUSED double range) {
#ifdef MD_PAIR_MIXED
    return port_vf_widen(sum, half);
#else
    return sum;
#endif
}

PORT_KERNEL_INLINE PortVd sum_check(PortVd sum, PORT_UNUSED Pack squares,
                                    PORT_UNUSED double range) {
    return sum;
}
#endif

#endif
