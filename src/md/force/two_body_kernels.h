/* Part of two_body_term.h: the kernels of a two-body style. They look up the row of each pair's
 * types, call the style's pair_term, apply the cutoff and the shift, and hand the result to the
 * sums. */
#ifndef MD_FORCE_TWO_BODY_KERNELS_H
#define MD_FORCE_TWO_BODY_KERNELS_H

#include "md/force/sums.h"

typedef MdTwoBodyArgs Args;
enum { COLUMNS = MD_TWO_BODY_COLUMNS };

/* The compiler drops the members that a variant does not use. */
typedef struct {
    Forces forces;
    Pack row_with[2][COLUMNS]; /* for up to two types: the row with a neighbor of each */
    const Atoms *atoms;        /* for more, if the variant is unordered */
    const Quad *rows[PACK];    /* and if it is not: each atom's rows in the table */
} State;

/* pairs_begin fills in r and inverse_r if COSTLY, and else inverse_r2. */
typedef struct {
    Pack r, inverse_r, inverse_r2;
} Term;

/* How a variant tells the types: as MdTwoBodyArgs.staging. */
PORT_KERNEL_INLINE int types_by(Variant variant) {
    return variant.staging & (MD_STAGE_SIGN | MD_STAGE_TYPE);
}

PORT_KERNEL_INLINE State pack_start(const Args *a, Variant variant, const Atoms *atoms) {
    State state;
    state.forces = forces_zero();
    PORT_UNROLL
    for (int k = 0; k < 2 * COLUMNS; k++) {
        const int other = k / COLUMNS, c = k % COLUMNS;
        const Pack first = pack_of(a->first_rows[0][other][c]);
        const Pack second = pack_of(a->first_rows[1][other][c]);
        state.row_with[other][c] =
            types_by(variant) == MD_STAGE_SIGN ? pack_pick(atoms->w, second, first) : first;
    }
    state.atoms = atoms;
    if (types_by(variant) != MD_STAGE_TYPE || variant.unordered) return state;
    const int first = COLUMNS * a->column_length / 4;
    PORT_UNROLL
    for (int k = 0; k < PACK; k++)
        state.rows[k] =
            &TABLE_AT(Quad, a->traversal, atoms->table, first + atoms->type[k] * a->types);
    return state;
}

/* What a column holds for each pair's types. Vectors find md_unordered_pair as
 * high (high - 1) / 2 + a + b, which takes them the fewest steps. */
PORT_KERNEL_INLINE Pack select_number(PORT_UNUSED const Args *a, const State *state,
                                      const Pairs *pairs, const Real *column) {
    if (PACK == 1) {
        const int other = (int)PORT_INDEX("types", pairs->type[0], 1, a->types);
        return pack_of(column[md_unordered_pair(state->atoms->type[0], other)]);
    }
    const Pack own = state->atoms->w, high = pack_max(own, pairs->w);
    return pack_select(column,
                       pack_fma(high, pack_fma(high, pack_of(0.5), pack_of(-0.5)), own + pairs->w));
}

/* A short column fits in a CPU's registers, or in one line of a GPU's cache. */
PORT_KERNEL_INLINE void select_row(const Args *a, const State *state, const Pairs *pairs,
                                   Pack row[COLUMNS]) {
    PORT_UNROLL
    for (int c = 0; c < COLUMNS; c++) {
        const Real *column =
            &TABLE_AT(Real, a->traversal, state->atoms->table, c * a->column_length);
        const bool skips = PORT_WIDE_TEAMS && c == MD_COLUMN_CUTOFF_SQUARED && !a->cutoffs_differ;
        row[c] =
            skips ? pack_of(a->traversal.cutoff_squared) : select_number(a, state, pairs, column);
    }
}

PORT_KERNEL_INLINE void load_row(const Args *a, const State *state, const Pairs *pairs,
                                 Pack row[COLUMNS]) {
    PORT_UNROLL
    for (int half = 0; half < 2; half++) {
        const int first = half * a->types * a->types;
        const Real *at[PACK];
        PORT_UNROLL
        for (int k = 0; k < PACK; k++)
            at[k] = state->rows[k][first + PORT_INDEX("types", pairs->type[k], 1, a->types)].at;
        pack_records(at, row + 4 * half);
    }
}

PORT_KERNEL_INLINE void look_up_row(const Args *a, Variant variant, const State *state,
                                    const Pairs *pairs, Pack row[COLUMNS]) {
    if (types_by(variant) == MD_STAGE_TYPE) {
        if (variant.unordered)
            select_row(a, state, pairs, row);
        else
            load_row(a, state, pairs, row);
        return;
    }
    PORT_UNROLL
    for (int c = 0; c < COLUMNS; c++)
        row[c] = types_by(variant) == MD_STAGE_SIGN
                     ? pack_pick(pairs->w, state->row_with[1][c], state->row_with[0][c])
                     : state->row_with[0][c];
    if (!COSTLY && types_by(variant) == 0) row[MD_COLUMN_PARAMETERS] = pack_of(1);
}

/* r^2 in the script's units, for a costly term. That of a pair far beyond the cutoff could make the
 * term underflow, which slows some CPUs. */
PORT_KERNEL_INLINE Pack bounded_r2(const Args *a, const Pairs *pairs) {
    const Pack r2 = pack_min(pairs->r2, pack_of(a->traversal.cutoff_squared));
    return MIXED ? r2 * pack_of(a->unscale * a->unscale) : r2;
}

PORT_KERNEL_INLINE void pairs_begin(const Args *a, Variant variant, const State *state,
                                    const Pairs pairs[2], Term term[2]) {
    if (COSTLY) {
        PORT_UNROLL
        for (int k = 0; k < 2; k++)
            pack_root(bounded_r2(a, &pairs[k]), &term[k].r, &term[k].inverse_r);
    } else {
        Pack r2[2], cutoff_squared[2], inverse_r2[2];
        PORT_UNROLL
        for (int k = 0; k < 2; k++) {
            Pack row[COLUMNS];
            look_up_row(a, variant, state, &pairs[k], row);
            r2[k] = pairs[k].r2;
            cutoff_squared[k] = row[MD_COLUMN_CUTOFF_SQUARED];
        }
        pack_reciprocals_below(r2, cutoff_squared, inverse_r2);
        PORT_UNROLL
        for (int k = 0; k < 2; k++) term[k].inverse_r2 = inverse_r2[k];
    }
}

/* The coefficients are always in the cache. */
#define pairs_prefetch(a, variant, state, term) ((void)0)

PORT_KERNEL_INLINE void pairs_add(const Args *a, Variant variant, State *state, const Pairs *pairs,
                                  const Term *begun) {
    Pack row[COLUMNS];
    look_up_row(a, variant, state, pairs, row);
    const Pack r = COSTLY ? begun->r : pack_of(0), inverse_r = COSTLY ? begun->inverse_r : r;
    const Distance distance = {r, inverse_r, COSTLY ? inverse_r * inverse_r : begun->inverse_r2,
                               bounded_r2(a, pairs)};
    const PairTerm term = pair_term(distance, row + MD_COLUMN_PARAMETERS);

    const Pack r2 = pairs->r2, cutoff_squared = row[MD_COLUMN_CUTOFF_SQUARED];
    const Pack force_over_r =
        COSTLY ? pack_below(r2, cutoff_squared, term.force_over_r) : term.force_over_r;
    const Pack energy = pack_below(r2, cutoff_squared, term.energy - row[MD_COLUMN_SHIFT]);
    forces_add_pair(&state->forces, &a->traversal, variant, state->atoms, pairs, force_over_r,
                    energy);
}

PORT_KERNEL_INLINE void pack_finish(const Args *a, Variant variant, const State *state,
                                    const Atoms *atoms, int terms) {
    const MdTraversal *t = &a->traversal;
    const double to_script_units = !MIXED ? 1 : COSTLY ? a->unscale : t->scale[0];
    const Factors factors = {a->factor * to_script_units, a->energy_factor};
    const Totals totals = {t, variant, atoms, &state->forces, terms, factors, false};
    if (COSTLY)
        totals_store_apart(&totals);
    else
        totals_store(&totals);
}

#include "md/force/traverse.h"

PORT_KERNEL_INLINE void traverse_types(PortTeam team, const Args *a, bool tally) {
    Variant unordered = variant_of(MD_STAGE_TYPE, true, tally, true);
    unordered.selects = PACK > 1;
    if (a->staging == 0)
        traverse(team, a, variant_of(0, true, tally, false));
    else if (!COSTLY && a->staging == MD_STAGE_SIGN)
        traverse(team, a, variant_of(MD_STAGE_SIGN, true, tally, false));
    else if (PACK == 1 || (CHOICES > 1 && md_unordered_pair(a->types, 0) <= CHOICES))
        traverse(team, a, unordered);
    else
        traverse(team, a, variant_of(MD_STAGE_TYPE, true, tally, false));
}

PORT_KERNEL_INLINE void traverse_between(PortTeam team, const Args *a) {
    if (a->staging == 0)
        traverse_tile(team, a, variant_between(0, false));
    else
        traverse_tile(team, a, variant_between(MD_STAGE_TYPE, PACK == 1));
}

enum { REGISTERS = !COSTLY ? 64 : EXACT ? 80 : 64 }; /* for a GPU's lane, on most steps */

#define MD_TWO_BODY_DEFINE(id, ...)                                       \
    MD_TILE_KERNEL(MD_PAIR_KERNEL(md_##id##_between), 96, team, a) {      \
        traverse_between(team, a);                                        \
    }                                                                     \
    MD_TILE_KERNEL(MD_PAIR_KERNEL(md_##id##_force), REGISTERS, team, a) { \
        traverse_types(team, a, false);                                   \
    }                                                                     \
    MD_TILE_KERNEL(MD_PAIR_KERNEL(md_##id##_force_tally), 80, team, a) {  \
        traverse_types(team, a, true);                                    \
    }

#endif
