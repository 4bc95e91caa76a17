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
 *   void  pairs_add(const Args *, Variant, State *, const Pairs *, const Term *)
 *   void  pack_finish(const Args *, Variant, const State *, const Atoms *, int terms)
 *
 * A pair beyond the cutoff must add nothing, however far away it is. */
#ifndef MD_FORCE_TRAVERSE_H
#define MD_FORCE_TRAVERSE_H

#include "md/force/parts.h"

/* Loads the neighbor in entry e of each atom's segment, and finds its distance. A CPU keeps the
 * result in memory, so this stores only what the variant uses. */
PORT_KERNEL_INLINE void pairs_load(Pairs *pairs, Variant variant, const Slots *slots,
                                   const Pack position[3], const MdSegment segment[PACK], int e) {
    MdEntry entry[PACK];
    PORT_UNROLL
    for (int k = 0; k < PACK; k++) entry[k] = MD_ENTRY(segment[k], e);
    Pack neighbor[4], d[3];
    slots_get(slots, entry, neighbor, pairs->type);
    PORT_UNROLL
    for (int c = 0; c < 3; c++) d[c] = position[c] - neighbor[c];
    pairs->r2 = pack_fma(d[2], d[2], pack_fma(d[1], d[1], d[0] * d[0]));
    for (int c = 0; c < 3 && variant.directed; c++) pairs->d[c] = d[c];
    if (slots->staging & (MD_STAGE_SIGN | MD_STAGE_VALUE)) pairs->w = neighbor[3];
}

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

/* Each of these has prefetch_lists, and a walk that returns the number of terms it added. */
#if PORT_WIDE_TEAMS
#include "md/force/traverse_lanes.h"
#else
#include "md/force/traverse_simd.h"
#endif

/* Adds up the parts of each atom's list, and finishes the atom. */
PORT_KERNEL_INLINE void join_parts(PortTeam team, const Args *a, Variant variant,
                                   const Slots *slots, const Parts *parts) {
    port_team_barrier(team);
    PORT_TEAM_RANGE (team, atom, slots->tile.count) {
        Pack position[4];
        Atoms atoms;
        atoms_load(&atoms, slots, atom, position);
        State state = pack_start(a, variant, &atoms);
        for (int part = 0; part < 1 << parts->bits; part++)
            parts_exchange(parts, variant, parts_lane(parts, atom, part), &state.forces, true);
        pack_finish(a, variant, &state, &atoms,
                    PORT_AT(a->traversal.tiles.length, slots->tile.row + atom));
    }
}

PORT_KERNEL_INLINE void traverse_tile(PortTeam team, const Args *a, Variant variant) {
    const MdTraversal *t = &a->traversal;
    const Slots slots = slots_in(team, t, variant.staging);
    if (t->choice != MD_ALL_TILES && slots.tile.boundary != (t->choice == MD_BOUNDARY_TILES))
        return;
    prefetch_lists(team, &slots);
    slots_fill(team, &slots);

    const Parts parts = parts_in(&slots, variant);
    PORT_TEAM_RANGE (team, k, parts.work) {
        const int first = parts_atom(&parts, k);
        if (first >= slots.tile.count) continue;
        Pack position[4];
        Atoms atoms;
        atoms_load(&atoms, &slots, first, position);
        epilogue_prefetch(&t->epilogue, &atoms);
        prefetch_next_tile(&slots, team.index + 1, first);
        State state = pack_start(a, variant, &atoms);
#if PORT_WIDE_TEAMS
        const int terms = walk_list(a, variant, &slots, position, slots.tile.row + first,
                                    parts_part(&parts, k), parts.bits, &state);
#else
        const int terms = walk_lists(a, variant, &slots, position, slots.tile.row + first, &state);
#endif
        if (parts.bits)
            parts_exchange(&parts, variant, k, &state.forces, false);
        else
            pack_finish(a, variant, &state, &atoms, terms);
    }
    if (parts.bits) join_parts(team, a, variant, &slots, &parts);
    if (variant.directed && t->epilogue.sums.rows)
        epilogue_store_sums(team, &t->epilogue, slots.warp_sums, slots.tile.count);
}

/* Most steps that tally need only the scalars, which saves much if the term is cheap. */
PORT_KERNEL_INLINE void traverse(PortTeam team, const Args *a, Variant variant) {
    Variant with_tensor = variant;
    with_tensor.tensor = true;
    if (variant.tally && (COSTLY || a->traversal.tally_columns == MD_TALLY_TENSOR))
        traverse_tile(team, a, with_tensor);
    else
        traverse_tile(team, a, variant);
}

#endif
