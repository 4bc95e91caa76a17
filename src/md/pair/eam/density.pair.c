/* The first traversal of EAM: sums each atom's density rho, and stores F'(rho) for the second. */
#ifdef PORT_TARGET

#include "md/pair/eam/lookup.h"

struct State {
    const Atoms *atoms;
    Sum density;
    Pack squares;
};

PORT_KERNEL_INLINE State pack_start(PORT_UNUSED const Args *a, PORT_UNUSED Variant variant,
                                    const Atoms *atoms) {
    const State state = {atoms, sum_zero(), pack_of(0)};
    return state;
}

PORT_KERNEL_INLINE void pairs_add(const Args *a, Variant variant, State *state, const Pairs *pairs,
                                  const Term *term) {
    const Pack density =
        look_up(a, variant, state->atoms->table, DENSITY, state->atoms->type, pairs->type, term)
            .value;
    sum_add(&state->density, density, pack_of(1), a->density_range);
    if (EXACT) state->squares = pack_fma(density, density, state->squares);
}

/* Stores F'(rho), and F(rho) if there is a tally. Below 0 the first piece goes on; above the table,
 * a straight line does. */
PORT_KERNEL_INLINE void embed(const Args *a, int atom, int type, double rho) {
    const double last = a->rho_pieces - 1, unbounded = rho * a->inverse_rho_step + 1;
    const double place = unbounded > last ? last : unbounded;
    const int piece = place > 1 ? (int)place : 1;
    const double *c = a->embedding[a->element_of[type] * a->rho_pieces + piece].c,
                 p = place - piece;
    const double slope = ((3 * c[0] * p + 2 * c[1]) * p + c[2]) * a->inverse_rho_step;
    PORT_AT(a->traversal.values, atom) = slope;

    const double beyond = rho > a->rho_max ? rho - a->rho_max : 0;
    if (beyond > 0) port_atomic_max_int(a->exceeded, 1);
    if (a->traversal.tally_columns)
        PORT_AT(a->traversal.tally, atom, MD_TALLY_ENERGY) =
            ((c[0] * p + c[1]) * p + c[2]) * p + c[3] + slope * beyond;
}

PORT_KERNEL_INLINE void pack_finish(const Args *a, PORT_UNUSED Variant variant, const State *state,
                                    const Atoms *atoms, int terms) {
    double rho[PACK];
    sum_read(state->density, terms, a->density_range, rho);
    sum_check(state->squares, a->density_range, rho);
    EACH_ATOM (atoms, k) embed(a, atoms->first + k, atoms->type[k], rho[k]);
}

#include "md/force/traverse.h"

PORT_TEAM_BOUNDED(MD_PAIR_KERNEL(md_eam_density), MD_MAX_LANES, 3, team, a) {
    const Variant general = {MD_STAGE_TYPE, false, false};
    const Variant single = {PORT_WIDE_TEAMS ? MD_STAGE_TABLE : 0, false, false};
    if (a->staging == MD_STAGE_TYPE)
        traverse(team, a, general);
    else
        traverse(team, a, single);
}

#endif
