/* Part of traverse.h: a GPU lane's walk along its own list. */
#ifndef MD_FORCE_TRAVERSE_LANES_H
#define MD_FORCE_TRAVERSE_LANES_H

/* Walks one of the 2^bits parts of a list. While it sums one chunk, it loads the next. */
PORT_KERNEL_INLINE void walk_list(const Args *a, Variant variant, const Slots *slots,
                                  const Pack position[3], int row, int length, int part, int bits,
                                  State *state) {
    const MdTiles *tiles = &a->traversal.tiles;
    int first = 0;
    if (bits) {
        const int chunks = length / MD_CHUNK;
        first = chunks * part >> bits;
        length = ((chunks * (part + 1) >> bits) - first) * MD_CHUNK;
        if (length == 0) return; /* but a whole list is never empty */
    } else if (length > MD_LEAST_CHUNKS * MD_CHUNK) {
        prefetch_chunks(tiles, row, MD_LEAST_CHUNKS, length / MD_CHUNK);
    }
    Reader reader = {md_tiles_list(tiles, row), narrow_words(tiles, row, first), is_narrow(tiles)};
    md_list_drop(&reader.list, first);
    MdChunk next = {{0}};
    read_chunk(&reader, 0, &next);
    do {
        const MdChunk chunk = reader.is_narrow ? narrow_widen(next) : next;
        if (length > MD_CHUNK) read_chunk(&reader, 1, &next);
        PORT_UNROLL
        for (int e = 0; e < MD_CHUNK; e += 2) {
            Pairs pairs[2];
            Term term[2];
            stride_load(pairs, variant, slots, position, &chunk, e);
            pairs_begin(a, variant, state, pairs, term);
            stride_add(a, variant, state, pairs, term);
        }
        md_list_drop(&reader.list, 1);
        reader.words += NARROW_WORDS * MD_GROUP;
        length -= MD_CHUNK;
    } while (length > 0);
}

/* Leaves the sums over the lane's part of the list in `state`. Exact sums first try a cheaper check
 * of their range. A host that stands in for a GPU gives the atom one lane, which walks all the
 * parts in turn. */
PORT_KERNEL_INLINE int walk_parts(const Args *a, Variant variant, const Slots *slots,
                                  const Pack position[3], int row, const Parts *parts, int part,
                                  State *state) {
    const int length = PORT_AT(a->traversal.tiles.length, row);
    if (EXACT && variant.directed && !variant.tally && !parts->bits) {
        Variant hasty = variant;
        hasty.skips = SKIPS_DISTANCE;
        walk_list(a, hasty, slots, position, row, length, 0, 0, state);
        if (forces_are_far_from_overflow(&state->forces, &a->traversal)) return length;
        state->forces = forces_zero();
    }
    do walk_list(a, variant, slots, position, row, length, part, parts->bits, state);
    while (!PORT_ON_GPU && ++part < 1 << parts->bits);
    return length;
}

#endif
