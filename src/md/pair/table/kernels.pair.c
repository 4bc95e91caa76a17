/* The traversal of pair_style table. It needs no square root, since the pieces are in r^2. */
#if defined(PORT_TARGET) && !defined(MD_PAIR_PLAIN)

#include "md/force/sums.h"
#include "md/pair/table/traversals.h"

typedef MdTableArgs Args;
enum { COSTLY = 1 };

typedef struct {
    Forces forces;
    const Atoms *atoms;
} State;

typedef struct {
    int32_t piece[PACK];
    Pack t;      /* the place within the piece */
    Pack weight; /* 1 within the cutoff, 0 beyond, and NaN before the table's start */
} Term;

PORT_KERNEL_INLINE State pack_start(PORT_UNUSED const Args *a, PORT_UNUSED Variant variant,
                                    const Atoms *atoms) {
    const State state = {forces_zero(), atoms};
    return state;
}

PORT_KERNEL_INLINE void load_quads(const Args *a, int first, const int32_t index[PACK],
                                   Pack out[4]) {
    const Real *at[PACK];
    PORT_UNROLL
    for (int k = 0; k < PACK; k++)
        at[k] = TABLE_AT(Quad, a->traversal, a->traversal.table, first + index[k]).at;
    pack_records(at, out);
}

PORT_KERNEL_INLINE int pair_of(const Args *a, const Atoms *atoms, const Pairs *pairs, int k) {
    return (a->types > 1 ? atoms->type[k] * a->types : 0) + pairs->type[k];
}

/* The fault's detail is the pair of types. */
PORT_KERNEL_INLINE void note_faults(const Args *a, Variant variant, const Atoms *atoms,
                                    const Pairs *pairs, uint32_t lanes) {
    PORT_NO_UNROLL
    for (int k = 0; k < PACK; k++) {
        if (!(lanes >> k & 1) || k >= atoms->count) continue;
        const int pair = variant.staging & MD_STAGE_TYPE ? pair_of(a, atoms, pairs, k) : 0;
        md_fault_raise(&a->fault, atoms->first + k, pair);
    }
}

PORT_KERNEL_INLINE void locate(const Args *a, Variant variant, const Atoms *atoms,
                               const Pairs *pairs, Term *term) {
    Pack row[MD_TABLE_ROW];
    PORT_UNROLL
    for (int c = 0; c < MD_TABLE_ROW; c++) row[c] = pack_of(a->only_row[c]);
    if (variant.staging & MD_STAGE_TYPE) {
        int32_t pair[PACK];
        EACH_LANE (k) pair[k] = pair_of(a, atoms, pairs, k);
        load_quads(a, 0, pair, row);
    }
    const Pack place = (pairs->r2 - row[MD_TABLE_INNER_SQUARED]) * row[MD_TABLE_PER_R2];
    const Pack bounded = pack_max(pack_min(place, pack_of(a->last_place)), pack_of(0));
    const Pack whole = pack_floor(bounded, term->piece);
    if (variant.staging & MD_STAGE_TYPE) pack_floor(whole + row[MD_TABLE_FIRST], term->piece);
    term->t = bounded - whole;
    term->weight = pack_below(pairs->r2, row[MD_TABLE_CUTOFF_SQUARED], pack_of(1));

    const Pack too_near = pack_below(place, pack_of(0), pack_of(-1));
    if (__builtin_expect(!pack_signs(too_near), 1)) return;
    note_faults(a, variant, atoms, pairs, pack_signs(too_near));
    term->weight = pack_pick(too_near, term->weight, pack_of(NAN));
}

PORT_KERNEL_INLINE void pairs_begin(const Args *a, Variant variant, const State *state,
                                    const Pairs pairs[2], Term term[2]) {
    PORT_UNROLL
    for (int k = 0; k < 2; k++) locate(a, variant, state->atoms, &pairs[k], &term[k]);
}

#define pairs_prefetch(a, variant, state, term) ((void)0)

PORT_KERNEL_INLINE Pack evaluate(const Args *a, Variant variant, int first, const Term *term) {
    Pack c[4];
    load_quads(a, a->types * a->types + first, term->piece, c);
    if (!variant.is_linear) c[2] = pack_fma(pack_fma(c[0], term->t, c[1]), term->t, c[2]);
    return term->weight * pack_fma(c[2], term->t, c[3]);
}

PORT_KERNEL_INLINE void pairs_add(const Args *a, Variant variant, State *state, const Pairs *pairs,
                                  const Term *term) {
    const Pack force_over_r = evaluate(a, variant, 0, term);
    const Pack energy = variant.tally ? evaluate(a, variant, a->pieces, term) : pack_of(0);
    forces_add_pair(&state->forces, &a->traversal, variant, state->atoms, pairs, force_over_r,
                    energy);
}

PORT_KERNEL_INLINE void pack_finish(const Args *a, Variant variant, const State *state,
                                    const Atoms *atoms, int terms) {
    const Totals totals = {&a->traversal, variant, atoms, &state->forces, terms, {1, 1}, false};
    totals_store_apart(&totals);
}

#include "md/force/traverse.h"

PORT_KERNEL_INLINE Variant forces_only(int staging, bool is_linear) {
    Variant variant = variant_of(staging, true, false, false);
    variant.is_linear = is_linear;
    return variant;
}

MD_TILE_KERNEL(MD_PAIR_KERNEL(md_table_force), 80, team, a) {
    if (a->types == 1 && a->is_linear)
        traverse(team, a, forces_only(0, true));
    else if (a->types == 1)
        traverse(team, a, forces_only(0, false));
    else if (a->is_linear)
        traverse(team, a, forces_only(MD_STAGE_TYPE, true));
    else
        traverse(team, a, forces_only(MD_STAGE_TYPE, false));
}

/* These two run on few steps, and so have only the general variant. */
MD_TILE_KERNEL(MD_PAIR_KERNEL(md_table_force_tally), 96, team, a) {
    traverse(team, a, variant_of(MD_STAGE_TYPE, true, true, false));
}

MD_TILE_KERNEL(MD_PAIR_KERNEL(md_table_between), 96, team, a) {
    traverse_tile(team, a, variant_between(MD_STAGE_TYPE, false));
}

#endif
