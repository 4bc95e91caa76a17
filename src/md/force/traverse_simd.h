/* Part of traverse.h: a CPU's walk along the lists of a pack of atoms. A segment of the lists is
 * one stride.
 *
 * The chain from a list entry to a force is longer than a core can look ahead by itself. So the
 * walk is a software pipeline: each turn loads one stride, begins an earlier one, and sums the
 * oldest. */
#ifndef MD_FORCE_TRAVERSE_SIMD_H
#define MD_FORCE_TRAVERSE_SIMD_H

/* Each group prefetches the lists of the next, so this need only prefetch the first group's. */
PORT_KERNEL_INLINE void prefetch_lists(PORT_UNUSED PortTeam team, const Slots *slots) {
    const MdTiles *tiles = &slots->t->tiles;
    const MdList list = md_tiles_list(tiles, slots->tile.row);
    for (int k = 0; k < md_tiles_segment_room(tiles); k++) port_prefetch(md_list_address(list, k));
}

/* The strides in the pipeline form a ring. */
typedef struct Stride {
    Pairs pairs[2];
    Term term[2];
    struct Stride *next;
} Stride;

typedef struct {
    MdList list;        /* what is still to load */
    int64_t next_group; /* how many segments further on the same place of the next group is */
    Stride *oldest, *middle;
} Pipe;

/* Sums the oldest stride, begins the one halfway round, and loads a new one over the oldest. */
PORT_KERNEL_INLINE void pipe_advance(const Args *a, Variant variant, const Slots *slots,
                                     const Pack position[3], State *state, Pipe *pipe, bool adds,
                                     bool begins, bool loads) {
    Stride *oldest = pipe->oldest;
    if (adds) {
        Term term[2];
        if (!COSTLY) pairs_begin(a, variant, state, oldest->pairs, term);
        stride_add(a, variant, state, oldest->pairs, COSTLY ? oldest->term : term);
    }
    if (COSTLY && begins) pairs_begin(a, variant, state, pipe->middle->pairs, pipe->middle->term);
    if (loads) {
        port_prefetch(md_list_address(pipe->list, pipe->next_group));
        stride_load(oldest->pairs, variant, slots, position, md_list_segments(pipe->list, 0, PACK),
                    0);
        md_list_drop(&pipe->list, 1);
    }
    pipe->oldest = oldest->next;
    if (COSTLY) pipe->middle = pipe->middle->next;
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
    enum { RING = 4 };
    const MdTiles *tiles = &a->traversal.tiles;
    const uint16_t *lengths = PORT_ELEMENTS(tiles->length, row, PACK);
    uint16_t length = 0;
    for (int k = 0; k < PACK; k++) length = lengths[k] > length ? lengths[k] : length;
    const MdList list = md_tiles_list(tiles, row);
    const int64_t next_group = md_tiles_segment_room(tiles);
    const int listed = (length + 1) / 2;
    const int strides = COSTLY ? trim(variant, slots, position, list, listed) : listed;
    for (int k = strides; k < listed; k++) port_prefetch(md_list_address(list, next_group + k));

    Stride ring[RING];
    for (int k = 0; k < RING; k++) ring[k].next = &ring[(k + 1) % RING];
    Pipe pipe = {list, next_group, ring, ring + RING / 2};
    for (int k = 0; k < strides + RING; k++) {
        if (k == RING) { /* the ring is full, and stays so to the end of the lists */
            PORT_NO_UNROLL
            for (; k < strides; k++)
                pipe_advance(a, variant, slots, position, state, &pipe, true, true, true);
        }
        const bool begins = k >= RING / 2 && k < strides + RING / 2;
        pipe_advance(a, variant, slots, position, state, &pipe, k >= RING, begins, k < strides);
    }
    return 2 * strides;
}

#endif
