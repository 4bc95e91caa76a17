/* The kernel of a traversal: it stages a tile, and walks the lists of its atoms a pack at a time.
 * The lists are full, so each atom sums its own force: there are no atomics, and no forces to send
 * back to the owners of ghosts. Define the pair term before including this file:
 *
 *   Args          the kernel's arguments, whose member `traversal` is an MdTraversal
 *   State         what a pack of atoms carries along its lists; its member `forces` has the sums
 *   Term          what pairs_begin hands to pairs_add: the result of the slow division or root
 *   COSTLY        whether a CPU should begin each Term well ahead, and skip the pairs that it can
 *
 *   State pack_start(const Args *, Variant, const Atoms *)
 *   void  pairs_begin(const Args *, Variant, const State *, const Pairs[2], Term[2])
 *   void  pairs_prefetch(const Args *, Variant, const State *, const Term[2])
 *   void  pairs_add(const Args *, Variant, State *, const Pairs *, const Term *)
 *   void  pack_finish(const Args *, Variant, const State *, const Atoms *, int terms)
 *
 * A pair beyond the cutoff must add nothing, however far away it is. */
#ifndef MD_FORCE_TRAVERSE_H
#define MD_FORCE_TRAVERSE_H

#include "md/force/list_reader.h"
#include "md/force/parts.h"

/* The walk takes a stride at a time: two neighbors of each atom, which may share a division. */
PORT_KERNEL_INLINE void stride_load(Pairs pairs[2], Variant variant, const Slots *slots,
                                    const Pack position[3], const MdSegment segment[PACK], int e) {
    pairs_load(&pairs[0], variant, slots, position, segment, e);
    pairs_load(&pairs[1], variant, slots, position, segment, e + 1);
}

PORT_KERNEL_INLINE void stride_add(const Args *a, Variant variant, State *state,
                                   const Pairs pairs[2], const Term term[2]) {
    pairs_add(a, variant, state, &pairs[0], &term[0]);
    pairs_add(a, variant, state, &pairs[1], &term[1]);
}

/* Each of these has a walk that returns the number of terms it added. */
#if PORT_WIDE_TEAMS
#include "md/force/traverse_lanes.h"
#else
#include "md/force/traverse_simd.h"
#endif

PORT_KERNEL_INLINE void traverse_tile(PortTeam team, const Args *a, Variant variant) {
    const MdTraversal *t = &a->traversal;
    if (PORT_WIDE_TEAMS && t->last_tile_first) team.index = t->last_tile_first - team.index;
    const Slots slots = slots_in(team, t, variant.staging);
    const bool has_sums = variant.directed && t->epilogue.sums.rows;
    const Portion portion = portion_of(team, t, team.index, &slots.tile);
    if (portion.atoms == 0) {
        if (has_sums && has_early_teams(t)) epilogue_store_sums(team, t, slots.warp_sums, 0);
        return;
    }
    if (!PORT_WIDE_TEAMS || !t->split_lanes) prefetch_lists(team, &slots);
    slots_fill(team, &slots, &portion);
    epilogue_clear_sums(&t->epilogue, slots.warp_sums);

    NextTile next = next_tile_of(team, t, portion.atoms / PACK);
    const Parts parts = parts_of(portion.atoms, t->split_lanes);
    PORT_TEAM_RANGE (team, k, parts.work) {
        const int place = portion_atom(&portion, parts_atom(&parts, k));
        const int part = parts_part(&parts, k);
        const int first = PORT_ON_GPU && place >= portion.atoms ? portion.atoms - 1 : place;
        Pack position[4];
        double half_step_terms[MD_HALF_STEP_SUMS] = {0};
        Atoms atoms;
        atoms_load(&atoms, &slots, first, position);
        atoms.terms = half_step_terms;
        if (!parts.bits) epilogue_prefetch(t, &atoms);
        if (!port_team_is_early(team)) { /* an early team is seldom on the first thread */
            epilogue_prefetch_ghosts(t, &atoms);
            epilogue_follow_threads(t, &atoms);
        }
        next_tile_prefetch(&next, &t->tiles);
        State state = pack_start(a, variant, &atoms);
#if PORT_WIDE_TEAMS
        const int terms =
            walk_parts(a, variant, &slots, position, slots.tile.row + first, &parts, part, &state);
        parts_join(team, &parts, variant, &state.forces);
#else
        const int terms = walk_lists(a, variant, &slots, position, slots.tile.row + first, &state);
#endif
        if (part == 0 && place == first) pack_finish(a, variant, &state, &atoms, terms);
        if (PORT_WIDE_TEAMS && has_sums)
            epilogue_sum_warp(team, &atoms, MD_SUM_MVV, k, parts.warp_atoms);
        if (PORT_WIDE_TEAMS && has_sums && variant.tally && t->epilogue.sums.count > MD_SUM_VIRIAL)
            epilogue_sum_warp(team, &atoms, MD_SUM_VIRIAL, k, parts.warp_atoms);
        if (PORT_ON_GPU) break; /* it has lanes enough, and so keeps nothing for a second turn */
    }
    if (has_sums) epilogue_store_sums(team, t, slots.warp_sums, parts.work);
}

/* A barostat, or a sample of the stress, needs a part of the tally on every step. Beside a cheap
 * term, leaving out the rest saves much. Exact sums keep it, so that they overflow on the same step
 * whatever is printed. */
PORT_KERNEL_INLINE void traverse(PortTeam team, const Args *a, Variant variant) {
    Variant tensor_only = variant, shear_only = variant, virial_only = variant;
    tensor_only.skips = SKIPS_ENERGY;
    shear_only.skips = SKIPS_ENERGY | SKIPS_DIAGONAL;
    virial_only.skips = SKIPS_ENERGY | SKIPS_TENSOR;
    if (!variant.tally || COSTLY || EXACT || !(a->traversal.unread & MD_UNREAD_ENERGY))
        traverse_tile(team, a, variant);
    else if (a->traversal.tally_columns < MD_TALLY_TENSOR)
        traverse_tile(team, a, virial_only);
    else if (!PORT_WIDE_TEAMS && a->traversal.unread & MD_UNREAD_DIAGONAL)
        traverse_tile(team, a, shear_only);
    else
        traverse_tile(team, a, tensor_only);
}

#endif
