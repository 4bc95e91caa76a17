/* Part of traverse.h: a GPU lane's walk along its own list. */
#ifndef MD_FORCE_TRAVERSE_LANES_H
#define MD_FORCE_TRAVERSE_LANES_H

/* An entry is already most of the way to a byte offset, which saves a shift. */
#define SLOT_AT(Type, array, entry) \
    (*(const Type *)((array) + (entry) * (uint32_t)(sizeof(Type) / MD_ENTRY_STEP)))

PORT_KERNEL_INLINE Quad quad_load(const Slots *slots, uint32_t entry) {
    if (!SPLITS_SLOTS) return SLOT_AT(Quad, slots->first, entry);
    const Duo xy = SLOT_AT(Duo, slots->first, entry);
    Duo zw = {{0, 0}};
    if (slots->staging & MD_STAGE_VALUE)
        zw = SLOT_AT(Duo, slots->second, entry);
    else
        zw.at[0] = SLOT_AT(Real, slots->second, entry);
    const Quad quad = {{xy.at[0], xy.at[1], zw.at[0], zw.at[1]}};
    return quad;
}

PORT_KERNEL_INLINE Pairs pairs_load(const Slots *slots, const Pack position[3], uint32_t entry) {
    const bool tagged = slots->staging & MD_STAGE_SIGN;
    Quad quad = quad_load(slots, tagged ? entry & -(uint32_t)MD_ENTRY_STEP : entry);
    if (tagged) quad.at[3] = entry & 1 ? 1 : -1;
    Pairs pairs;
    pairs_measure(&pairs, position, quad.at);
    pairs.w = quad.at[3];
    pairs.type[0] = slots->staging & MD_STAGE_TYPE ? slots->types[entry / MD_ENTRY_STEP] : 0;
    return pairs;
}

PORT_KERNEL_INLINE void chunk_add(const Args *a, Variant variant, const Slots *slots,
                                  const Pack position[3], MdChunk chunk, State *state) {
    PORT_UNROLL
    for (int k = 0; k < MD_CHUNK / 2; k++) {
        const Pairs pairs[2] = {pairs_load(slots, position, chunk.pair[k] & 0xffff),
                                pairs_load(slots, position, chunk.pair[k] >> 16)};
        Term term[2];
        pairs_begin(a, variant, state, pairs, term);
        stride_add(a, variant, state, pairs, term);
    }
}

enum { PREFETCH_LEAD = 3 /* chunks */ };

/* The lists' first chunks come from main memory while the slots fill. */
PORT_KERNEL_INLINE void prefetch_lists(PORT_UNUSED PortTeam team, const Slots *slots) {
    const MdTiles *tiles = &slots->t->tiles;
    PORT_TEAM_RANGE (team, atom, slots->tile.count) {
        for (int k = 0; k < MD_LEAST_CHUNKS; k++)
            port_prefetch(md_tiles_list(tiles, slots->tile.row + atom) + k * MD_GROUP);
        port_prefetch(&PORT_AT(tiles->length, slots->tile.row + atom));
    }
}

/* Returns the number of terms. Chunks are loaded while earlier ones are summed. */
PORT_KERNEL_INLINE int walk_lists(const Args *a, Variant variant, const Slots *slots,
                                  const Pack position[3], int row, State *state) {
    enum { AHEAD = MIXED ? 2 : 1 };
    const MdChunk *list = md_tiles_list(&a->traversal.tiles, row);
    const int length = PORT_AT(a->traversal.tiles.length, row);
    MdChunk ahead[AHEAD];
    PORT_UNROLL
    for (int k = 0; k < AHEAD; k++) ahead[k] = list[k * MD_GROUP];
    for (int left = length;;) { /* no list is empty */
        PORT_UNROLL
        for (int k = 0; k < AHEAD; k++) {
            const MdChunk chunk = ahead[k];
            if (left > AHEAD * MD_CHUNK) ahead[k] = list[AHEAD * MD_GROUP];
            if (left > PREFETCH_LEAD * MD_CHUNK) port_prefetch(&list[PREFETCH_LEAD * MD_GROUP]);
            chunk_add(a, variant, slots, position, chunk, state);
            list += MD_GROUP;
            left -= MD_CHUNK;
            if (left == 0) return length;
        }
    }
}

#endif
