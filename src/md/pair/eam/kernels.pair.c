/* The two traversals of the embedded-atom method, whose energy is in eam.h. The first sums each
 * atom's density rho and stores F'(rho). Once the ghosts have that too, the second sums the forces:
 *
 *     dU/dr_ij = F'_i(rho_i) rho'_ji(r_ij) + F'_j(rho_j) rho'_ij(r_ij) + phi'_ij(r_ij)
 *
 * Only the second needs the direction of a pair, so variant.directed tells the two apart.
 *
 * Between two groups, each atom of a pair adds its own term of that sum. Its embedding energy is
 * shared among its pairs by the density that each brings. */
#if defined(PORT_TARGET) && !defined(MD_PAIR_PLAIN)

#include "md/pair/eam/lookup.h"

PORT_KERNEL_INLINE State pack_start(const Args *a, Variant variant, const Atoms *atoms) {
    State state;
    state.forces = forces_zero();
    state.atoms = atoms;
    for (int k = 0; k < PACK && variant.staging & MD_STAGE_TYPE; k++)
        state.element[k] = a->traversal.kind_of[atoms->type[k]];
    if (!(variant.staging & MD_STAGE_ROLES)) return state;
    Real slope[PACK], share[PACK];
    for (int k = 0; k < PACK; k++) {
        const int atom = atoms->first + (k < atoms->count ? k : 0);
        slope[k] = (Real)(2 * PORT_AT(a->slopes, atom));
        share[k] = (Real)(2 * PORT_AT(a->shares, atom));
    }
    state.slope = pack_load(slope);
    state.share = pack_load(share);
    return state;
}

/* The w of an atom or a neighbor is its F'(rho), unless that is its role. */
PORT_KERNEL_INLINE void pairs_add(const Args *a, Variant variant, State *state, const Pairs *pairs,
                                  const Term *term) {
    const Lookup received = look_up(a, variant, state, DENSITY, term->piece, term);
    if (!variant.directed) {
        sum_add(&state->forces.density, received.value, pack_of(1), a->density_range);
        if (EXACT)
            state->forces.density_squares =
                pack_fma(received.value, received.value, state->forces.density_squares);
        return;
    }
    const bool is_between = variant.staging & MD_STAGE_ROLES;
    Pack embedding = (is_between ? state->slope : state->atoms->w + pairs->w) * received.slope;
    if (variant.staging & MD_STAGE_TYPE && !is_between) {
        const Lookup given =
            variant.unordered ? received : look_up(a, variant, state, DENSITY, term->reverse, term);
        embedding = pack_fma(state->atoms->w, received.slope, pairs->w * given.slope);
    }
    const Lookup r_phi = look_up(a, variant, state, R_PHI, term->piece, term);
    const Pack inverse_r = term->inverse_r, phi = r_phi.value * inverse_r;
    const Pack slope = pack_fma(r_phi.slope, inverse_r, embedding);
    const Pack force_over_r =
        pack_fma(slope, pack_of(-a->inverse_r_step), phi * inverse_r) * inverse_r;
    forces_add_pair(&state->forces, &a->traversal, variant, state->atoms, pairs, force_over_r,
                    is_between ? pack_fma(state->share, received.value, phi) : phi);
}

/* Stores F'(rho), and F(rho) if there is a tally. Below 0, F continues its first cubic piece, and
 * beyond the table it continues as a straight line. */
PORT_KERNEL_INLINE void embed(const Args *a, int atom, int type, double rho) {
    const double last = a->rho_pieces - 1, unbounded = rho * a->inverse_rho_step + 1;
    const double place = unbounded > last ? last : unbounded;
    const int piece = place > 1 ? (int)place : 1;
    const int first = a->traversal.kind_of[type] * a->rho_pieces;
    const double *c = PORT_AT(a->embedding, first + piece).c;
    const double p = place - piece;
    const double slope = ((3 * c[0] * p + 2 * c[1]) * p + c[2]) * a->inverse_rho_step;
    PORT_AT(a->traversal.values, atom) = slope;

    const double beyond = rho > a->rho_max ? rho - a->rho_max : 0;
    if (beyond > 0) port_atomic_max_int(a->exceeded, 1);
    if (!a->traversal.tally_columns) return;
    const double energy = ((c[0] * p + c[1]) * p + c[2]) * p + c[3] + slope * beyond;
    if (!a->stores_shares)
        PORT_AT(a->traversal.tally, atom, MD_TALLY_ENERGY) = energy;
    else
        PORT_AT(a->shares, atom) =
            rho == 0 ? slope : (energy - PORT_AT(a->embedding, first + 1).c[3]) / rho;
}

PORT_KERNEL_INLINE void pack_finish(const Args *a, Variant variant, const State *state,
                                    const Atoms *atoms, int terms) {
    if (!variant.directed) {
        double rho[PACK];
        PORT_UNROLL
        for (int half = 0; half < PACK / MD_BLOCK; half++) {
            const PortVd sum = sum_read(state->forces.density, half, terms, a->density_range);
            port_vd_store(rho + half * MD_BLOCK,
                          sum_check(sum, state->forces.density_squares, a->density_range));
        }
        PORT_NO_UNROLL
        for (int k = 0; k < (PACK > 1 ? atoms->count : 1); k++)
            embed(a, atoms->first + k, atoms->type[k], rho[k]);
        return;
    }
    const bool adds = !(variant.staging & MD_STAGE_ROLES);
    const Totals totals = {&a->traversal, variant, atoms, &state->forces, terms, {1, 1}, adds};
    totals_store(&totals);
}

#include "md/force/traverse.h"

PORT_KERNEL_INLINE void traverse_elements(PortTeam team, const Args *a, bool forces, bool tally) {
    const int values = forces ? MD_STAGE_VALUE : 0;
    if (a->staging == MD_STAGE_TYPE && a->symmetric)
        traverse(team, a, variant_of(values | MD_STAGE_TYPE, forces, tally, true));
    else if (a->staging == MD_STAGE_TYPE)
        traverse(team, a, variant_of(values | MD_STAGE_TYPE, forces, tally, false));
    else if (PORT_WIDE_TEAMS && a->staging == MD_STAGE_TABLE)
        traverse(team, a, variant_of(values | MD_STAGE_TABLE, forces, tally, false));
    else
        traverse(team, a, variant_of(values, forces, tally, false));
}

MD_TILE_KERNEL(MD_PAIR_KERNEL(md_eam_density), 64, team, a) {
    traverse_elements(team, a, false, false);
}

MD_TILE_KERNEL(MD_PAIR_KERNEL(md_eam_force), 80, team, a) {
    traverse_elements(team, a, true, false);
}

MD_TILE_KERNEL(MD_PAIR_KERNEL(md_eam_force_tally), 96, team, a) {
    traverse_elements(team, a, true, true);
}

MD_TILE_KERNEL(MD_PAIR_KERNEL(md_eam_between), 96, team, a) {
    if (a->staging == MD_STAGE_TYPE && a->symmetric)
        traverse_tile(team, a, variant_between(MD_STAGE_TYPE, true));
    else if (a->staging == MD_STAGE_TYPE)
        traverse_tile(team, a, variant_between(MD_STAGE_TYPE, false));
    else if (PORT_WIDE_TEAMS && a->staging == MD_STAGE_TABLE)
        traverse_tile(team, a, variant_between(MD_STAGE_TABLE, false));
    else
        traverse_tile(team, a, variant_between(0, false));
}

#endif
