/* Looks up a pack of distances in the EAM splines. */
#ifndef MD_PAIR_EAM_LOOKUP_H
#define MD_PAIR_EAM_LOOKUP_H

#include "md/force/sums.h"
#include "md/pair/eam/traversals.h"

typedef MdEamArgs Args;
enum { COSTLY = 1 };

/* A CPU counts its way through a table in Reals, since its loads multiply by their size for free.
 */
enum { PIECE_SIZE = PORT_WIDE_TEAMS ? 1 : 4 };

typedef struct {
    Forces forces;
    const Atoms *atoms;
    Pack slope, share;     /* if roles are staged: twice each atom's, as MdEamArgs has them */
    int32_t element[PACK]; /* of each atom, if there are several */
} State;

typedef struct {
    uint32_t piece[PACK];   /* where it lies in the table; beyond the cutoff, a piece of zeros */
    uint32_t reverse[PACK]; /* the same with the two elements exchanged */
    bool within;            /* the cutoff; only a GPU uses this */
    Pack along;             /* how far into the piece, from 0 to 1 */
    Pack inverse_r;
} Term;

typedef enum { DENSITY, R_PHI } Function;

/* The slope is the derivative by `along`, which is the derivative by r times r_step. */
typedef struct {
    Pack value, slope;
} Lookup;

/* How far it is from a function's piece to its next. */
PORT_KERNEL_INLINE uint32_t piece_step(Variant variant) {
    return variant.directed && !(variant.staging & MD_STAGE_TABLE) ? 2 * PIECE_SIZE : PIECE_SIZE;
}

PORT_KERNEL_INLINE void find_pieces(const Args *a, Variant variant, const int32_t own[PACK],
                                    const int32_t other[PACK], const int32_t piece[PACK],
                                    Term *term) {
    const uint32_t step = piece_step(variant);
    const bool several = variant.staging & MD_STAGE_TYPE;
    EACH_LANE (k) {
        const int first = several ? md_eam_first_piece(a, variant.unordered, own[k], other[k]) : 0;
        term->piece[k] = step * (first + piece[k]);
        if (several && variant.directed && !variant.unordered)
            term->reverse[k] = step * (md_eam_first_piece(a, false, other[k], own[k]) + piece[k]);
    }
}

PORT_KERNEL_INLINE void pairs_begin(const Args *a, Variant variant, const State *state,
                                    const Pairs pairs[2], Term term[2]) {
    PORT_UNROLL
    for (int k = 0; k < 2; k++) {
        Pack r, inverse_r;
        pack_root(pairs[k].r2, &r, &inverse_r);
        if (variant.directed) term[k].inverse_r = inverse_r;
        const Pack place =
            pack_min(pack_fma(r, pack_of(a->inverse_r_step), pack_of(1)), pack_of(a->last_piece));
        const Pack within = pack_below(pairs[k].r2, pack_of(a->traversal.cutoff_squared), place);
        int32_t piece[PACK];
        term[k].along = within - pack_floor(within, piece);
        if (PORT_WIDE_TEAMS) term[k].within = piece[0] != 0;
        find_pieces(a, variant, state->element, pairs[k].type, piece, &term[k]);
    }
}

/* For a CPU whose L2 cache cannot hold the table. */
PORT_KERNEL_INLINE void pairs_prefetch(const Args *a, Variant variant, const State *state,
                                       const Term term[2]) {
    enum { LARGE_TABLE_BYTES = 1 << 20 };
    if (!variant.directed || a->traversal.table_bytes < LARGE_TABLE_BYTES) return;
    PORT_UNROLL
    for (int k = 0; k < 2; k++) {
        PORT_UNROLL
        for (int n = 0; n < PACK; n++)
            port_prefetch((const Real *)state->atoms->table + term[k].piece[n]);
    }
}

#if PORT_WIDE_TEAMS
/* Lanes beyond the cutoff load nothing, so they cause no bank conflicts. */
PORT_KERNEL_INLINE void load_pieces(const Args *a, Variant variant, const void *table,
                                    Function function, const uint32_t pieces[1], const Term *term,
                                    Pack c[4]) {
    const size_t apart = variant.staging & MD_STAGE_TABLE ? (size_t)a->function_pieces : 1;
    const size_t index = pieces[0] + function * apart;
    if (MIXED || variant.staging & MD_STAGE_TYPE) {
        Quad quad = {{0}};
        if (term->within) quad = TABLE_AT(Quad, a->traversal, table, index);
        for (int k = 0; k < 4; k++) c[k] = quad.at[k];
        return;
    }
    Duo start = {{0}}, end = {{0}};
    if (term->within) {
        start = TABLE_AT(Duo, a->traversal, table, index);
        end = TABLE_AT(Duo, a->traversal, table, index + piece_step(variant));
    }
    const MdSplinePiece piece = md_spline_piece((double)start.at[1], (double)start.at[0],
                                                (double)end.at[1], (double)end.at[0]);
    for (int k = 0; k < 4; k++) c[k] = (Real)piece.c[k];
}
#else
PORT_KERNEL_INLINE void load_pieces(PORT_UNUSED const Args *a, PORT_UNUSED Variant variant,
                                    const void *table, Function function,
                                    const uint32_t pieces[PACK], PORT_UNUSED const Term *term,
                                    Pack c[4]) {
    const Real *at[PACK];
    PORT_UNROLL
    for (int k = 0; k < PACK; k++)
        at[k] = &TABLE_AT(Real, a->traversal, table, pieces[k]) + (size_t)function * PIECE_SIZE;
    pack_records(at, c);
}
#endif

/* Evaluates a spline and its slope by Horner's rule. */
PORT_KERNEL_INLINE Lookup look_up(const Args *a, Variant variant, const State *state,
                                  Function function, const uint32_t pieces[PACK],
                                  const Term *term) {
    Pack c[4];
    load_pieces(a, variant, state->atoms->table, function, pieces, term, c);
    const Pack p = term->along, linear = pack_fma(c[0], p, c[1]),
               square = pack_fma(linear, p, c[2]);
    const Lookup lookup = {pack_fma(square, p, c[3]),
                           pack_fma(pack_fma(c[0], p, linear), p, square)};
    return lookup;
}

#endif
