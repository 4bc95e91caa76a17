/* Walks a tile's lists, with one lane for each atom: so there are no sums across lanes, no atomics
 * and no forces to send back. Include it after these, which are the pair term:
 *
 *   Args          the kernel's arguments, whose member `traversal` is an MdTraversal
 *   State         what a pack of atoms carries along its lists
 *   Term          what is known of a pair halfway, once the slow division or root has started
 *   COSTLY        whether a CPU should start each Term well ahead, and skip what pairs it can
 *
 *   State pack_start(const Args *, Variant, const Atoms *)
 *   void  pairs_begin(const Args *, Variant, const State *, const Pairs[2], Term[2])
 *   void  pairs_add(const Args *, Variant, State *, const Pairs *, const Term *)
 *   void  pack_finish(const Args *, Variant, const State *, const Atoms *, int terms)
 *
 * A pair beyond the cutoff must add nothing, however far away it is. */
#ifndef MD_FORCE_TRAVERSE_H
#define MD_FORCE_TRAVERSE_H

#include "md/force/epilogue.h"
#include "md/force/slots.h"

/* A stride is two neighbors of each atom, which may share a division. */
PORT_KERNEL_INLINE void stride_add(const Args *a, Variant variant, State *state,
                                   const Pairs pairs[2], const Term term[2]) {
    pairs_add(a, variant, state, &pairs[0], &term[0]);
    pairs_add(a, variant, state, &pairs[1], &term[1]);
}

#if PORT_WIDE_TEAMS
#include "md/force/traverse_lanes.h"
#else
#include "md/force/traverse_simd.h"
#endif

PORT_KERNEL_INLINE void traverse(PortTeam team, const Args *a, Variant variant) {
    const MdTraversal *t = &a->traversal;
    const Slots slots = slots_in(team, t, variant.staging);
    if (t->choice != MD_ALL_TILES && slots.tile.boundary != (t->choice == MD_BOUNDARY_TILES))
        return;
    if (md_displacement_must_skip(&t->epilogue.displacement)) return;
    prefetch_lists(team, &slots);
    slots_fill(team, &slots);

    PORT_TEAM_RANGE (team, pack, (slots.tile.count + PACK - 1) / PACK) {
        Pack position[3];
        Atoms atoms;
        atoms_load(&atoms, &slots, pack * PACK, position);
        epilogue_prefetch(&t->epilogue, &atoms);
        prefetch_next_tile(&slots, team.index + 1, pack * PACK);
        State state = pack_start(a, variant, &atoms);
        const int terms =
            walk_lists(a, variant, &slots, position, slots.tile.row + pack * PACK, &state);
        pack_finish(a, variant, &state, &atoms, terms);
    }
}

#endif
