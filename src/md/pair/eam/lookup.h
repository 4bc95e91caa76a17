/* Looks up a pack of distances in the EAM splines. */
#ifndef MD_PAIR_EAM_LOOKUP_H
#define MD_PAIR_EAM_LOOKUP_H

#include "md/force/pack.h"
#include "md/pair/eam/traversals.h"

typedef MdEamArgs Args;
typedef struct State State;
enum { COSTLY = 1 };

typedef struct {
    int32_t piece[PACK]; /* of the splines; 0 beyond the cutoff */
    Pack along;          /* how far into that piece, from 0 to 1 */
    Pack inverse_r;
} Term;

typedef enum { DENSITY, R_PHI } Function;

/* The slope is the derivative by `along`, which is the derivative by r times r_step. */
typedef struct {
    Pack value, slope;
} Lookup;

PORT_KERNEL_INLINE void pairs_begin(const Args *a, Variant variant, PORT_UNUSED const State *state,
                                    const Pairs pairs[2], Term term[2]) {
    PORT_UNROLL
    for (int k = 0; k < 2; k++) {
        Pack r, inverse_r;
        pack_root(pairs[k].r2, &r, &inverse_r);
        if (variant.directed) term[k].inverse_r = inverse_r;
        const Pack place =
            pack_min(pack_fma(r, pack_of(a->inverse_r_step), pack_of(1)), pack_of(a->last_piece));
        const Pack within = pack_below(pairs[k].r2, pack_of(a->traversal.cutoff_squared), place);
        term[k].along = within - pack_floor(within, term[k].piece);
    }
}

#if PORT_WIDE_TEAMS
/* Lanes beyond the cutoff load nothing, so they cause no bank conflicts. */
PORT_KERNEL_INLINE void load_pieces(const Args *a, const void *table, Function function,
                                    const uint32_t pieces[1], const Term *term, Pack c[4]) {
    const uint32_t index = pieces[0] + (uint32_t)(function * a->function_pieces);
    const bool within = term->piece[0] != 0;
    if (MIXED) {
        Quad quad = {{0}};
        if (within) quad = TABLE_AT(Quad, a->traversal, table, index);
        for (int k = 0; k < 4; k++) c[k] = quad.at[k];
        return;
    }
    Duo start = {{0}}, end = {{0}};
    if (within) {
        start = TABLE_AT(Duo, a->traversal, table, index);
        end = TABLE_AT(Duo, a->traversal, table, index + 1);
    }
    const MdSplinePiece piece = md_spline_piece((double)start.at[1], (double)start.at[0],
                                                (double)end.at[1], (double)end.at[0]);
    for (int k = 0; k < 4; k++) c[k] = (Real)piece.c[k];
}
#else
PORT_KERNEL_INLINE void load_pieces(PORT_UNUSED const Args *a, const void *table, Function function,
                                    const uint32_t pieces[PACK], PORT_UNUSED const Term *term,
                                    Pack c[4]) {
    typedef Quad Both[2];
    const Real *at[PACK];
    PORT_UNROLL
    for (int k = 0; k < PACK; k++)
        at[k] = TABLE_AT(Both, a->traversal, table, pieces[k])[function].at;
    pack_records(at, c);
}
#endif

/* Evaluates a spline and its slope by Horner's rule. The types matter only under MD_STAGE_TYPE. */
PORT_KERNEL_INLINE Lookup look_up(const Args *a, Variant variant, const void *table,
                                  Function function, const int own[PACK], const int other[PACK],
                                  const Term *term) {
    uint32_t index[PACK];
    PORT_UNROLL
    for (int k = 0; k < PACK; k++) {
        index[k] = (uint32_t)term->piece[k];
        if (variant.staging & MD_STAGE_TYPE)
            index[k] += (uint32_t)((a->element_of[own[k]] * a->elements + a->element_of[other[k]]) *
                                   a->pieces);
    }
    Pack c[4];
    load_pieces(a, table, function, index, term, c);
    const Pack p = term->along, linear = pack_fma(c[0], p, c[1]),
               square = pack_fma(linear, p, c[2]);
    const Lookup lookup = {pack_fma(square, p, c[3]),
                           pack_fma(pack_fma(c[0], p, linear), p, square)};
    return lookup;
}

#endif
