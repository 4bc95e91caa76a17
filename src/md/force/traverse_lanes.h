/* Part of traverse.h: a GPU lane's walk along its own list. */
#ifndef MD_FORCE_TRAVERSE_LANES_H
#define MD_FORCE_TRAVERSE_LANES_H

/* Fetches the chunks [first, end) of the lists of this row's group from main memory. */
PORT_KERNEL_INLINE void prefetch_chunks(const MdTiles *tiles, int row, int first, int end) {
    port_prefetch_by_warp(md_list_address(md_tiles_list(tiles, row & -MD_GROUP), first),
                          (end - first) * MD_GROUP * (int)sizeof(MdChunk), row & (MD_GROUP - 1));
}

/* Fetches the start of each list while the slots are being filled. */
PORT_KERNEL_INLINE void prefetch_lists(PORT_UNUSED PortTeam team, const Slots *slots) {
    const MdTiles *tiles = &slots->t->tiles;
    PORT_TEAM_RANGE (team, atom, slots->tile.count) {
        prefetch_chunks(tiles, slots->tile.row + atom, 0, MD_LEAST_CHUNKS);
        port_prefetch(&PORT_AT(tiles->length, slots->tile.row + atom));
    }
}

/* Walks one of the 2^bits parts of a list. While it sums one chunk, it loads the next. */
PORT_KERNEL_INLINE void walk_list(const Args *a, Variant variant, const Slots *slots,
                                  const Pack position[3], int row, int length, int part, int bits,
                                  State *state) {
    MdList list = md_tiles_list(&a->traversal.tiles, row);
    if (bits) {
        const int chunks = length / MD_CHUNK, first = chunks * part >> bits;
        length = ((chunks * (part + 1) >> bits) - first) * MD_CHUNK;
        if (length == 0) return; /* but a whole list is never empty */
        md_list_drop(&list, first);
    } else if (length > MD_LEAST_CHUNKS * MD_CHUNK) {
        prefetch_chunks(&a->traversal.tiles, row, MD_LEAST_CHUNKS, length / MD_CHUNK);
    }
    MdChunk next;
    port_load_once(next.pair, md_list_segments(list, 0, 1)->pair);
    do {
        const MdChunk chunk = next;
        if (length > MD_CHUNK) port_load_once(next.pair, md_list_segments(list, 1, 1)->pair);
        PORT_UNROLL
        for (int e = 0; e < MD_CHUNK; e += 2) {
            Pairs pairs[2];
            Term term[2];
            stride_load(pairs, variant, slots, position, &chunk, e);
            pairs_begin(a, variant, state, pairs, term);
            stride_add(a, variant, state, pairs, term);
        }
        md_list_drop(&list, 1);
        length -= MD_CHUNK;
    } while (length > 0);
}

/* Leaves the sums over the atom's whole list in `state`. A host that stands in for a GPU gives the
 * atom one lane, which walks all the parts in turn. */
PORT_KERNEL_INLINE int walk_parts(const Args *a, Variant variant, const Slots *slots,
                                  const Pack position[3], int row, const Parts *parts, int part,
                                  State *state) {
    const int length = PORT_AT(a->traversal.tiles.length, row);
    do walk_list(a, variant, slots, position, row, length, part, parts->bits, state);
    while (!PORT_ON_GPU && ++part < 1 << parts->bits);
    parts_join(parts, variant, &state->forces);
    return length;
}

#endif
