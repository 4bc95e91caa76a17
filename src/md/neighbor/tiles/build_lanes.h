/* The second half of a tile's build on a GPU, with one lane for each atom.
 *
 * A warp's atoms form a thin slab, so all its lanes test the same slots, which come by broadcast.
 * Each lane keeps its hits as bits, in one mask for each memory bank. It then orders its list so
 * that entry k lies in bank (k ^ lane) % 16 wherever that bank has one left. The lanes of a warp
 * then seldom read the same bank at once, which doubles the speed of every step. */
#ifndef MD_NEIGHBOR_TILES_BUILD_LANES_H
#define MD_NEIGHBOR_TILES_BUILD_LANES_H

#include "md/neighbor/tiles/stage_lanes.h"

/* A line is 16 slots, one in each bank. A window is as many lines as a mask has bits. */
enum { WINDOW = 64, LINE_STEP = MD_BANKS * MD_ENTRY_STEP };

typedef struct {
    const Build *b;
    int atom, slot, type, slots;
    Point twice; /* -2 times the atom's point, and its square */
    float doubt;
    MdChunk *list;
    int chunks, neighbors;
} Lane;

/* A bit for each slot of the line. */
PORT_KERNEL_INLINE uint32_t test_line_exactly(const Lane *lane, int line) {
    uint32_t hits = 0;
    const int left = lane->slots - line * MD_BANKS, banks = left < MD_BANKS ? left : MD_BANKS;
    PORT_NO_UNROLL
    for (int bank = 0; bank < banks; bank++)
        hits |=
            (uint32_t)is_within_reach(lane->b, lane->b->first + lane->atom, line * MD_BANKS + bank)
            << bank;
    return hits;
}

/* Bit k of mask[bank] becomes the verdict on that slot of line first + k. */
PORT_KERNEL_INLINE void test_lines(const Lane *lane, int first, int end, bool reaches_differ,
                                   uint32_t mask[MD_BANKS]) {
    const float *own = lane->twice.at;
    PORT_UNROLL
    for (int bank = 0; bank < MD_BANKS; bank++) mask[bank] = 0;
    PORT_NO_UNROLL
    for (int line = end - 1; line >= first; line--) {
        float closest = lane->doubt;
        PORT_UNROLL
        for (int bank = 0; bank < MD_BANKS; bank++) {
            const int slot = line * MD_BANKS + bank;
            const Point other = point_at(lane->b, slot);
            const float reach =
                reaches_differ ? point_reach(lane->b, lane->type, lane->b->types[slot]) : 1;
            const float rest = other.at[3] + (own[3] - reach);
            const float excess = fmaf(own[0], other.at[0],
                                      fmaf(own[1], other.at[1], fmaf(own[2], other.at[2], rest)));
            closest = fminf(closest, fabsf(excess));
            mask[bank] = port_shift_in_sign(mask[bank], excess);
        }
        if (closest >= lane->doubt) continue;
        const uint32_t hits = test_line_exactly(lane, line);
        PORT_UNROLL
        for (int bank = 0; bank < MD_BANKS; bank++)
            mask[bank] = (mask[bank] & ~1U) | (hits >> bank & 1);
    }
}

PORT_KERNEL_INLINE void test_window(const Lane *lane, int first, int end, uint64_t mask[MD_BANKS]) {
    PORT_UNROLL
    for (int bank = 0; bank < MD_BANKS; bank++) mask[bank] = 0;
    PORT_NO_UNROLL
    for (int from = first + WINDOW / 2; from >= first; from -= WINDOW / 2) {
        const int to = from + WINDOW / 2 < end ? from + WINDOW / 2 : end;
        uint32_t half[MD_BANKS];
        if (lane->b->a->reaches_differ)
            test_lines(lane, from, to, true, half);
        else
            test_lines(lane, from, to, false, half);
        const int own_line = lane->slot / MD_BANKS;
        const uint32_t self = own_line >= from && own_line < to ? 1U << (own_line - from) : 0;
        PORT_UNROLL
        for (int bank = 0; bank < MD_BANKS; bank++)
            mask[bank] =
                mask[bank] << 32 | (half[bank] & ~(bank == lane->slot % MD_BANKS ? self : 0));
    }
}

/* Moves the mask of bank k ^ twist to place k, with no index that is unknown at compile time. */
PORT_KERNEL_INLINE void twist_masks(uint64_t mask[MD_BANKS], int twist) {
    PORT_UNROLL
    for (int level = 0; level < 4; level++) {
        const int bit = 1 << level;
        PORT_UNROLL
        for (int k = 0; k < MD_BANKS; k++) {
            if (k & bit) continue;
            const uint64_t low = mask[k], high = mask[k | bit];
            mask[k] = twist & bit ? high : low;
            mask[k | bit] = twist & bit ? low : high;
        }
    }
}

/* How many places of a list of this length belong to the k-th mask. */
PORT_KERNEL_INLINE int places_for(int k, int length) {
    return (length + MD_BANKS - 1 - k) / MD_BANKS;
}

PORT_KERNEL_INLINE int count_spare(const uint64_t mask[MD_BANKS], int length) {
    int spare = 0;
    PORT_UNROLL
    for (int k = 0; k < MD_BANKS; k++) {
        const int over = port_popcount(mask[k]) - places_for(k, length);
        spare += over > 0 ? over : 0;
    }
    return spare;
}

/* Removes a hit from the k-th mask, and returns its entry; anything if there is none. `base` is the
 * entry of the first mask in the window's first line. */
PORT_KERNEL_INLINE uint32_t take_entry(uint64_t *mask, int k, uint32_t base) {
    const uint32_t high = (uint32_t)(*mask >> 32), low = (uint32_t)*mask;
    const int line = port_highest_bit((high ? high : low) | 1);
    const uint32_t others = ~(1U << line);
    *mask = (uint64_t)(high & others) << 32 | (high ? low : low & others);
    return ((uint32_t)line * LINE_STEP + (high ? base + 32 * LINE_STEP : base)) ^
           (uint32_t)k * MD_ENTRY_STEP;
}

/* Appends `length` entries. What a bank has to spare fills the last holes that others leave, so
 * that the collisions of all lanes fall on the same few reads; dummies fill the rest. */
PORT_KERNEL_INLINE void append(Lane *lane, uint64_t mask[MD_BANKS], int first_line, int hits,
                               int length) {
    const uint32_t dummy = (uint32_t)lane->atom % MD_BANKS * MD_ENTRY_STEP,
                   base = (uint32_t)first_line * LINE_STEP + dummy;
    uint16_t *spare = (uint16_t *)lane->b->candidates + lane->atom;
    int spare_end = 0;
    PORT_UNROLL
    for (int k = 0; k < MD_BANKS; k++) {
        PORT_NO_UNROLL
        for (int over = port_popcount(mask[k]) - places_for(k, length); over > 0;
             over--, spare_end += MD_MAX_LANES)
            spare[spare_end] = (uint16_t)take_entry(&mask[k], k, base);
    }
    int filler =
        spare_end + (length - hits) * MD_MAX_LANES; /* counts down, past the dummies first */
    PORT_NO_UNROLL
    for (int done = 0; done < length; done += MD_BANKS) {
        MdChunk chunk = {{0}};
        PORT_UNROLL
        for (int k = 0; k < MD_BANKS; k++) {
            if (k == MD_CHUNK && done + k == length) break;
            const bool hole = (mask[k] >> 32 ? (uint32_t)(mask[k] >> 32) : (uint32_t)mask[k]) == 0;
            const uint32_t hit = take_entry(&mask[k], k, base);
            filler -= hole ? MD_MAX_LANES : 0;
            uint32_t entry = hole ? dummy ^ (uint32_t)k * MD_ENTRY_STEP : hit;
            if (hole && filler < spare_end) entry = spare[filler];
            uint32_t *pair = &chunk.pair[k % MD_CHUNK / 2];
            *pair = k % 2 ? *pair + (entry << 16) : entry;
            if (k % MD_CHUNK < MD_CHUNK - 1) continue;
            if (lane->chunks < lane->b->a->tiles.chunk_room)
                lane->list[lane->chunks * MD_GROUP] = chunk;
            lane->chunks++;
        }
    }
}

PORT_KERNEL_INLINE void tag_types(const Lane *lane) {
    const uint8_t *types = lane->b->types;
    for (int c = 0; c < lane->chunks && c < lane->b->a->tiles.chunk_room; c++) {
        MdChunk chunk = lane->list[c * MD_GROUP];
        PORT_UNROLL
        for (int k = 0; k < MD_CHUNK / 2; k++) {
            const uint32_t pair = chunk.pair[k];
            chunk.pair[k] = pair + types[(pair & 0xffff) / MD_ENTRY_STEP] +
                            ((uint32_t)types[(pair >> 16) / MD_ENTRY_STEP] << 16);
        }
        lane->list[c * MD_GROUP] = chunk;
    }
}

PORT_KERNEL_INLINE void list_window(Lane *lane, int first_line, int end_line) {
    uint64_t mask[MD_BANKS];
    test_window(lane, first_line, end_line, mask);
    twist_masks(mask, lane->atom % MD_BANKS);
    int hits = 0;
    PORT_UNROLL
    for (int k = 0; k < MD_BANKS; k++) hits += port_popcount(mask[k]);
    lane->neighbors += hits;

    const int step = end_line - first_line > WINDOW ? MD_BANKS : MD_CHUNK;
    /* The warp walks as far as its longest list, so each lane may as well spread out that far. */
    const int lanes = lane->b->count - lane->atom / MD_GROUP * MD_GROUP;
    int length = (port_warp_max_hint(hits + (hits == 0), lanes) + step - 1) & -step;
    while (count_spare(mask, length) > MD_MOST_SPARE) length += step;
    append(lane, mask, first_line, hits, length);
}

PORT_KERNEL_INLINE void list_atom(const Build *b, const Frame *frame, int atom, int slots) {
    const MdBuildHead *head = b->head;
    const int slot = b->own_slot[atom];
    Lane lane = {b,
                 atom,
                 slot,
                 b->types[slot],
                 slots,
                 point_at(b, slot),
                 frame->doubt,
                 md_tiles_list(&b->a->tiles, b->row + atom),
                 0,
                 0};
    PORT_UNROLL
    for (int d = 0; d < 3; d++) lane.twice.at[d] *= -2;

    const Bounds *slab = &b->bounds[atom / MD_GROUP];
    int bottom, top;
    cells_near(b->a, 2, slab->lo[2], slab->hi[2], &bottom, &top);
    const int first = b->run_start[(bottom - head->first_cell[2]) * head->cell_count[1]];
    const int end = b->run_start[(top + 1 - head->first_cell[2]) * head->cell_count[1]];
    const int end_line = 1 + (end + MD_BANKS - 1) / MD_BANKS;
    for (int line = 1 + first / MD_BANKS; line < end_line; line += WINDOW)
        list_window(&lane, line, end_line);

    if (b->a->tags_types) tag_types(&lane);

    PORT_AT(b->a->tiles.length, b->row + atom) = (uint16_t)(lane.chunks * MD_CHUNK);
    port_atomic_add_int(&b->head->neighbors, lane.neighbors);
    port_atomic_max_int(&b->head->longest, lane.chunks * MD_CHUNK);
}

PORT_KERNEL_INLINE void list_tile(PORT_UNUSED PortTeam team, const Build *b, const Frame *frame,
                                  int slots) {
    PORT_TEAM_RANGE (team, atom, b->count) list_atom(b, frame, atom, slots);
}

#endif
