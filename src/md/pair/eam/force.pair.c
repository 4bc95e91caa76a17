/* The second traversal of EAM: sums the forces, once every atom and ghost has its F'(rho). */
#ifdef PORT_TARGET

#include "md/force/sums.h"
#include "md/pair/eam/lookup.h"

struct State {
    const Atoms *atoms;
    Forces forces;
};

PORT_KERNEL_INLINE State pack_start(PORT_UNUSED const Args *a, PORT_UNUSED Variant variant,
                                    const Atoms *atoms) {
    const State state = {atoms, forces_zero()};
    return state;
}

/* dU/dr = F'_i rho'_ji + F'_j rho'_ij + phi', where the table holds r phi. */
PORT_KERNEL_INLINE void pairs_add(const Args *a, Variant variant, State *state, const Pairs *pairs,
                                  const Term *term) {
    const int *own = state->atoms->type, *other = pairs->type;
    const void *table = state->atoms->table;
    const Pack received = look_up(a, variant, table, DENSITY, own, other, term).slope;
    Pack embedding = (state->atoms->w + pairs->w) * received;
    if (variant.staging & MD_STAGE_TYPE) {
        const Pack given = look_up(a, variant, table, DENSITY, other, own, term).slope;
        embedding = pack_fma(state->atoms->w, received, pairs->w * given);
    }
    const Lookup r_phi = look_up(a, variant, table, R_PHI, own, other, term);
    const Pack inverse_r = term->inverse_r, phi = r_phi.value * inverse_r;
    const Pack slope = pack_fma(r_phi.slope, inverse_r, embedding);
    const Pack force_over_r =
        pack_fma(slope, pack_of(-a->inverse_r_step), phi * inverse_r) * inverse_r;
    forces_add(&state->forces, &a->traversal, pairs, force_over_r);
    if (variant.tally) forces_tally(&state->forces, &a->traversal, pairs, force_over_r, phi);
}

PORT_KERNEL_INLINE void pack_finish(const Args *a, Variant variant, const State *state,
                                    const Atoms *atoms, int terms) {
    const Factors none = {1, 1};
    forces_store(&state->forces, &a->traversal, atoms, terms, none);
    if (variant.tally) forces_store_tally(&state->forces, &a->traversal, atoms, terms, none, true);
}

#include "md/force/traverse.h"

PORT_KERNEL_INLINE void traverse_elements(PortTeam team, const Args *a, bool tally) {
    if (a->staging == MD_STAGE_TYPE)
        traverse(team, a, for_forces(MD_STAGE_VALUE | MD_STAGE_TYPE, tally));
    else
        traverse(team, a,
                 for_forces(MD_STAGE_VALUE | (PORT_WIDE_TEAMS ? MD_STAGE_TABLE : 0), tally));
}

PORT_TEAM_BOUNDED(MD_PAIR_KERNEL(md_eam_force), MD_ROOMY_LANES, 2, team, a) {
    traverse_elements(team, a, false);
}

PORT_TEAM_BOUNDED(MD_PAIR_KERNEL(md_eam_force_tally), MD_MAX_LANES, 2, team, a) {
    traverse_elements(team, a, true);
}

#endif
