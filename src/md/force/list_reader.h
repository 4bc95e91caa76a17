/* How a force kernel fetches the lists of its tile from main memory. */
#ifndef MD_FORCE_LIST_READER_H
#define MD_FORCE_LIST_READER_H

#include "md/force/slots.h"

#if PORT_WIDE_TEAMS
#include "md/neighbor/tiles/narrow.h"

PORT_KERNEL_INLINE bool is_narrow(const MdTiles *tiles) {
    return MIXED && tiles->is_narrow;
}

/* Fetches the chunks [first, end) of the lists of this row's group from main memory. */
PORT_KERNEL_INLINE void prefetch_chunks(const MdTiles *tiles, int row, int first, int end) {
    const int bytes =
        MD_GROUP * (int)(is_narrow(tiles) ? NARROW_WORDS * sizeof(uint32_t) : sizeof(MdChunk));
    const char *group = (const char *)md_list_address(md_tiles_list(tiles, row & -MD_GROUP), 0);
    port_prefetch_by_warp(group + (int64_t)first * bytes, (end - first) * bytes,
                          row & (MD_GROUP - 1));
}

/* Fetches the start of each list while the slots are being filled, and what a tile that starts
 * soon will read first. */
PORT_KERNEL_INLINE void prefetch_lists(PortTeam team, const Slots *slots) {
    const MdTiles *tiles = &slots->t->tiles;
    PORT_TEAM_RANGE (team, atom, slots->tile.count) {
        prefetch_chunks(tiles, slots->tile.row + atom, 0, MD_LEAST_CHUNKS);
        port_prefetch(&PORT_AT(tiles->length, slots->tile.row + atom));
    }
    const int64_t soon = team.index + (slots->t->last_tile_first ? -1 : 1) * slots->t->tiles_ahead;
    if (soon < 0 || soon >= slots->t->tile_count) return;
    PORT_TEAM_RANGE (team, lane, PORT_WARP) {
        port_prefetch(&PORT_AT(tiles->tile, soon));
        port_prefetch_by_warp(md_tiles_staged(tiles, soon).data, slots->tile.slots / 4 * 16, lane);
    }
}

/* What is left of a list, in either of its forms. */
typedef struct {
    MdList list;
    const uint32_t *words;
    bool is_narrow;
} Reader;

PORT_KERNEL_INLINE void read_chunk(const Reader *reader, int k, MdChunk *to) {
    if (reader->is_narrow)
        narrow_load(to, reader->words + k * NARROW_WORDS * MD_GROUP);
    else
        port_load_once(to->pair, md_list_segments(reader->list, k, 1)->pair);
}
#else
/* Each group prefetches the lists of the next, so this need only prefetch the first group's. */
PORT_KERNEL_INLINE void prefetch_lists(PORT_UNUSED PortTeam team, const Slots *slots) {
    const MdTiles *tiles = &slots->t->tiles;
    const MdList list = md_tiles_list(tiles, slots->tile.row);
    for (int k = 0; k < md_tiles_segment_room(tiles); k++) port_prefetch(md_list_address(list, k));
}

/* How many segments the longest list of a pack has. */
PORT_KERNEL_INLINE int count_segments(const MdTiles *tiles, int row) {
    const uint16_t *lengths = PORT_ELEMENTS(tiles->length, row, PACK);
    uint16_t length = 0;
    for (int k = 0; k < PACK; k++) length = lengths[k] > length ? lengths[k] : length;
    return (length + 1) / 2;
}
#endif

#endif
