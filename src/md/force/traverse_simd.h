/* Part of traverse.h: a CPU's walk along the lists of a pack of atoms. A segment of the lists is
 * one stride.
 *
 * The chain from a list entry to a force is longer than a core can look ahead by itself. So the
 * walk is a software pipeline: each turn loads one stride, and sums an earlier one. With AVX-512,
 * that one can wait in registers if the term is cheap and looks nothing up. Otherwise there are too
 * few registers, or one turn is too short a wait, and the strides wait in memory. */
#ifndef MD_FORCE_TRAVERSE_SIMD_H
#define MD_FORCE_TRAVERSE_SIMD_H

/* `next_group` is how many segments further on the same place of the next group's lists is. */
PORT_KERNEL_INLINE void load_next(Pairs pairs[2], Variant variant, const Slots *slots,
                                  const Pack position[3], MdList *list, int64_t next_group) {
    port_prefetch(md_list_address(*list, next_group));
    stride_load(pairs, variant, slots, position, md_list_segments(*list, 0, PACK), 0);
    md_list_drop(list, 1);
}

PORT_KERNEL_INLINE void walk_in_registers(const Args *a, Variant variant, const Slots *slots,
                                          const Pack position[3], State *state, MdList list,
                                          int strides) {
    const int64_t next_group = md_tiles_segment_room(&a->traversal.tiles);
    Pairs pairs[2], next[2];
    Term term[2];
    load_next(pairs, variant, slots, position, &list, next_group);
    PORT_NO_UNROLL
    for (int k = 1; k < strides; k++) {
        pairs_begin(a, variant, state, pairs, term);
        load_next(next, variant, slots, position, &list, next_group);
        stride_add(a, variant, state, pairs, term);
        pairs[0] = next[0];
        pairs[1] = next[1];
    }
    pairs_begin(a, variant, state, pairs, term);
    stride_add(a, variant, state, pairs, term);
}

/* The strides that wait in memory form a ring. */
typedef struct Stride {
    Pairs pairs[2];
    Term term[2];
    struct Stride *next;
} Stride;

typedef struct {
    MdList list; /* what is still to load */
    int64_t next_group;
    Stride *oldest, *middle;
} Pipe;

/* Begins the stride halfway round, sums the oldest, and loads a new one over the oldest. */
PORT_KERNEL_INLINE void pipe_advance(const Args *a, Variant variant, const Slots *slots,
                                     const Pack position[3], State *state, Pipe *pipe, bool adds,
                                     bool begins, bool loads) {
    Stride *oldest = pipe->oldest;
    if (COSTLY && adds && begins) pairs_prefetch(a, variant, state, oldest->next->term);
    if (COSTLY && begins) pairs_begin(a, variant, state, pipe->middle->pairs, pipe->middle->term);
    if (adds) {
        Term term[2];
        if (!COSTLY) pairs_begin(a, variant, state, oldest->pairs, term);
        stride_add(a, variant, state, oldest->pairs, COSTLY ? oldest->term : term);
    }
    if (loads) load_next(oldest->pairs, variant, slots, position, &pipe->list, pipe->next_group);
    pipe->oldest = oldest->next;
    if (COSTLY) pipe->middle = pipe->middle->next;
}

PORT_KERNEL_INLINE void walk_in_ring(const Args *a, Variant variant, const Slots *slots,
                                     const Pack position[3], State *state, MdList list,
                                     int strides) {
    enum { RING = COSTLY ? 6 : 4 };
    Stride ring[RING];
    for (int k = 0; k < RING; k++) ring[k].next = &ring[(k + 1) % RING];
    Pipe pipe = {list, md_tiles_segment_room(&a->traversal.tiles), ring, ring + RING / 2};
    for (int k = 0; k < strides + RING; k++) {
        if (k == RING) { /* the ring is full, and stays so to the end of the lists */
            PORT_NO_UNROLL
            for (; k < strides; k++)
                pipe_advance(a, variant, slots, position, state, &pipe, true, true, true);
        }
        const bool begins = k >= RING / 2 && k < strides + RING / 2;
        pipe_advance(a, variant, slots, position, state, &pipe, k >= RING, begins, k < strides);
    }
}

/* How many strides are left without the last ones whose pairs are all beyond the cutoff. */
PORT_KERNEL_INLINE int trim(Variant variant, const Slots *slots, const Pack position[3],
                            MdList list, int strides) {
    const Pack cutoff_squared = pack_of(slots->t->cutoff_squared);
    for (; strides > 0; strides--) {
        Pairs pairs[2];
        stride_load(pairs, variant, slots, position, md_list_segments(list, strides - 1, PACK), 0);
        if (pack_signs(pack_min(pairs[0].r2, pairs[1].r2) - cutoff_squared)) break;
    }
    return strides;
}

PORT_KERNEL_INLINE int walk_lists(const Args *a, Variant variant, const Slots *slots,
                                  const Pack position[3], int row, State *state) {
    const MdTiles *tiles = &a->traversal.tiles;
    const MdList list = md_tiles_list(tiles, row);
    const int64_t next_group = md_tiles_segment_room(tiles);
    const int listed = count_segments(tiles, row);
    const int strides = COSTLY ? trim(variant, slots, position, list, listed) : listed;
    for (int k = strides; k < listed; k++) port_prefetch(md_list_address(list, next_group + k));

    if (COSTLY || (variant.staging & MD_STAGE_TYPE && !variant.selects) || sizeof(Pack) < 64)
        walk_in_ring(a, variant, slots, position, state, list, strides);
    else if (strides > 0)
        walk_in_registers(a, variant, slots, position, state, list, strides);
    return 2 * strides;
}

#endif
