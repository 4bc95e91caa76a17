/* Part of traverse.h: a CPU's walk along the lists of a vector of atoms. */
#ifndef MD_FORCE_TRAVERSE_SIMD_H
#define MD_FORCE_TRAVERSE_SIMD_H

PORT_KERNEL_INLINE void pairs_load(Pairs *pairs, Variant variant, const Slots *slots,
                                   const Pack position[3], const uint16_t *entry) {
    const Real *at[PACK];
    PORT_UNROLL
    for (int k = 0; k < PACK; k++) {
        at[k] = (const Real *)slots->first + entry[2 * k];
        if (slots->staging & MD_STAGE_TYPE)
            pairs->type[k] = slots->types[entry[2 * k] / MD_ENTRY_STEP];
    }
    Pack neighbor[4];
    pack_records(at, neighbor);
    Pairs measured;
    pairs_measure(&measured, position, neighbor);
    pairs->r2 = measured.r2; /* the ring is in memory, so only what will be used goes there */
    for (int d = 0; d < 3 && variant.directed; d++) pairs->d[d] = measured.d[d];
    if (slots->staging & (MD_STAGE_SIGN | MD_STAGE_VALUE)) pairs->w = neighbor[3];
}

/* Each group asks for the next one's lists, so only the first needs asking for here. */
PORT_KERNEL_INLINE void prefetch_lists(PORT_UNUSED PortTeam team, const Slots *slots) {
    const MdTiles *tiles = &slots->t->tiles;
    const uint16_t *entries = md_tiles_entries(tiles, slots->tile.row);
    for (int k = 0; k < tiles->chunk_room * MD_CHUNK; k += 2) port_prefetch(entries + k * MD_GROUP);
}

/* One of a ring. */
typedef struct Stride {
    Pairs pairs[2];
    Term term[2];
    struct Stride *next;
} Stride;

typedef struct {
    const uint16_t *entry;
    size_t group_entries;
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
        port_prefetch(pipe->entry + pipe->group_entries); /* the same place in the next group */
        pairs_load(&oldest->pairs[0], variant, slots, position, pipe->entry);
        pairs_load(&oldest->pairs[1], variant, slots, position, pipe->entry + 1);
        pipe->entry += (size_t)2 * MD_GROUP;
    }
    pipe->oldest = oldest->next;
    if (COSTLY) pipe->middle = pipe->middle->next;
}

/* Leaves out the last strides, as far as all their pairs are beyond the cutoff. */
PORT_KERNEL_INLINE int trim(Variant variant, const Slots *slots, const Pack position[3],
                            const uint16_t *entries, int strides) {
    const Pack cutoff_squared = pack_of(slots->t->trims_from);
    for (; strides > 0; strides--) {
        Pairs pairs[2];
        pairs_load(&pairs[0], variant, slots, position, entries + (strides - 1) * 2 * MD_GROUP);
        pairs_load(&pairs[1], variant, slots, position, entries + (strides - 1) * 2 * MD_GROUP + 1);
        if (pack_signs(pack_min(pairs[0].r2, pairs[1].r2) - cutoff_squared)) break;
    }
    return strides;
}

/* Returns the number of terms. A core cannot look ahead as far as the whole chain from entry to
 * force, so each part of the work takes a different stride. */
PORT_KERNEL_INLINE int walk_lists(const Args *a, Variant variant, const Slots *slots,
                                  const Pack position[3], int row, State *state) {
    enum { RING = 4 };
    const MdTiles *tiles = &a->traversal.tiles;
    const uint16_t *lengths = &PORT_AT(tiles->length, row);
    uint16_t length = 0;
    for (int k = 0; k < PACK; k++) length = lengths[k] > length ? lengths[k] : length;
    const uint16_t *entries = md_tiles_entries(tiles, row);
    const int listed = (length + 1) / 2;
    const int strides = COSTLY ? trim(variant, slots, position, entries, listed) : listed;
    for (int k = strides; k < listed; k++)
        port_prefetch(entries + (tiles->chunk_room * MD_CHUNK + 2 * k) * MD_GROUP);

    Stride ring[RING];
    for (int k = 0; k < RING; k++) ring[k].next = &ring[(k + 1) % RING];
    Pipe pipe = {entries, (size_t)tiles->chunk_room * MD_CHUNK * MD_GROUP, ring, ring + RING / 2};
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
