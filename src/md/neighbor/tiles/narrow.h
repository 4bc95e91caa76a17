/* A GPU's lists with 12 bits for each entry, in place of 16. In mixed precision a large system is
 * bound by main memory, and the lists are over half of what it reads.
 *
 * A narrow chunk is three words. Each keeps its own two slots in the low 12 bits of its halves, and
 * a third of the last two slots in the 4 bits above them. A group's lists are interleaved word by
 * word, and start where its ordinary lists would. */
#ifndef MD_NEIGHBOR_TILES_NARROW_H
#define MD_NEIGHBOR_TILES_NARROW_H

#include "md/neighbor/tiles/tiles.h"

enum { NARROW_WORDS = 3 };

/* The first word of chunk k of a row's list. Its others follow MD_GROUP apart. */
PORT_KERNEL_INLINE uint32_t *narrow_words(const MdTiles *tiles, int row, int k) {
    uint32_t *group = md_list_segments(md_tiles_list(tiles, row & -MD_GROUP), 0, 1)->pair;
    return group + (row & (MD_GROUP - 1)) +
           PORT_INDEX("narrow list", k, 1, tiles->chunk_room) * (NARROW_WORDS * MD_GROUP);
}

PORT_KERNEL_INLINE void narrow_store(uint32_t *words, MdChunk chunk) {
    PORT_UNROLL
    for (int k = 0; k < NARROW_WORDS; k++)
        words[k * MD_GROUP] = chunk.pair[k] >> 2 | (chunk.pair[3] << (10 - 4 * k) & 0xf000f000);
}

/* Leaves the words as they are, so that a lane need not wait for them yet. */
PORT_KERNEL_INLINE void narrow_load(MdChunk *to, const uint32_t *words) {
    PORT_UNROLL
    for (int k = 0; k < NARROW_WORDS; k++) to->pair[k] = port_load_word_once(&words[k * MD_GROUP]);
}

PORT_KERNEL_INLINE MdChunk narrow_widen(MdChunk loaded) {
    MdChunk chunk = {{0}};
    PORT_UNROLL
    for (int k = 0; k < NARROW_WORDS; k++) {
        chunk.pair[k] = loaded.pair[k] << 2 & 0x3ffc3ffc;
        chunk.pair[3] |= loaded.pair[k] >> (10 - 4 * k) & 0x003c003cU << 4 * k;
    }
    return chunk;
}

#endif
